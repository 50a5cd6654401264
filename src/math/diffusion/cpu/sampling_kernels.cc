#include "math/diffusion/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/diffusion/cpu/sampling_kernels.cc"
#include <hwy/foreach_target.h>

#include "math/diffusion/cpu/categorical-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::diffusion::cpu::HWY_NAMESPACE {

void StartSamplingKernel(const RandomStream& stream, uint64_t first_row, Tile& tile) {
  const DrawIndex index(tile.spec);
  FillUniforms<kTileRows>(stream, first_row, index.SamplingCount(), tile.uniforms.data());
  for (size_t row = 0; row < kTileRows; row += Lanes()) {
    const float* uniforms = &tile.uniforms[row];
    size_t at = row;
    for (size_t n = 0; n < index.numbers; ++n, at += kTileRows) {
      Put(NormalQuantile(Get(uniforms + DrawIndex::NumberNoise(n) * kTileRows)), &tile.noisy[at]);
      Put(Splat(0), &tile.past_output[at]);
    }
    if (index.categories > 0)
      Put(Get(uniforms + index.CategoryNoise(0) * kTileRows), &tile.turns[row]);
    for (size_t c = 0; c < index.categories; ++c) {
      const size_t levels = tile.spec.levels[c];
      const Vec codes = tile.spec.recipe == Recipe::kTabDdpm
                            ? DrawNoised(Splat(0), MakeMixer(Splat(0), Splat(1), levels),
                                         Get(uniforms + index.CategoryNoise(c) * kTileRows), levels,
                                         &tile.noisy[at])
                            : Get(&tile.codes[c * kTileRows + row]);
      PutOneHot(codes, levels, &tile.noisy[at]);
      Put(codes, &tile.codes[c * kTileRows + row]);
      at += levels * kTileRows;
    }
  }
}

// Draws x_s from the posterior at `clean`, which it overwrites, given the one-hot x_t in `noisy`.
HWY_INLINE Vec DrawEarlier(const NoiseLevel& level, Vec uniform, size_t levels, const float* noisy,
                           float* clean) {
  const Mixer earlier = MakeMixer(Splat(level.earlier.keep), Splat(level.earlier.lose), levels);
  const Mixer step = MakeMixer(Splat(level.step.keep), Splat(level.step.lose), levels);
  Vec total = Splat(0);
  for (size_t at = 0; at < levels * kTileRows; at += kTileRows) {
    const Vec weight = step(Get(noisy + at)) * earlier(Get(clean + at));
    Put(weight, clean + at);
    total = total + weight;
  }
  return DrawLevel(levels, clean, uniform * total);
}

void StepBackKernel(const RandomStream& stream, uint64_t first_row, const NoiseLevel& level,
                    Tile& tile) {
  const DrawIndex index(tile.spec);
  const bool paper = tile.spec.recipe == Recipe::kTabDdpm;
  FillUniforms<kTileRows>(stream, first_row, index.SamplingCount(), tile.uniforms.data());
  for (size_t row = 0; row < kTileRows; row += Lanes()) {
    const float* uniforms = &tile.uniforms[row];
    size_t at = row;
    for (size_t n = 0; n < index.numbers; ++n, at += kTileRows) {
      Vec x = Get(&tile.noisy[at]);
      Vec output = Get(&tile.output[at]);
      if (paper) {
        // Holds the implied x_0 within kLargestClean.
        const Vec reach = Splat(level.signal * kLargestClean);
        const Vec noise = Splat(level.noise);
        output = hn::Min(hn::Max(output, (x - reach) / noise), (x + reach) / noise);
      }
      x = Splat(level.carry) * x + Splat(level.pull) * output +
          Splat(level.lag) * Get(&tile.past_output[at]);
      Put(output, &tile.past_output[at]);
      if (level.jitter != 0) {
        const Vec eps = NormalQuantile(Get(uniforms + DrawIndex::NumberNoise(n) * kTileRows));
        x = hn::MulAdd(Splat(level.jitter), eps, x);
      }
      Put(Clamp(x, -kLargestNumber, kLargestNumber), &tile.noisy[at]);
    }
    for (size_t c = 0; c + index.hints < index.categories; ++c) {
      const size_t levels = tile.spec.levels[c];
      const Vec uniform = Get(uniforms + index.CategoryNoise(c) * kTileRows);
      float* const clean = &tile.output[at];
      SoftmaxInPlace(levels, clean);
      Vec codes = Get(&tile.codes[c * kTileRows + row]);
      if (paper) {
        codes = DrawEarlier(level, uniform, levels, &tile.noisy[at], clean);
      } else {
        const Vec turn = Get(&tile.turns[row]) + Splat(TurnOffset(c));
        const auto due =
            hn::And(codes == Splat(kMasked), turn - hn::Floor(turn) < Splat(level.earlier.keep));
        codes = hn::IfThenElse(due, DrawLevel(levels, clean, uniform), codes);
      }
      PutOneHot(codes, levels, &tile.noisy[at]);
      Put(codes, &tile.codes[c * kTileRows + row]);
      at += levels * kTileRows;
    }
  }
}

}  // namespace churnlab::diffusion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab::diffusion::cpu {

HWY_EXPORT(StartSamplingKernel);
HWY_EXPORT(StepBackKernel);

void StartSampling(const RandomStream& stream, uint64_t first_row, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(StartSamplingKernel)(stream, first_row, tile);
}

void StepBack(const RandomStream& stream, uint64_t first_row, const NoiseLevel& level, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(StepBackKernel)(stream, first_row, level, tile);
}

}  // namespace churnlab::diffusion::cpu
#endif
