#pragma once

#include <vector>

#include "math/diffusion/cuda/device.h"
#include "math/diffusion/draws.h"

namespace churnlab::diffusion::cuda {

// A row of activations is filled up with zeros to whole Quads. Then comes a 1, which makes the next
// layer's biases a row of its weights, and zeros again, to a whole patch of products.h.
CHURNLAB_HOST_DEVICE unsigned OnesColumn(size_t width) { return RoundUp(width, 4); }
CHURNLAB_HOST_DEVICE unsigned RowStride(size_t width) {
  return RoundUp(OnesColumn(width) + 1, kTeamRows);
}

// What kernels need of a NetworkSpec. A row has columns, numbers first; in the network's input and
// output, whose rows are `stride` apart, a category takes a place for each level.
struct RowLayout {
  bool paper;
  DrawIndex index;
  size_t stride;
  // In device memory: CategoryStarts().
  const size_t* starts;

  [[nodiscard]] CHURNLAB_HOST_DEVICE size_t numbers() const { return index.numbers; }
  [[nodiscard]] CHURNLAB_HOST_DEVICE size_t categories() const { return index.categories; }
  [[nodiscard]] CHURNLAB_HOST_DEVICE size_t columns() const { return numbers() + categories(); }

  // These two read `starts`, so only kernels may call them.
  [[nodiscard]] CHURNLAB_HOST_DEVICE int Levels(size_t category) const {
    return static_cast<int>(starts[category + 1] - starts[category]);
  }
  [[nodiscard]] CHURNLAB_HOST_DEVICE size_t FirstLevel(size_t row, size_t category) const {
    return row * stride + starts[category];
  }
};

// Where each category's levels begin, and then where the last one's end.
inline std::vector<size_t> CategoryStarts(const NetworkSpec& spec) {
  std::vector<size_t> starts = {spec.numbers};
  for (const int levels : spec.levels) starts.push_back(starts.back() + levels);
  return starts;
}

}  // namespace churnlab::diffusion::cuda
