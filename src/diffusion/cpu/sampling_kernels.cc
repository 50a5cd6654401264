#include "diffusion/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "diffusion/cpu/sampling_kernels.cc"
#include <hwy/foreach_target.h>

#include "diffusion/cpu/categorical-inl.h"

HWY_BEFORE_NAMESPACE();
namespace churnlab::diffusion::cpu::HWY_NAMESPACE {

void StartSamplingKernel(const RandomStream& stream, uint64_t first_row, Tile& tile) {
  const DrawIndex index(tile.spec);
  FillUniforms<kTileRows>(stream, first_row, index.Second(0), tile.uniforms.data());
  for (size_t row = 0; row < kTileRows; row += Lanes()) {
    const float* uniforms = &tile.uniforms[row];
    size_t at = row;
    for (size_t n = 0; n < index.numbers; ++n, at += kTileRows) {
      Put(NormalQuantile(Get(uniforms + DrawIndex::NumberNoise(n) * kTileRows)), &tile.noisy[at]);
    }
    for (size_t c = 0; c < index.categories; ++c) {
      const size_t levels = tile.spec.levels[c];
      Put(DrawNoised(Splat(0), MakeMixer(Splat(0), Splat(1), levels),
                     Get(uniforms + index.CategoryNoise(c) * kTileRows), levels, &tile.noisy[at]),
          &tile.codes[c * kTileRows + row]);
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
  FillUniforms<kTileRows>(stream, first_row, paper ? index.Second(0) : index.SamplingCount(),
                          tile.uniforms.data());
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
      x = Splat(level.carry) * x + Splat(level.pull) * output;
      if (level.jitter != 0) {
        const Vec eps = NormalQuantile(Get(uniforms + DrawIndex::NumberNoise(n) * kTileRows));
        x = hn::MulAdd(Splat(level.jitter), eps, x);
      }
      Put(Clamp(x, -kLargestNumber, kLargestNumber), &tile.noisy[at]);
    }
    for (size_t c = 0; c < index.categories; ++c) {
      const size_t levels = tile.spec.levels[c];
      const uint32_t draw = index.CategoryNoise(c);
      float* const clean = &tile.output[at];
      SoftmaxInPlace(levels, clean);
      if (!paper) {
        PutOneHot(DrawLevel(levels, clean, Get(uniforms + index.Second(draw) * kTileRows)), levels,
                  clean);
      }
      const Vec codes =
          DrawEarlier(level, Get(uniforms + draw * kTileRows), levels, &tile.noisy[at], clean);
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
