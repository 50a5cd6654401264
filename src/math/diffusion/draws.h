#pragma once

// Which random number serves what. Every engine follows this plan, so that for one seed they all
// see the same rows, times and noise, and can be compared value by value.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/random/stream.h"
#include "math/diffusion/engine.h"

namespace churnlab::diffusion {

// Each tile of rows shares a few times, so that the time MLP runs on a quarter of the rows.
inline constexpr size_t kTileRows = 128;
inline constexpr size_t kTileTimes = 32;

// Probabilities are kept this far from 0 and 1, which bounds a clean number.
inline constexpr float kProbabilityMargin = 0x1p-23F;
inline constexpr float kLargestClean = 5.2F;
// Sampled numbers are held within this, so that an ill-trained network cannot overflow.
inline constexpr float kLargestNumber = 30;

// A hint's chances are wanted only at the start of sampling, so they are learnt only near there.
inline constexpr float kMostKeptForHints = 0.15F;

// The training row at `position` in a batch.
CHURNLAB_HOST_DEVICE size_t BatchRow(const Batch& batch, size_t position, size_t rows) {
  if (batch.in_order) return position % rows;
  return RandomStream{batch.seed, Purpose::kBatchRows, batch.step}.Below(rows, position);
}

// Which of the batch's diffusion times a position has. TimeSlots counts those times.
CHURNLAB_HOST_DEVICE size_t TimeSlot(size_t position) {
  return position / kTileRows * kTileTimes + position % kTileTimes;
}

CHURNLAB_HOST_DEVICE size_t TimeSlots(size_t batch_size) {
  return batch_size / kTileRows * kTileTimes + std::min(batch_size % kTileRows, +kTileTimes);
}

// A position's place in [0, 1) along the schedule. Times are evenly spaced, from a random start.
CHURNLAB_HOST_DEVICE double BatchTime(const Batch& batch, size_t position) {
  const size_t slot = TimeSlot(position);
  const size_t slots = TimeSlots(batch.size);
  const double start = RandomStream{batch.seed, Purpose::kBatchTimes, batch.step}.Uniform(0);
  return std::fmod(start + static_cast<double>(slot) / static_cast<double>(slots), 1.0);
}

// A row's uniforms in one step: one for each column, numbers first, which makes its noise. In
// training each number has a second, which spreads its ties.
struct DrawIndex {
  size_t numbers;
  size_t categories;
  size_t given;
  size_t hints;

  explicit DrawIndex(const NetworkSpec& spec)
      : numbers(spec.numbers),
        categories(spec.levels.size()),
        given(spec.given),
        hints(spec.hints) {}

  [[nodiscard]] CHURNLAB_HOST_DEVICE static uint32_t NumberNoise(size_t number) { return number; }
  [[nodiscard]] CHURNLAB_HOST_DEVICE uint32_t CategoryNoise(size_t category) const {
    return numbers + category;
  }
  [[nodiscard]] CHURNLAB_HOST_DEVICE uint32_t Tie(size_t number) const {
    return numbers + categories + number;
  }
  [[nodiscard]] CHURNLAB_HOST_DEVICE bool IsHint(size_t category) const {
    return category + hints >= categories;
  }
  // The chance that training shows a category, if that is the same at all times; else negative.
  [[nodiscard]] CHURNLAB_HOST_DEVICE float FixedShownShare(size_t category) const {
    return category < given ? 2 : IsHint(category) ? 1 / static_cast<float>(2 * hints + 2) : -1;
  }
  // A masked category's weight in a row's loss. A hint counts only under kMostKeptForHints.
  [[nodiscard]] CHURNLAB_HOST_DEVICE float LossShare(size_t category) const {
    if (category < given) return 0;
    return 1 / static_cast<float>(IsHint(category) ? 2 * hints : categories - given - hints);
  }
  [[nodiscard]] size_t TrainingCount() const { return 2 * numbers + categories; }
  [[nodiscard]] size_t SamplingCount() const { return numbers + categories; }
};

// A category is drawn once the unmasked share passes its turn: this, plus the row's first category
// uniform of step 0, modulo 1. Golden-ratio spacing keeps two columns from being drawn in one step,
// each blind to the other.
CHURNLAB_HOST_DEVICE float TurnOffset(size_t category) {
  return static_cast<float>(std::fmod(static_cast<double>(category) * std::numbers::phi, 1.0));
}

CHURNLAB_HOST_DEVICE RandomStream TrainingNoise(const Batch& batch) {
  return {batch.seed, Purpose::kTrainingNoise, batch.step};
}

// Step 0 draws the pure noise that sampling starts from.
inline RandomStream SamplingNoise(const SampleRequest& request, size_t step) {
  return {request.seed, Purpose::kSamplingNoise, static_cast<uint32_t>(step)};
}

}  // namespace churnlab::diffusion
