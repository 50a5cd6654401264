#pragma once

#include <vector>

#include "math/diffusion/cpu/tile.h"
#include "math/nn/dense.h"

namespace churnlab::diffusion::cpu {

// One thread's copy of the network's layers and activations, over one tile.
class TileDenoiser {
 public:
  TileDenoiser(const Network& network, nn::Parameters& parameters, bool trains);

  // Runs the time MLP. The result is embedding width x kTileTimes.
  const nn::Floats& EmbedTimes(const TileLevels& levels);
  void EmbedLabels(const Tile& tile);

  // From `noisy` to `output`, with the times and labels last embedded. If all rows have one time,
  // `shared_time` may give its embedding instead.
  void Forward(Tile& tile, const float* shared_time = nullptr);
  // From the gradient in `output` to that of every weight.
  void Backward(Tile& tile, nn::GradientSink sink);

 private:
  nn::OperandView InputOf(size_t layer);

  const Network& network_;
  nn::Floats scratch_;
  nn::Dense time_in_;
  nn::Dense time_out_;
  nn::Dense label_;
  std::vector<nn::Dense> trunk_;

  // Each layer's input.
  nn::Operand sinusoids_;
  nn::Operand time_hidden_;
  nn::Operand labels_;
  std::vector<nn::Operand> trunk_inputs_;

  nn::Floats time_embedding_;
  nn::Floats label_embedding_;
  nn::Floats shared_bias_;
  // The residual stream on the way forward, and the gradient on the way back.
  nn::Floats stream_;
  nn::Operand by_sum_;
};

}  // namespace churnlab::diffusion::cpu
