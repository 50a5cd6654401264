#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/random/philox.h"
#include "math/diffusion/network.h"

namespace churnlab::diffusion {

inline constexpr int kPaperTimeSteps = 1000;

// A share of signal and its complement, each rounded from a double: 1 - keep would lose the
// digits that matter when little noise has been added.
struct Mix {
  float keep = 1;
  float lose = 0;
};

// A time t of the forward process, and the step back from it to an earlier s.
struct NoiseLevel {
  // t as the network is given it, from 0 (clean) to 1000 (pure noise).
  float time = 0;
  // Numbers: x_t = signal * x_0 + noise * eps.
  float signal = 1;
  float noise = 0;
  // Categories: the share left as they are at t, that at s, and their ratio. The paper redraws the
  // others evenly; the default masks them.
  Mix now;
  Mix earlier;
  Mix step;
  // Numbers, stepping back:
  // x_s = carry * x_t + pull * (network output) + lag * (its output a step ago) + jitter * eps.
  float carry = 1;
  float pull = 0;
  float lag = 0;
  float jitter = 0;
};

inline constexpr double kQuarterTurn = std::numbers::pi / 2;

CHURNLAB_HOST_DEVICE Mix ToMix(double keep) {
  return {static_cast<float>(keep), static_cast<float>(1 - keep)};
}

CHURNLAB_HOST_DEVICE NoiseLevel MakeLevel(double time, double alpha_bar, double kept,
                                          double earlier_kept) {
  return {.time = static_cast<float>(time),
          .signal = static_cast<float>(std::sqrt(alpha_bar)),
          .noise = static_cast<float>(std::sqrt(1 - alpha_bar)),
          .now = ToMix(kept),
          .earlier = ToMix(earlier_kept),
          .step = ToMix(kept / earlier_kept)};
}

// A step along v = dz/dtheta: Salimans and Ho (2022), appendix D. The first is Euler's; the rest
// follow the two-step Adams-Bashforth rule, since Euler's shrinks tight relations. `last_step` is
// the length of the step that led here, or 0.
CHURNLAB_HOST_DEVICE NoiseLevel AngleLevel(double position, double earlier_position,
                                           double last_step = 0) {
  const double signal = std::cos(position * kQuarterTurn);
  NoiseLevel level =
      MakeLevel(position * kPaperTimeSteps, signal * signal, 1 - position, 1 - earlier_position);
  const double angle = (earlier_position - position) * kQuarterTurn;
  const double lag = last_step > 0 ? -angle / 2 * (position - earlier_position) / last_step : 0;
  level.pull = static_cast<float>(angle - lag);
  level.lag = static_cast<float>(lag);
  return level;
}

// Which of the paper's times a position in [0, 1) falls on.
CHURNLAB_HOST_DEVICE int PaperTime(double position) {
  return std::min(static_cast<int>(position * kPaperTimeSteps), kPaperTimeSteps - 1);
}

// The level at which to train, for a `position` drawn evenly from [0, 1).
NoiseLevel TrainingLevel(Recipe recipe, double position);

// The levels that sampling passes through, noisiest first. For kDiffusion, even positions are
// raised to the power `crowding`, so above 1 the steps shorten towards the clean rows.
std::vector<NoiseLevel> SamplingLevels(Recipe recipe, int steps, double crowding = 1);

// The network sees cos(time * f) for each of kSinusoids / 2 frequencies f, then the sines.
float SinusoidFrequency(size_t index);

}  // namespace churnlab::diffusion
