#include "math/metrics/mixing.h"

#include <limits>

#include "math/metrics/logistic.h"

namespace churnlab {

std::vector<double> Mix(std::vector<double> first, const std::vector<double>& second,
                        double weight) {
  for (size_t i = 0; i < first.size(); ++i) first[i] = (1 - weight) * first[i] + weight * second[i];
  return first;
}

double ChooseMixWeight(const std::vector<double>& first, const std::vector<double>& second,
                       std::span<const int8_t> labels, double shift, MixPrior prior) {
  constexpr int kSteps = 20;
  double best = 0;
  double best_loss = std::numeric_limits<double>::infinity();
  for (int step = 0; step <= kSteps; ++step) {
    const double weight = 1.0 * step / kSteps;
    const double loss =
        MeanLossAtLogits<double>(Mix(first, second, weight), labels, shift) +
        prior.pull * std::pow(weight - prior.centre, 2) / static_cast<double>(labels.size());
    if (loss >= best_loss) continue;
    best_loss = loss;
    best = weight;
  }
  return best;
}

}  // namespace churnlab
