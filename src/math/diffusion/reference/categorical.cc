#include "math/diffusion/reference/categorical.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace churnlab::diffusion::reference {
namespace {

Vector Normalised(Vector weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace

Vector OneHot(size_t level, size_t levels) {
  Vector one_hot(levels);
  one_hot[level] = 1;
  return one_hot;
}

Vector Softmax(std::span<const double> logits) {
  const double largest = *std::max_element(logits.begin(), logits.end());
  Vector weights;
  for (const double logit : logits) weights.push_back(std::exp(logit - largest));
  return Normalised(weights);
}

int DrawLevel(const Vector& probabilities, double uniform) {
  double below = 0;
  for (size_t level = 0; level + 1 < probabilities.size(); ++level) {
    below += probabilities[level];
    if (uniform < below) return static_cast<int>(level);
  }
  return static_cast<int>(probabilities.size() - 1);
}

Vector Noised(const Vector& clean, Mix mix) {
  Vector noised;
  for (const double share : clean) {
    noised.push_back(mix.keep * share + mix.lose / static_cast<double>(clean.size()));
  }
  return noised;
}

Vector Posterior(const Vector& clean, size_t noisy, const NoiseLevel& level) {
  const Vector likelihood = Noised(OneHot(noisy, clean.size()), level.step);
  Vector weights = Noised(clean, level.earlier);
  for (size_t k = 0; k < weights.size(); ++k) weights[k] *= likelihood[k];
  return Normalised(weights);
}

ColumnLoss CrossEntropy(std::span<const double> logits, size_t clean) {
  Vector gradient = Softmax(logits);
  const double value = -std::log(gradient[clean]);
  gradient[clean] -= 1;
  return {value, gradient};
}

ColumnLoss PosteriorDivergence(std::span<const double> logits, size_t clean, size_t noisy,
                               const NoiseLevel& level) {
  const size_t levels = logits.size();
  const Vector predicted = Softmax(logits);
  const Vector truth = Posterior(OneHot(clean, levels), noisy, level);
  const Vector model = Posterior(predicted, noisy, level);
  const Vector prior = Noised(predicted, level.earlier);
  ColumnLoss loss{0, Vector(levels)};
  double mean_slope = 0;
  for (size_t k = 0; k < levels; ++k) {
    if (truth[k] > 0) loss.value += truth[k] * std::log(truth[k] / model[k]);
    loss.gradient[k] = level.earlier.keep * (model[k] - truth[k]) / prior[k];
    mean_slope += predicted[k] * loss.gradient[k];
  }
  // So far the slopes are by probability; take them through the softmax.
  for (size_t k = 0; k < levels; ++k) {
    loss.gradient[k] = predicted[k] * (loss.gradient[k] - mean_slope);
  }
  return loss;
}

}  // namespace churnlab::diffusion::reference
