#pragma once

#include <cmath>

#include "base/random/philox.h"
#include "math/diffusion/engine.h"

namespace churnlab::diffusion::cuda {

// An Update with its bias corrections, which are the same for every weight.
struct AdamWStep {
  explicit AdamWStep(const Update& given)
      : update(given),
        mean_scale(static_cast<float>(1 / (1 - std::pow(double{given.beta1}, given.count)))),
        square_scale(static_cast<float>(1 / (1 - std::pow(double{given.beta2}, given.count)))) {}

  Update update;
  float mean_scale;
  float square_scale;
};

// Over 1 x weights.
struct ApplyAdamW {
  const AdamWStep* step;
  const float* gradient;
  // Running means of the gradient and of its square.
  float* mean;
  float* square;
  float* weights;

  CHURNLAB_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const Update update = step->update;
    const float slope = gradient[i];
    mean[i] = update.beta1 * mean[i] + (1 - update.beta1) * slope;
    square[i] = update.beta2 * square[i] + (1 - update.beta2) * slope * slope;
    const float spread = std::sqrt(square[i] * step->square_scale) + update.epsilon;
    weights[i] -=
        update.rate * (mean[i] * step->mean_scale / spread + update.weight_decay * weights[i]);
  }
};

}  // namespace churnlab::diffusion::cuda
