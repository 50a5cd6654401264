#pragma once

#include "math/nn/buffer.h"

// Kernels over square images, each stored pixel by pixel with a pixel's channels side by side.
namespace churnlab::nn {

struct Image {
  size_t side;
  size_t channels;

  [[nodiscard]] size_t pixels() const { return side * side; }
  [[nodiscard]] size_t size() const { return pixels() * channels; }
};

// A patch is the 4 x 4 pixels that a convolution of stride 2 and padding 1 reads for one output.
inline constexpr size_t kPatchPixels = 16;

// Writes each image's patches in order, with zeros beyond its edges.
void GatherPatches(Image image, size_t count, const float* images, OperandView patches);
// The transpose: each pixel becomes the sum of its places in the patches.
void ScatterPatches(Image image, size_t count, const float* patches, float* images);

struct Pixels {
  size_t count;
  size_t channels;
};

// By channel, the sums of `a` and of `a` times `b`.
void SumByChannel(Pixels pixels, const float* a, const float* b, float* sums, float* products);

// y = gain * x + offset by channel, times `leak` where that is negative.
void ScaleAndLeak(Pixels pixels, const float* x, const float* gain, const float* offset, float leak,
                  float* y);
// Takes a gradient back through that leak.
void LeakBack(size_t count, const float* y, float leak, float* gradient);

// g = gain * g + slope * x + offset, by channel.
void MixByChannel(Pixels pixels, const float* x, const float* gain, const float* slope,
                  const float* offset, float* g);

}  // namespace churnlab::nn
