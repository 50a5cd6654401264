#pragma once

#include "math/nn/buffer.h"
#include "math/nn/layer.h"

// Element-wise kernels over tiles (see TileShape). `by_x` is the gradient of the loss by x.
namespace churnlab::nn {

// y = activation(sums + bias), plus `skip` if given.
struct ActivateArgs {
  TileShape shape;
  Activation activation;
  const float* bias;
  // If `keep_slopes`, overwritten with the activation's slopes, which Backpropagate needs.
  float* sums;
  bool keep_slopes;
  const float* skip;
  // Where y goes, as floats and as an operand. Either may be null, and `values` may be `skip`.
  float* values;
  OperandView operand;
};

void Activate(const ActivateArgs& args);

// Takes a gradient back through an activation: g = by_output * slopes.
struct BackpropagateArgs {
  TileShape shape;
  const float* by_output;
  // Null for the identity.
  const float* slopes;
  // Where g goes. `values` may be null, or `by_output`.
  float* values;
  OperandView operand;
  // Receives each feature's sum of g, or has it added if `accumulate`.
  float* by_bias;
  bool accumulate;
};

void Backpropagate(const BackpropagateArgs& args);

// Adds to each row r of `tile` the row r % period of `repeated` (features x period). SumRepeats is
// its gradient: row p of `sums` is the sum of the rows r with r % period == p.
void AddRepeated(TileShape shape, const float* repeated, size_t period, float* tile);
void SumRepeats(TileShape shape, const float* tile, size_t period, float* sums);

void CopyToOperand(const float* values, size_t count, OperandView operand);

}  // namespace churnlab::nn
