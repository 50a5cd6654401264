#pragma once

#include <cstdint>
#include <span>

// One column's part in the squared distances from a point to many.
namespace churnlab::nn {

void AddSquaredGaps(const float* column, float own, std::span<float> squares);
void AddMismatches(const int32_t* column, int32_t own, float mismatch, std::span<float> squares);

}  // namespace churnlab::nn
