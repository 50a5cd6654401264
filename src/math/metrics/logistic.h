#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace churnlab {

// Log loss takes no probability to be nearer 0 or 1 than this.
inline constexpr double kSurest = 1e-15;

inline double Sigmoid(double logit) { return 1 / (1 + std::exp(-logit)); }
inline double Logit(double probability) { return std::log(probability / (1 - probability)); }

// The log-odds of churn among the labels, kept finite by half a row of each kind.
inline double BaseLogit(std::span<const int8_t> labels) {
  const auto churners = static_cast<double>(std::ranges::count(labels, 1));
  return Logit((churners + 0.5) / static_cast<double>(labels.size() + 1));
}

// The log loss of one row, without overflow.
inline double LossAtLogit(double logit, int8_t label) {
  const double wrong = label == 1 ? -logit : logit;
  return std::max(wrong, 0.0) + std::log1p(std::exp(-std::abs(wrong)));
}

// `shift` is added to each logit.
template <typename T>
double MeanLossAtLogits(std::span<const T> logits, std::span<const int8_t> labels,
                        double shift = 0) {
  double total = 0;
  for (size_t i = 0; i < labels.size(); ++i) total += LossAtLogit(logits[i] + shift, labels[i]);
  return total / static_cast<double>(labels.size());
}

}  // namespace churnlab
