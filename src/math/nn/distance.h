#pragma once

#include <cstdint>
#include <span>

// Add one column's part to the squared distances from a point, whose value is `own`, to many:
// squares[i] gains (column[i] - own)^2 for numbers, or `mismatch` if the codes differ.
namespace churnlab::nn {

void AddSquaredGaps(const float* column, float own, std::span<float> squares);
void AddMismatches(const int32_t* column, int32_t own, float mismatch, std::span<float> squares);

}  // namespace churnlab::nn
