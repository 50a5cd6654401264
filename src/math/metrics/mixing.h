#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace churnlab {

// By row, (1 - weight) * first + weight * second, of two models' log-odds.
std::vector<double> Mix(std::vector<double> first, const std::vector<double>& second,
                        double weight);

// Settles the weight when rows are few: it adds pull * (weight - centre)^2 nats to the total loss.
struct MixPrior {
  double centre;
  double pull;
};

// The weight among 0, 0.05, ... 1 with the least log loss, after `shift` is added to the log-odds.
double ChooseMixWeight(const std::vector<double>& first, const std::vector<double>& second,
                       std::span<const int8_t> labels, double shift, MixPrior prior);

}  // namespace churnlab
