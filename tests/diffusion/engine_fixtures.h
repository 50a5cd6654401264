#pragma once

#include <string>

#include "diffusion/engine.h"
#include "random/stream.h"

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

inline std::string RecipeName(Recipe recipe) {
  return recipe == Recipe::kTabDdpm ? "tabddpm" : "diffusion";
}

}  // namespace churnlab::diffusion
