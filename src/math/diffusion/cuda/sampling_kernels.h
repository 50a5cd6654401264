#pragma once

#include "math/diffusion/cuda/categorical.h"
#include "math/diffusion/cuda/denoiser.h"
#include "math/diffusion/cuda/gaussian.h"
#include "math/diffusion/cuda/row_layout.h"

namespace churnlab::diffusion::cuda {

// What changes from one step of sampling to the next.
struct SamplingStep {
  size_t number;
  uint64_t first_row;
  // The streams of step 0 and of this step.
  RandomStream start;
  RandomStream stream;
  NoiseLevel level;
};

// The rows being sampled, in device memory.
struct SampledRows {
  RowLayout layout;
  // Rows x numbers: their values, and the network's output for them a step ago.
  float* numbers;
  float* past_outputs;
  // Rows x categories.
  int32_t* codes;
  // The same rows as the network reads them.
  float* inputs;

  CHURNLAB_HOST_DEVICE void SetNumber(size_t row, size_t number, float value, float output) const {
    numbers[row * layout.numbers() + number] = value;
    past_outputs[row * layout.numbers() + number] = output;
    inputs[row * layout.stride + number] = value;
  }

  CHURNLAB_HOST_DEVICE void SetCode(size_t row, size_t category, int code) const {
    codes[row * layout.categories() + category] = code;
    WriteOneHot(code, layout.Levels(category), inputs + layout.FirstLevel(row, category));
  }
};

// Leaves the embedding of each step's time in a row of the denoiser's `times`.
struct EmbedTimes {
  Denoiser denoiser;
  const NoiseLevel* levels;

  template <typename Team>
  CHURNLAB_HOST_DEVICE void operator()(Team& team, size_t index) const {
    denoiser.FillSinusoids(team, index, levels);
    denoiser.Forward(team, index, kTimeIn, kLabel, {});
  }
};

// Draws the pure noise, and embeds the labels. Where levels are masked, the rows' codes must hold
// the given ones.
struct StartSampling {
  Denoiser denoiser;
  SampledRows rows;
  RandomStream stream;
  uint64_t first_row;
  int labels;
  const int32_t* label_codes;

  template <typename Team>
  CHURNLAB_HOST_DEVICE void operator()(Team& team, size_t index) const {
    ForEachCell(team, index, rows.layout.columns() + 1,
                [&](size_t row, size_t column) { StartCell(row, column); });
    denoiser.Forward(team, index, kLabel, kFirstOfTrunk, {});
  }

  // The label comes after the last column.
  CHURNLAB_HOST_DEVICE void StartCell(size_t row, size_t column) const {
    const RowLayout& layout = rows.layout;
    if (column < layout.numbers()) {
      const float draw = stream.Uniform(first_row + row, DrawIndex::NumberNoise(column));
      rows.SetNumber(row, column, FloatNormalQuantile(draw), 0);
    } else if (column < layout.columns()) {
      const size_t category = column - layout.numbers();
      const int levels = layout.Levels(category);
      const float draw = stream.Uniform(first_row + row, layout.index.CategoryNoise(category));
      rows.SetCode(row, category,
                   layout.paper ? DrawLevel(Even{levels}, levels, draw)
                                : rows.codes[row * layout.categories() + category]);
    } else {
      WriteOneHot(label_codes[row], labels, &denoiser.label_one_hots.At(row, 0));
    }
  }
};

// Runs the trunk, and takes the rows one step back.
struct StepBack {
  Denoiser denoiser;
  SampledRows rows;
  SamplingStep step;

  template <typename Team>
  CHURNLAB_HOST_DEVICE void operator()(Team& team, size_t index) const {
    // With no stride, every row has the step's time.
    const Matrix time{&denoiser.times.At(step.number, 0), 0};
    denoiser.Forward(team, index, kFirstOfTrunk, denoiser.count, time);
    ForEachCell(team, index, rows.layout.columns(), [&](size_t row, size_t column) {
      if (column < rows.layout.numbers()) {
        StepNumber(row, column);
      } else {
        StepCategory(row, column - rows.layout.numbers());
      }
    });
  }

  CHURNLAB_HOST_DEVICE void StepNumber(size_t row, size_t number) const {
    const RowLayout& layout = rows.layout;
    const NoiseLevel& level = step.level;
    const size_t at = row * layout.numbers() + number;
    const float noisy = rows.numbers[at];
    float output = denoiser.outputs.At(row, number);
    if (layout.paper) {
      // Holds the implied x_0 to the range that it was trained on.
      const float reach = level.signal * kLargestClean;
      output = Clamp(output, (noisy - reach) / level.noise, (noisy + reach) / level.noise);
    }
    float earlier = level.carry * noisy + level.pull * output + level.lag * rows.past_outputs[at];
    if (level.jitter != 0) {
      earlier += level.jitter * FloatNormalQuantile(step.stream.Uniform(
                                    step.first_row + row, DrawIndex::NumberNoise(number)));
    }
    rows.SetNumber(row, number, Clamp(earlier, -kLargestNumber, kLargestNumber), output);
  }

  CHURNLAB_HOST_DEVICE void StepCategory(size_t row, size_t category) const {
    const RowLayout& layout = rows.layout;
    const int noisy = rows.codes[row * layout.categories() + category];
    if (!layout.paper &&
        (noisy != kMasked || layout.index.IsHint(category) || !TurnHasCome(row, category)))
      return;
    const int levels = layout.Levels(category);
    const Softmax clean(denoiser.outputs.values + layout.FirstLevel(row, category), levels);
    const float draw =
        step.stream.Uniform(step.first_row + row, layout.index.CategoryNoise(category));
    const int earlier =
        layout.paper ? DrawLevel(Posterior<Softmax>(clean, noisy, step.level, levels), levels, draw)
                     : DrawLevel(clean, levels, draw);
    rows.SetCode(row, category, earlier);
  }

  [[nodiscard]] CHURNLAB_HOST_DEVICE bool TurnHasCome(size_t row, size_t category) const {
    const float turn = step.start.Uniform(step.first_row + row, rows.layout.index.CategoryNoise(0));
    return std::fmod(turn + TurnOffset(category), 1.0F) < step.level.earlier.keep;
  }
};

}  // namespace churnlab::diffusion::cuda
