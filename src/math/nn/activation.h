#pragma once

#include "math/nn/buffer.h"

namespace churnlab::nn {

enum class Activation { kIdentity, kRelu, kSilu };

// y = activation(sums + bias), plus `skip` if given.
struct ActivateArgs {
  TileShape shape;
  Activation activation;
  const float* bias;
  // If `keep_slopes`, overwritten with the activation's slopes, which the way back needs.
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

// Adds to each row r of `tile` the row r % period of `repeated`; and the transpose of that.
void AddRepeated(TileShape shape, const float* repeated, size_t period, float* tile);
void SumRepeats(TileShape shape, const float* tile, size_t period, float* sums);

void CopyToOperand(const float* values, size_t count, OperandView operand);

}  // namespace churnlab::nn
