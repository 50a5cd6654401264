#pragma once

#include <vector>

#include "math/diffusion/draws.h"

namespace churnlab::diffusion::cuda {

// What kernels need of a NetworkSpec. A row has columns, numbers first; the network's input and
// output are `width` wide, since a category takes a place for each level.
struct RowLayout {
  bool paper;
  DrawIndex index;
  size_t width;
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
    return row * width + starts[category];
  }
};

// Where each category's levels begin, and then where the last one's end.
inline std::vector<size_t> CategoryStarts(const NetworkSpec& spec) {
  std::vector<size_t> starts = {spec.numbers};
  for (const int levels : spec.levels) starts.push_back(starts.back() + levels);
  return starts;
}

}  // namespace churnlab::diffusion::cuda
