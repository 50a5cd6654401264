#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace churnlab {

// Two models' logits, with `weight` on the second.
std::vector<double> Mix(std::vector<double> first, const std::vector<double>& second,
                        double weight);

// Decides where the rows are too few to: a weight costs pull * (weight - centre)^2 nats.
struct MixPrior {
  double centre;
  double pull;
};

// The weight from 0 to 1 with the least log loss, after `shift` is added to the logits.
double ChooseMixWeight(const std::vector<double>& first, const std::vector<double>& second,
                       std::span<const int8_t> labels, double shift, MixPrior prior);

}  // namespace churnlab
