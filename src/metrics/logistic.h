#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace churnlab {

inline double Sigmoid(double logit) { return 1 / (1 + std::exp(-logit)); }
inline double Logit(double probability) { return std::log(probability / (1 - probability)); }

// The log loss of one row, without overflow.
inline double LossAtLogit(double logit, int8_t label) {
  const double wrong = label == 1 ? -logit : logit;
  return std::max(wrong, 0.0) + std::log1p(std::exp(-std::abs(wrong)));
}

template <typename T>
double MeanLossAtLogits(std::span<const T> logits, std::span<const int8_t> labels) {
  double total = 0;
  for (size_t i = 0; i < labels.size(); ++i) total += LossAtLogit(logits[i], labels[i]);
  return total / static_cast<double>(labels.size());
}

}  // namespace churnlab
