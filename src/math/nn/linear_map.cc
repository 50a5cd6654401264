#include "math/nn/linear_map.h"

namespace churnlab::nn {
namespace {

constexpr size_t kImages = LinearMap::kTileImages;
static_assert(kImages % kVectorFloats == 0);

OperandView Read(Image image, bool as_patches, const float* values, Operand& room) {
  if (as_patches) {
    GatherPatches(image, kImages, values, room.view());
  } else {
    CopyToOperand(values, kImages * image.size(), room.view());
  }
  return room.view();
}

void Write(Matmul& product, OperandView a, OperandView b, Image image, bool as_patches, float* to,
           Floats& room) {
  product.Run(a, b, as_patches ? room.data() : to);
  if (as_patches) ScatterPatches(image, kImages, room.data(), to);
}

}  // namespace

LinearMap::Scratch::Scratch(size_t values_per_image, Precision precision)
    : left(kImages * values_per_image, precision),
      right(kImages * values_per_image, precision),
      patches(kImages * values_per_image) {}

LinearMap::LinearMap(MapShape shape, OperandView weights, bool trains)
    : shape_(shape),
      weights_(weights),
      forward_({kImages * shape.places(), shape.inputs(), shape.outputs()}, weights.precision,
               false) {
  if (!trains) return;
  const size_t rows = kImages * shape.places();
  const MatmulShape by_weight{
      .m = shape.inputs(), .k = rows, .n = shape.outputs(), .a_transposed = true};
  const MatmulShape by_input{
      .m = rows, .k = shape.outputs(), .n = shape.inputs(), .b_transposed = true};
  backward_.emplace(BackwardProducts{Matmul(by_weight, weights.precision, false),
                                     Matmul(by_weight, weights.precision, true),
                                     Matmul(by_input, weights.precision, false)});
}

void LinearMap::Forward(const float* in, float* out, Scratch& scratch) {
  Write(forward_, Read(shape_.in, shape_.link == Link::kHalving, in, scratch.left), weights_,
        shape_.out, shape_.link == Link::kDoubling, out, scratch.patches);
}

void LinearMap::Backward(const float* in, const float* by_out, GradientSink by_weights,
                         float* by_in, Scratch& scratch) {
  const bool halving = shape_.link == Link::kHalving;
  const OperandView gradient =
      Read(shape_.out, shape_.link == Link::kDoubling, by_out, scratch.right);
  if (by_weights.values != nullptr) {
    Matmul& product = by_weights.accumulate ? backward_->onto_weights : backward_->to_weights;
    product.Run(Read(shape_.in, halving, in, scratch.left), gradient, by_weights.values);
  }
  if (by_in != nullptr)
    Write(backward_->to_input, gradient, weights_, shape_.in, halving, by_in, scratch.patches);
}

}  // namespace churnlab::nn
