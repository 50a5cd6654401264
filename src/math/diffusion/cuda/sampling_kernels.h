#pragma once

#include "math/diffusion/cuda/categorical.h"
#include "math/diffusion/cuda/gaussian.h"
#include "math/diffusion/cuda/row_layout.h"

namespace churnlab::diffusion::cuda {

// What changes from one step of sampling to the next.
struct SamplingStep {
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
    inputs[row * layout.width + number] = value;
  }

  CHURNLAB_HOST_DEVICE void SetCode(size_t row, size_t category, int code) const {
    codes[row * layout.categories() + category] = code;
    WriteOneHot(code, layout.Levels(category), inputs + layout.FirstLevel(row, category));
  }
};

// Over rows x (columns + 1), the last being the label. Draws the pure noise. Where levels are
// masked, the rows' codes must hold the given ones.
struct StartSampling {
  SampledRows rows;
  RandomStream stream;
  uint64_t first_row;
  int labels;
  const int32_t* label_codes;
  float* label_one_hots;

  CHURNLAB_HOST_DEVICE void operator()(size_t row, size_t column) const {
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
      WriteOneHot(label_codes[row], labels, label_one_hots + row * labels);
    }
  }
};

// Over 1 x the embedding's width. Puts a step and its time where the recorded kernels read them.
struct StageStep {
  SamplingStep step;
  const float* time;
  SamplingStep* staged_step;
  float* staged_time;

  CHURNLAB_HOST_DEVICE void operator()(size_t /*row*/, size_t column) const {
    if (column == 0) *staged_step = step;
    staged_time[column] = time[column];
  }
};

// Over rows x columns.
struct StepBack {
  SampledRows rows;
  const SamplingStep* step;
  const float* outputs;

  CHURNLAB_HOST_DEVICE void operator()(size_t row, size_t column) const {
    if (column < rows.layout.numbers()) {
      StepNumber(row, column);
    } else {
      StepCategory(row, column - rows.layout.numbers());
    }
  }

  CHURNLAB_HOST_DEVICE void StepNumber(size_t row, size_t number) const {
    const RowLayout& layout = rows.layout;
    const NoiseLevel& level = step->level;
    const size_t at = row * layout.numbers() + number;
    const float noisy = rows.numbers[at];
    float output = outputs[row * layout.width + number];
    if (layout.paper) {
      // Holds the implied x_0 to the range that it was trained on.
      const float reach = level.signal * kLargestClean;
      output = Clamp(output, (noisy - reach) / level.noise, (noisy + reach) / level.noise);
    }
    float earlier = level.carry * noisy + level.pull * output + level.lag * rows.past_outputs[at];
    if (level.jitter != 0) {
      earlier += level.jitter * FloatNormalQuantile(step->stream.Uniform(
                                    step->first_row + row, DrawIndex::NumberNoise(number)));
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
    const Softmax clean(outputs + layout.FirstLevel(row, category), levels);
    const float draw =
        step->stream.Uniform(step->first_row + row, layout.index.CategoryNoise(category));
    const int earlier =
        layout.paper
            ? DrawLevel(Posterior<Softmax>(clean, noisy, step->level, levels), levels, draw)
            : DrawLevel(clean, levels, draw);
    rows.SetCode(row, category, earlier);
  }

  [[nodiscard]] CHURNLAB_HOST_DEVICE bool TurnHasCome(size_t row, size_t category) const {
    const float turn =
        step->start.Uniform(step->first_row + row, rows.layout.index.CategoryNoise(0));
    return std::fmod(turn + TurnOffset(category), 1.0F) < step->level.earlier.keep;
  }
};

}  // namespace churnlab::diffusion::cuda
