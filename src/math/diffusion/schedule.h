#pragma once

#include <vector>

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

// The level at which to train, for a `position` drawn evenly from [0, 1).
NoiseLevel TrainingLevel(Recipe recipe, double position);

// The levels that sampling passes through, noisiest first. For kDiffusion, even positions are
// raised to the power `crowding`, so above 1 the steps shorten towards the clean rows.
std::vector<NoiseLevel> SamplingLevels(Recipe recipe, int steps, double crowding = 1);

// The network sees cos(time * f) for each of kSinusoids / 2 frequencies f, then the sines.
float SinusoidFrequency(size_t index);

}  // namespace churnlab::diffusion
