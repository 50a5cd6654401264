#include "math/nn/image_kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/nn/image_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Plain loops, which the compiler vectorises for each target: a channel count may be anything.
HWY_BEFORE_NAMESPACE();
namespace churnlab::nn::HWY_NAMESPACE {

// Calls visit(place in the image, place in its patches, length) for each line of each patch, as far
// as it lies within the image.
template <typename Visit>
HWY_INLINE void ForEachPatchLine(Image image, const Visit& visit) {
  const size_t half = image.side / 2;
  for (size_t y = 0; y < half; ++y) {
    for (size_t x = 0; x < half; ++x) {
      const size_t first = x == 0 ? 1 : 0;
      const size_t end = x + 1 == half ? 3 : 4;
      for (size_t line = y == 0 ? 1 : 0; line < (y + 1 == half ? 3 : 4); ++line) {
        visit(((2 * y + line - 1) * image.side + 2 * x + first - 1) * image.channels,
              ((y * half + x) * kPatchPixels + 4 * line + first) * image.channels,
              (end - first) * image.channels);
      }
    }
  }
}

HWY_INLINE void Narrow(const float* HWY_RESTRICT from, size_t count, float* HWY_RESTRICT to) {
  for (size_t i = 0; i < count; ++i) to[i] = from[i];
}

HWY_INLINE void Narrow(const float* HWY_RESTRICT from, size_t count, uint16_t* HWY_RESTRICT to) {
  for (size_t i = 0; i < count; ++i)
    to[i] = static_cast<uint16_t>((__builtin_bit_cast(uint32_t, from[i]) + 0x8000) >> 16);
}

template <typename T>
struct PatchWriter {
  const float* image;
  T* patches;
  void operator()(size_t from, size_t to, size_t length) const {
    Narrow(image + from, length, patches + to);
  }
};

template <typename T>
void GatherAs(Image image, size_t count, const float* images, T* patches) {
  for (size_t i = 0; i < count; ++i, images += image.size(), patches += 4 * image.size()) {
    std::fill_n(patches, 4 * image.size(), T{0});
    ForEachPatchLine(image, PatchWriter<T>{images, patches});
  }
}

void GatherKernel(Image image, size_t count, const float* images, OperandView patches) {
  if (patches.precision == Precision::kFloat32)
    return GatherAs(image, count, images, static_cast<float*>(patches.data));
  GatherAs(image, count, images, static_cast<uint16_t*>(patches.data));
}

struct PatchAdder {
  float* HWY_RESTRICT image;
  const float* HWY_RESTRICT patches;
  void operator()(size_t to, size_t from, size_t length) const {
    for (size_t i = 0; i < length; ++i) image[to + i] += patches[from + i];
  }
};

void ScatterKernel(Image image, size_t count, const float* patches, float* images) {
  for (size_t i = 0; i < count; ++i, images += image.size(), patches += 4 * image.size()) {
    std::fill_n(images, image.size(), 0.0F);
    ForEachPatchLine(image, PatchAdder{images, patches});
  }
}

void SumKernel(Pixels pixels, const float* a, const float* b, float* HWY_RESTRICT sums,
               float* HWY_RESTRICT products) {
  std::fill_n(sums, pixels.channels, 0.0F);
  std::fill_n(products, pixels.channels, 0.0F);
  for (size_t i = 0; i < pixels.count; ++i, a += pixels.channels, b += pixels.channels) {
    for (size_t c = 0; c < pixels.channels; ++c) {
      sums[c] += a[c];
      products[c] += a[c] * b[c];
    }
  }
}

void ScaleKernel(Pixels pixels, const float* x, const float* gain, const float* offset, float leak,
                 float* HWY_RESTRICT y) {
  for (size_t i = 0; i < pixels.count; ++i, x += pixels.channels, y += pixels.channels) {
    for (size_t c = 0; c < pixels.channels; ++c) {
      const float scaled = gain[c] * x[c] + offset[c];
      const float leaked = leak * scaled;
      y[c] = scaled > leaked ? scaled : leaked;
    }
  }
}

void LeakBackKernel(size_t count, const float* y, float leak, float* HWY_RESTRICT gradient) {
  for (size_t i = 0; i < count; ++i) gradient[i] *= y[i] > 0 ? 1 : leak;
}

void MixKernel(Pixels pixels, const float* x, const float* gain, const float* slope,
               const float* offset, float* HWY_RESTRICT g) {
  for (size_t i = 0; i < pixels.count; ++i, x += pixels.channels, g += pixels.channels) {
    for (size_t c = 0; c < pixels.channels; ++c)
      g[c] = gain[c] * g[c] + slope[c] * x[c] + offset[c];
  }
}

}  // namespace churnlab::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab::nn {

HWY_EXPORT(GatherKernel);
HWY_EXPORT(ScatterKernel);
HWY_EXPORT(SumKernel);
HWY_EXPORT(ScaleKernel);
HWY_EXPORT(LeakBackKernel);
HWY_EXPORT(MixKernel);

void GatherPatches(Image image, size_t count, const float* images, OperandView patches) {
  HWY_DYNAMIC_DISPATCH(GatherKernel)(image, count, images, patches);
}

void ScatterPatches(Image image, size_t count, const float* patches, float* images) {
  HWY_DYNAMIC_DISPATCH(ScatterKernel)(image, count, patches, images);
}

void SumByChannel(Pixels pixels, const float* a, const float* b, float* sums, float* products) {
  HWY_DYNAMIC_DISPATCH(SumKernel)(pixels, a, b, sums, products);
}

void ScaleAndLeak(Pixels pixels, const float* x, const float* gain, const float* offset, float leak,
                  float* y) {
  HWY_DYNAMIC_DISPATCH(ScaleKernel)(pixels, x, gain, offset, leak, y);
}

void LeakBack(size_t count, const float* y, float leak, float* gradient) {
  HWY_DYNAMIC_DISPATCH(LeakBackKernel)(count, y, leak, gradient);
}

void MixByChannel(Pixels pixels, const float* x, const float* gain, const float* slope,
                  const float* offset, float* g) {
  HWY_DYNAMIC_DISPATCH(MixKernel)(pixels, x, gain, slope, offset, g);
}

}  // namespace churnlab::nn
#endif
