#pragma once

#include <span>
#include <vector>

#include "math/diffusion/schedule.h"

// Multinomial diffusion of one column: Hoogeboom et al. (2021).
namespace churnlab::diffusion::reference {

using Vector = std::vector<double>;

Vector OneHot(size_t level, size_t levels);
Vector Softmax(std::span<const double> logits);

// The level in whose share of [0, 1) `uniform` falls.
int DrawLevel(const Vector& probabilities, double uniform);

// q(x_t | x_0).
Vector Noised(const Vector& clean, Mix mix);

// q(x_s | x_t, x_0), where `clean` is x_0 or a prediction of it.
Vector Posterior(const Vector& clean, size_t noisy, const NoiseLevel& level);

struct ColumnLoss {
  double value;
  // By logit.
  Vector gradient;
};

ColumnLoss CrossEntropy(std::span<const double> logits, size_t clean);

// KL(posterior at x_0 || posterior at the predicted x_0). At t = 0 the first is x_0 itself, which
// makes this the log loss.
ColumnLoss PosteriorDivergence(std::span<const double> logits, size_t clean, size_t noisy,
                               const NoiseLevel& level);

}  // namespace churnlab::diffusion::reference
