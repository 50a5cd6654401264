#pragma once

#include <optional>

#include "math/nn/dense.h"
#include "math/nn/image_kernels.h"

namespace churnlab::nn {

// Every input to every output; a 4 x 4 convolution of stride 2 and padding 1; or its transpose.
enum class Link { kFull, kHalving, kDoubling };

// Each link is one matrix product. The larger image of a convolution enters or leaves it as
// patches.
struct MapShape {
  Link link;
  Image in;
  Image out;

  // The weights are a row-major matrix of these dimensions.
  [[nodiscard]] size_t inputs() const { return Width(in, link == Link::kHalving); }
  [[nodiscard]] size_t outputs() const { return Width(out, link == Link::kDoubling); }
  [[nodiscard]] size_t weights() const { return inputs() * outputs(); }
  // The product's rows for one image.
  [[nodiscard]] size_t places() const {
    return link == Link::kFull ? 1 : link == Link::kHalving ? out.pixels() : in.pixels();
  }

 private:
  [[nodiscard]] size_t Width(Image image, bool as_patches) const {
    return link == Link::kFull ? image.size() : (as_patches ? kPatchPixels : 1) * image.channels;
  }
};

// One thread's dense or convolutional layer, without bias, over kTileImages images end to end.
class LinearMap {
 public:
  static constexpr size_t kTileImages = 32;

  // Room for the operands and the result of a product, which a thread's maps share.
  struct Scratch {
    Scratch(size_t values_per_image, Precision precision);
    Operand left;
    Operand right;
    Floats patches;
  };

  LinearMap(MapShape shape, OperandView weights, bool trains);

  void Forward(const float* in, float* out, Scratch& scratch);
  // A null `by_weights.values` or `by_in` is not computed.
  void Backward(const float* in, const float* by_out, GradientSink by_weights, float* by_in,
                Scratch& scratch);

 private:
  MapShape shape_;
  OperandView weights_;
  Matmul forward_;
  std::optional<BackwardProducts> backward_;
};

}  // namespace churnlab::nn
