#pragma once

#include <array>

#include "math/diffusion/draws.h"
#include "math/diffusion/schedule.h"
#include "math/nn/buffer.h"

namespace churnlab::diffusion::cpu {

// The noise level of each of a tile's times, field by field. Row r has time r % kTileTimes.
struct TileLevels {
  using Field = std::array<float, kTileTimes>;
  Field time, signal, noise, now_keep, now_lose, earlier_keep, earlier_lose, step_keep, step_lose;

  void Set(size_t slot, const NoiseLevel& level) {
    time.at(slot) = level.time;
    signal.at(slot) = level.signal;
    noise.at(slot) = level.noise;
    now_keep.at(slot) = level.now.keep;
    now_lose.at(slot) = level.now.lose;
    earlier_keep.at(slot) = level.earlier.keep;
    earlier_lose.at(slot) = level.earlier.lose;
    step_keep.at(slot) = level.step.keep;
    step_lose.at(slot) = level.step.lose;
  }
};

// Working memory for kTileRows rows. Each array is features x kTileRows, as in nn::TileShape.
struct Tile {
  explicit Tile(const Network& network)
      : spec(network.spec),
        uniforms(nn::RoundUp(DrawIndex(spec).TrainingCount(), 4) * kTileRows),
        noisy(network.row_width() * kTileRows),
        output(noisy.size()),
        labels(spec.labels * kTileRows),
        lower(spec.numbers * kTileRows),
        upper(lower.size()),
        targets(lower.size()),
        codes(spec.levels.size() * kTileRows),
        shares(kTileRows),
        past_output(lower.size()),
        turns(kTileRows) {}

  const NetworkSpec& spec;
  TileLevels levels{};
  nn::Floats uniforms;
  // x_t: the numbers, then one-hot levels.
  nn::Floats noisy;
  // The network's output. The loss replaces it with the gradient by it.
  nn::Floats output;
  // One-hot.
  nn::Floats labels;

  // For training: the clean rows, what the numbers should predict, and each row's share of the
  // batch, which is 0 past the batch's end.
  nn::Floats lower;
  nn::Floats upper;
  nn::Floats targets;
  // The clean levels in training; those of x_t in sampling.
  nn::Floats codes;
  nn::Floats shares;

  // For sampling: the numbers' output a step ago, and each row's uniform for TurnOffset.
  nn::Floats past_output;
  nn::Floats turns;
};

}  // namespace churnlab::diffusion::cpu
