#include "math/diffusion/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/diffusion/cpu/training_kernels.cc"
#include <hwy/foreach_target.h>

#include "math/diffusion/cpu/categorical-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::diffusion::cpu::HWY_NAMESPACE {

HWY_INLINE Vec AtRow(const TileLevels::Field& field, size_t row) {
  return Get(field.data() + row % kTileTimes);
}

// Whether training leaves a category unmasked.
HWY_INLINE auto IsShown(const Tile& tile, const DrawIndex& index, size_t category, size_t row) {
  const float fixed = index.FixedShownShare(category);
  return Get(&tile.uniforms[index.CategoryNoise(category) * kTileRows + row]) <
         (fixed >= 0 ? Splat(fixed) : AtRow(tile.levels.now_keep, row));
}

void EmbedTimesKernel(const TileLevels& levels, nn::OperandView sinusoids) {
  constexpr size_t kHalf = kSinusoids / 2;
  for (size_t i = 0; i < kHalf; ++i) {
    const Vec frequency = Splat(SinusoidFrequency(i));
    for (size_t slot = 0; slot < kTileTimes; slot += Lanes()) {
      const Vec angle = AtRow(levels.time, slot) * frequency;
      Put(hn::Cos(Tag(), angle), sinusoids, i * kTileTimes + slot);
      Put(hn::Sin(Tag(), angle), sinusoids, (kHalf + i) * kTileTimes + slot);
    }
  }
}

void AddNoiseKernel(const RandomStream& stream, uint64_t first_row, Tile& tile) {
  const DrawIndex index(tile.spec);
  const bool paper = tile.spec.recipe == Recipe::kTabDdpm;
  FillUniforms<kTileRows>(stream, first_row, index.TrainingCount(), tile.uniforms.data());
  for (size_t row = 0; row < kTileRows; row += Lanes()) {
    const float* uniforms = &tile.uniforms[row];
    const Vec signal = AtRow(tile.levels.signal, row);
    const Vec noise = AtRow(tile.levels.noise, row);
    size_t at = row;
    for (size_t n = 0; n < index.numbers; ++n, at += kTileRows) {
      const Vec lower = Get(&tile.lower[at]);
      const Vec width = Get(&tile.upper[at]) - lower;
      const Vec u = hn::MulAdd(width, Get(uniforms + index.Tie(n) * kTileRows), lower);
      const Vec clean = NormalQuantile(Clamp(u, kProbabilityMargin, 1 - kProbabilityMargin));
      const Vec eps = NormalQuantile(Get(uniforms + DrawIndex::NumberNoise(n) * kTileRows));
      Put(signal * clean + noise * eps, &tile.noisy[at]);
      Put(paper ? eps : hn::IfThenElseZero(width < Splat(1), signal * eps - noise * clean),
          &tile.targets[at]);
    }
    for (size_t c = 0; c < index.categories; ++c) {
      const size_t levels = tile.spec.levels[c];
      const Vec clean = Get(&tile.codes[c * kTileRows + row]);
      if (paper) {
        DrawNoised(
            clean,
            MakeMixer(AtRow(tile.levels.now_keep, row), AtRow(tile.levels.now_lose, row), levels),
            Get(uniforms + index.CategoryNoise(c) * kTileRows), levels, &tile.noisy[at]);
      } else {
        PutOneHot(hn::IfThenElse(IsShown(tile, index, c, row), clean, Splat(kMasked)), levels,
                  &tile.noisy[at]);
      }
      at += levels * kTileRows;
    }
  }
}

// These two take a column of probabilities, leave `weight` times the gradient by logit in its
// place, and return the loss.
HWY_INLINE Vec CrossEntropy(Vec clean, Vec weight, size_t levels, float* column) {
  Vec likelihood = Splat(0);
  for (size_t k = 0; k < levels; ++k, column += kTileRows) {
    likelihood = hn::MulAdd(IsLevel(clean, k), Get(column), likelihood);
    Put(weight * (Get(column) - IsLevel(clean, k)), column);
  }
  return hn::Neg(Log(likelihood));
}

// Overwrites `noisy`, the one-hot x_t, with the slopes by probability on the way.
HWY_INLINE Vec PosteriorDivergence(Vec clean, Vec weight, const Mixer& earlier, const Mixer& step,
                                   size_t levels, float* noisy, float* column) {
  Vec true_total = Splat(0);
  Vec model_total = Splat(0);
  for (size_t k = 0; k < levels; ++k) {
    const Vec likelihood = step(Get(noisy + k * kTileRows));
    true_total = hn::MulAdd(likelihood, earlier(IsLevel(clean, k)), true_total);
    model_total = hn::MulAdd(likelihood, earlier(Get(column + k * kTileRows)), model_total);
  }
  const Vec true_scale = Splat(1) / true_total;
  const Vec model_scale = Splat(1) / model_total;
  Vec loss = Splat(0);
  Vec mean_slope = Splat(0);
  for (size_t k = 0; k < levels; ++k) {
    const Vec likelihood = step(Get(noisy + k * kTileRows));
    const Vec predicted = Get(column + k * kTileRows);
    const Vec true_prior = earlier(IsLevel(clean, k)) * true_scale;
    // The true posterior over the model's.
    const Vec ratio = true_prior / (earlier(predicted) * model_scale);
    loss = hn::MulAdd(likelihood * true_prior, Log(hn::Max(ratio, Splat(1e-30F))), loss);
    const Vec slope = earlier.keep * likelihood * model_scale * (Splat(1) - ratio);
    mean_slope = hn::MulAdd(predicted, slope, mean_slope);
    Put(slope, noisy + k * kTileRows);
  }
  for (size_t at = 0; at < levels * kTileRows; at += kTileRows) {
    Put(weight * Get(column + at) * (Get(noisy + at) - mean_slope), column + at);
  }
  return loss;
}

double TakeLossKernel(Tile& tile) {
  const DrawIndex index(tile.spec);
  const bool paper = tile.spec.recipe == Recipe::kTabDdpm;
  const TileLevels& times = tile.levels;
  double total = 0;
  for (size_t row = 0; row < kTileRows; row += Lanes()) {
    const Vec share = Get(&tile.shares[row]);
    Vec loss = Splat(0);
    size_t at = row;
    for (size_t n = 0; n < index.numbers; ++n, at += kTileRows) {
      const Vec weight = share * Splat(1.0F / static_cast<float>(index.numbers));
      const Vec error = Get(&tile.output[at]) - Get(&tile.targets[at]);
      loss = hn::MulAdd(weight * error, error, loss);
      Put(weight * (error + error), &tile.output[at]);
    }
    for (size_t c = 0; c < index.categories; ++c) {
      const float scale = paper ? kPaperTimeSteps : 1;
      Vec weight = share * Splat(scale * index.LossShare(c));
      if (index.IsHint(c))
        weight = hn::IfThenElseZero(AtRow(times.now_keep, row) < Splat(kMostKeptForHints), weight);
      if (!paper) weight = hn::IfThenZeroElse(IsShown(tile, index, c, row), weight);
      const size_t levels = tile.spec.levels[c];
      const Vec clean = Get(&tile.codes[c * kTileRows + row]);
      SoftmaxInPlace(levels, &tile.output[at]);
      const Vec column_loss =
          paper ? PosteriorDivergence(
                      clean, weight,
                      MakeMixer(AtRow(times.earlier_keep, row), AtRow(times.earlier_lose, row),
                                levels),
                      MakeMixer(AtRow(times.step_keep, row), AtRow(times.step_lose, row), levels),
                      levels, &tile.noisy[at], &tile.output[at])
                : CrossEntropy(clean, weight, levels, &tile.output[at]);
      loss = hn::MulAdd(weight, column_loss, loss);
      at += levels * kTileRows;
    }
    total += Total(loss);
  }
  return total;
}

}  // namespace churnlab::diffusion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab::diffusion::cpu {

HWY_EXPORT(EmbedTimesKernel);
HWY_EXPORT(AddNoiseKernel);
HWY_EXPORT(TakeLossKernel);

void EmbedTimes(const TileLevels& levels, nn::OperandView sinusoids) {
  HWY_DYNAMIC_DISPATCH(EmbedTimesKernel)(levels, sinusoids);
}

void AddNoise(const RandomStream& stream, uint64_t first_row, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(AddNoiseKernel)(stream, first_row, tile);
}

double TakeLoss(Tile& tile) { return HWY_DYNAMIC_DISPATCH(TakeLossKernel)(tile); }

}  // namespace churnlab::diffusion::cpu
#endif
