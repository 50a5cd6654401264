#pragma once

#include <cmath>
#include <string>

#include "base/random/stream.h"
#include "math/diffusion/engine.h"

namespace churnlab::diffusion {

// No size is a multiple of a vector. The last layer changes the width, so it has no skip.
inline Network SmallNetwork(Recipe recipe) {
  return Network(
      {.recipe = recipe, .numbers = 3, .levels = {2, 5, 3}, .labels = 2, .layers = {21, 21, 13}});
}

inline TrainingRows RandomRows(const NetworkSpec& spec, size_t count) {
  const RandomStream stream{7, Purpose::kDemo};
  TrainingRows rows;
  for (size_t row = 0; row < count; ++row) {
    uint32_t draw = 0;
    for (size_t n = 0; n < spec.numbers; ++n) {
      rows.lower.push_back(0.9F * stream.Uniform(row, draw++));
      rows.upper.push_back(rows.lower.back() + 0.1F);
    }
    for (const int levels : spec.levels)
      rows.codes.push_back(static_cast<int32_t>(stream.Below(levels, row, draw++)));
    rows.labels.push_back(static_cast<int32_t>(stream.Below(spec.labels, row, draw)));
  }
  return rows;
}

inline std::vector<Layer> AllLayers(const Network& network) {
  std::vector<Layer> layers = {network.time_in, network.time_out, network.label};
  layers.insert(layers.end(), network.trunk.begin(), network.trunk.end());
  return layers;
}

// |a - b| / |b| over part of two arrays.
inline double RelativeError(const std::vector<float>& a, const std::vector<float>& b, size_t begin,
                            size_t end) {
  double error = 0;
  double size = 0;
  for (size_t i = begin; i < end; ++i) {
    error += std::pow(a[i] - b[i], 2);
    size += std::pow(b[i], 2);
  }
  return std::sqrt(error / size);
}

inline std::vector<int32_t> AlternatingLabels(size_t first, size_t count) {
  std::vector<int32_t> labels;
  for (size_t row = first; row < first + count; ++row)
    labels.push_back(static_cast<int32_t>(row % 2));
  return labels;
}

inline std::string RecipeName(Recipe recipe) {
  return recipe == Recipe::kTabDdpm ? "tabddpm" : "diffusion";
}

}  // namespace churnlab::diffusion
