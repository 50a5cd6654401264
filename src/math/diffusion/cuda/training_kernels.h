#pragma once

#include "math/diffusion/cuda/categorical.h"
#include "math/diffusion/cuda/denoiser.h"
#include "math/diffusion/cuda/gaussian.h"
#include "math/diffusion/cuda/resident_rows.h"
#include "math/diffusion/cuda/row_layout.h"

namespace churnlab::diffusion::cuda {

// A batch in device memory: what AddNoise leaves for TakeLoss.
struct NoisedBatch {
  RowLayout layout;
  Batch batch;
  RowsView rows;
  // One for each position.
  NoiseLevel* levels;
  // Positions x numbers.
  float* targets;
  // Positions x categories.
  int32_t* clean_codes;
  int32_t* noisy_codes;
};

// Over positions x (columns + 1), the last being the label. Gathers and noises the batch's rows.
struct AddNoise {
  const NoisedBatch& noised;
  int labels;
  float* inputs;
  Matrix label_one_hots;

  CHURNLAB_HOST_DEVICE void operator()(size_t position, size_t column) const {
    const RowsView& rows = noised.rows;
    const size_t row = BatchRow(noised.batch, position, rows.count);
    if (column < noised.layout.numbers()) {
      NoiseNumber(position, row, column);
    } else if (column < noised.layout.columns()) {
      NoiseCategory(position, row, column - noised.layout.numbers());
    } else {
      WriteOneHot(rows.labels[row], labels, &label_one_hots.At(position, 0));
    }
  }

  CHURNLAB_HOST_DEVICE void NoiseNumber(size_t position, size_t row, size_t number) const {
    const RowLayout& layout = noised.layout;
    const NoiseLevel& level = noised.levels[position];
    const RandomStream stream = TrainingNoise(noised.batch);
    const double lower = noised.rows.lower[row * layout.numbers() + number];
    const double upper = noised.rows.upper[row * layout.numbers() + number];
    const double u = lower + (upper - lower) * stream.Uniform(position, layout.index.Tie(number));
    constexpr double kMargin = kProbabilityMargin;
    const float clean = FloatNormalQuantile(std::fmin(std::fmax(u, kMargin), 1 - kMargin));
    const float noise =
        FloatNormalQuantile(stream.Uniform(position, DrawIndex::NumberNoise(number)));
    inputs[position * layout.stride + number] = level.signal * clean + level.noise * noise;
    noised.targets[position * layout.numbers() + number] =
        layout.paper                            ? noise
        : static_cast<float>(upper - lower) < 1 ? level.signal * noise - level.noise * clean
                                                : 0;
  }

  CHURNLAB_HOST_DEVICE void NoiseCategory(size_t position, size_t row, size_t category) const {
    const RowLayout& layout = noised.layout;
    const Mix now = noised.levels[position].now;
    const int levels = layout.Levels(category);
    const int clean = noised.rows.codes[row * layout.categories() + category];
    const float draw =
        TrainingNoise(noised.batch).Uniform(position, layout.index.CategoryNoise(category));
    int noisy = kMasked;
    if (layout.paper) {
      noisy = DrawLevel(Noised<OneHot>{{clean}, now, levels}, levels, draw);
    } else if (const float fixed = layout.index.FixedShownShare(category);
               draw < (fixed >= 0 ? fixed : now.keep)) {
      noisy = clean;
    }
    noised.clean_codes[position * layout.categories() + category] = clean;
    noised.noisy_codes[position * layout.categories() + category] = noisy;
    WriteOneHot(noisy, levels, inputs + layout.FirstLevel(position, category));
  }
};

// Over positions x columns. Sets each cell's share of the loss, and the gradient by output.
struct TakeLoss {
  const NoisedBatch& noised;
  const float* outputs;
  float* by_output;
  float* losses;

  CHURNLAB_HOST_DEVICE void operator()(size_t position, size_t column) const {
    const size_t numbers = noised.layout.numbers();
    losses[position * noised.layout.columns() + column] =
        column < numbers ? NumberLoss(position, column) : CategoryLoss(position, column - numbers);
  }

  [[nodiscard]] CHURNLAB_HOST_DEVICE float NumberLoss(size_t position, size_t number) const {
    const RowLayout& layout = noised.layout;
    const float weight = 1 / static_cast<float>(noised.batch.size * layout.numbers());
    const size_t at = position * layout.stride + number;
    const float error = outputs[at] - noised.targets[position * layout.numbers() + number];
    by_output[at] = 2 * weight * error;
    return weight * error * error;
  }

  [[nodiscard]] CHURNLAB_HOST_DEVICE float CategoryLoss(size_t position, size_t category) const {
    const RowLayout& layout = noised.layout;
    const int clean = noised.clean_codes[position * layout.categories() + category];
    const int noisy = noised.noisy_codes[position * layout.categories() + category];
    // A level that is shown leaves nothing to learn.
    const float scale = layout.paper ? kPaperTimeSteps : noisy == kMasked ? 1 : 0;
    const bool counts =
        !layout.index.IsHint(category) || noised.levels[position].now.keep < kMostKeptForHints;
    const size_t at = layout.FirstLevel(position, category);
    const Prediction column{
        outputs + at, layout.Levels(category),
        counts ? scale * layout.index.LossShare(category) / static_cast<float>(noised.batch.size)
               : 0,
        by_output + at};
    return layout.paper ? PosteriorDivergence(column, clean, noisy, noised.levels[position])
                        : CrossEntropy(column, clean);
  }
};

// Takes a team's rows from noise to loss. It then sums each row's loss or, if there are no
// `row_losses`, takes the gradient back through the network.
struct PassBatch {
  Denoiser denoiser;
  NoisedBatch noised;
  // One for each of the paper's times.
  const NoiseLevel* paper_levels;
  int labels;
  float* cell_losses;
  double* row_losses;

  template <typename Team>
  CHURNLAB_HOST_DEVICE void operator()(Team& team, size_t index) const {
    const size_t columns = noised.layout.columns();
    ForEachCell(team, index, 1, [&](size_t position, size_t /*column*/) {
      const double time = BatchTime(noised.batch, position);
      noised.levels[position] =
          noised.layout.paper ? paper_levels[PaperTime(time)] : AngleLevel(time, time);
    });
    ForEachCell(team, index, columns + 1,
                AddNoise{noised, labels, denoiser.inputs.values, denoiser.label_one_hots});
    denoiser.FillSinusoids(team, index, noised.levels);
    denoiser.Forward(team, index, kTimeIn, denoiser.count, denoiser.times);
    ForEachCell(team, index, columns,
                TakeLoss{noised, denoiser.outputs.values, denoiser.by_output.values, cell_losses});
    if (row_losses == nullptr) return denoiser.Backward(team, index);
    ForEachCell(team, index, 1, [&](size_t position, size_t /*column*/) {
      double sum = 0;
      for (size_t i = 0; i < columns; ++i) sum += cell_losses[position * columns + i];
      row_losses[position] = sum;
    });
  }
};

}  // namespace churnlab::diffusion::cuda
