#pragma once

// Multinomial diffusion of one column: Hoogeboom et al. (2021). A distribution is a function from
// a level to its probability, so that a thread needs no array however many levels there are.

#include <cmath>

#include "base/random/philox.h"
#include "math/diffusion/schedule.h"

namespace churnlab::diffusion::cuda {

struct OneHot {
  int hot;

  CHURNLAB_HOST_DEVICE float operator()(int level) const { return level == hot ? 1 : 0; }
};

struct Even {
  int levels;

  CHURNLAB_HOST_DEVICE float operator()(int /*level*/) const {
    return 1 / static_cast<float>(levels);
  }
};

class Softmax {
 public:
  CHURNLAB_HOST_DEVICE Softmax(const float* logits, int levels)
      : logits_(logits), largest_(logits[0]) {
    for (int k = 1; k < levels; ++k) largest_ = logits[k] > largest_ ? logits[k] : largest_;
    for (int k = 0; k < levels; ++k) total_ += std::exp(logits[k] - largest_);
  }

  CHURNLAB_HOST_DEVICE float operator()(int level) const {
    // At t = 0 the divergence divides by this, and then by a further small share.
    constexpr float kLeast = 1e-25F;
    const float probability = std::exp(logits_[level] - largest_) / total_;
    return probability < kLeast ? kLeast : probability;
  }

  [[nodiscard]] CHURNLAB_HOST_DEVICE float Log(int level) const {
    return logits_[level] - largest_ - std::log(total_);
  }

 private:
  const float* logits_;
  float largest_;
  float total_ = 0;
};

// q(x_t | x_0).
template <typename Clean>
struct Noised {
  Clean clean;
  Mix mix;
  int levels;

  CHURNLAB_HOST_DEVICE float operator()(int level) const {
    return mix.keep * clean(level) + mix.lose / static_cast<float>(levels);
  }
};

// q(x_s | x_t, x_0), where `clean` is x_0 or a prediction of it.
template <typename Clean>
struct Posterior {
  CHURNLAB_HOST_DEVICE Posterior(const Clean& clean, int noisy, const NoiseLevel& level, int levels)
      : prior{clean, level.earlier, levels},
        likelihood{{noisy}, level.step, levels},
        total(level.step.keep * prior(noisy) + level.step.lose / static_cast<float>(levels)) {}

  CHURNLAB_HOST_DEVICE float operator()(int level) const {
    return prior(level) * likelihood(level) / total;
  }

  Noised<Clean> prior;
  Noised<OneHot> likelihood;
  float total;
};

// The level in whose share of [0, 1) `uniform` falls.
template <typename Distribution>
CHURNLAB_HOST_DEVICE int DrawLevel(const Distribution& probability, int levels, float uniform) {
  float below = 0;
  for (int level = 0; level + 1 < levels; ++level) {
    below += probability(level);
    if (uniform < below) return level;
  }
  return levels - 1;
}

// Sets no level for kMasked.
CHURNLAB_HOST_DEVICE void WriteOneHot(int hot, int levels, float* one_hot) {
  for (int level = 0; level < levels; ++level) one_hot[level] = OneHot{hot}(level);
}

// One column of the network's output, and its weight in the batch's loss. Each loss returns its
// weighted value and sets `by_logit`.
struct Prediction {
  const float* logits;
  int levels;
  float weight;
  float* by_logit;
};

CHURNLAB_HOST_DEVICE float CrossEntropy(const Prediction& column, int clean) {
  const Softmax predicted(column.logits, column.levels);
  for (int k = 0; k < column.levels; ++k) {
    column.by_logit[k] = column.weight * (predicted(k) - OneHot{clean}(k));
  }
  return -column.weight * predicted.Log(clean);
}

// KL(posterior at x_0 || posterior at the predicted x_0).
CHURNLAB_HOST_DEVICE float PosteriorDivergence(const Prediction& column, int clean, int noisy,
                                               const NoiseLevel& level) {
  const Softmax predicted(column.logits, column.levels);
  const Posterior<OneHot> truth({clean}, noisy, level, column.levels);
  const Posterior<Softmax> model(predicted, noisy, level, column.levels);
  float divergence = 0;
  float mean_slope = 0;
  for (int k = 0; k < column.levels; ++k) {
    if (truth(k) > 0) divergence += truth(k) * std::log(truth(k) / model(k));
    const float slope = level.earlier.keep * (model(k) - truth(k)) / model.prior(k);
    mean_slope += predicted(k) * slope;
    column.by_logit[k] = slope;
  }
  // So far the slopes are by probability; take them through the softmax.
  for (int k = 0; k < column.levels; ++k) {
    column.by_logit[k] = column.weight * (predicted(k) * (column.by_logit[k] - mean_slope));
  }
  return column.weight * divergence;
}

}  // namespace churnlab::diffusion::cuda
