#include "math/diffusion/cpu/tile_denoiser.h"

#include <algorithm>

#include "math/diffusion/cpu/kernels.h"

namespace churnlab::diffusion::cpu {
namespace {

size_t WidestTile(const Network& network) {
  size_t width = kSinusoids;
  for (const Layer& layer : network.trunk) width = std::max(width, layer.outputs);
  return width * kTileRows;
}

nn::Operand OperandLike(nn::Parameters& parameters, size_t count) {
  return {count, parameters.operand.view().precision};
}

}  // namespace

TileDenoiser::TileDenoiser(const Network& network, nn::Parameters& parameters, bool trains)
    : network_(network),
      scratch_(trains ? 0 : WidestTile(network)),
      time_in_(network.time_in, kTileTimes, parameters, scratch_),
      time_out_(network.time_out, kTileTimes, parameters, scratch_),
      label_(network.label, kTileRows, parameters, scratch_),
      sinusoids_(OperandLike(parameters, kSinusoids * kTileTimes)),
      time_hidden_(OperandLike(parameters, network.time_out.inputs * kTileTimes)),
      labels_(OperandLike(parameters, network.label.inputs * kTileRows)),
      time_embedding_(network.time_out.outputs * kTileTimes),
      label_embedding_(network.label.outputs * kTileRows),
      shared_bias_(network.time_out.outputs),
      stream_(WidestTile(network)),
      by_sum_(OperandLike(parameters, stream_.size())) {
  for (const Layer& layer : network.trunk) {
    trunk_.emplace_back(layer, kTileRows, parameters, scratch_);
    if (trains) trunk_inputs_.push_back(OperandLike(parameters, layer.inputs * kTileRows));
  }
}

// Only the way back needs a layer's input again, and only it needs `by_sum_`.
nn::OperandView TileDenoiser::InputOf(size_t layer) {
  return trunk_inputs_.empty() ? by_sum_.view() : trunk_inputs_[layer].view();
}

const nn::Floats& TileDenoiser::EmbedTimes(const TileLevels& levels) {
  cpu::EmbedTimes(levels, sinusoids_.view());
  time_in_.Forward(sinusoids_.view(), nullptr, time_hidden_.view());
  time_out_.Forward(time_hidden_.view(), time_embedding_.data(), {});
  return time_embedding_;
}

void TileDenoiser::EmbedLabels(const Tile& tile) {
  nn::CopyToOperand(tile.labels.data(), tile.labels.size(), labels_.view());
  label_.Forward(labels_.view(), label_embedding_.data(), {});
}

void TileDenoiser::Forward(Tile& tile, const float* shared_time) {
  // Only a residual layer reads its input as floats.
  const auto values_after = [&](size_t layer) {
    const bool needed = network_.trunk[layer].residual || network_.trunk[layer + 1].residual;
    return needed ? stream_.data() : nullptr;
  };
  const nn::TileShape embedding{shared_bias_.size(), kTileRows};
  nn::Dense& first = trunk_.front();
  nn::CopyToOperand(tile.noisy.data(), tile.noisy.size(), InputOf(0));
  first.Multiply(InputOf(0));
  nn::AddRepeated(embedding, label_embedding_.data(), kTileRows, first.sums());
  const float* bias = first.bias();
  if (shared_time != nullptr) {
    std::transform(bias, bias + embedding.features, shared_time, shared_bias_.begin(), std::plus());
    bias = shared_bias_.data();
  } else {
    nn::AddRepeated(embedding, time_embedding_.data(), kTileTimes, first.sums());
  }
  first.Activate(bias, values_after(0), InputOf(1));

  const size_t head = trunk_.size() - 1;
  for (size_t i = 1; i < head; ++i) {
    trunk_[i].Forward(InputOf(i), values_after(i), InputOf(i + 1));
  }
  trunk_[head].Forward(InputOf(head), tile.output.data(), {});
}

void TileDenoiser::Backward(Tile& tile, nn::GradientSink sink) {
  float* const gradient = stream_.data();
  const nn::OperandView by_sum = by_sum_.view();
  for (size_t i = trunk_.size() - 1; i > 0; --i) {
    trunk_[i].Backward(i + 1 == trunk_.size() ? tile.output.data() : gradient, by_sum, sink);
    trunk_[i].BackwardToInput(by_sum, gradient);
  }
  trunk_.front().Backward(gradient, by_sum, sink, /*in_place=*/true);
  label_.Backward(gradient, by_sum, sink);

  nn::SumRepeats({shared_bias_.size(), kTileRows}, gradient, kTileTimes, time_embedding_.data());
  time_out_.Backward(time_embedding_.data(), by_sum, sink);
  time_out_.BackwardToInput(by_sum, gradient);
  time_in_.Backward(gradient, by_sum, sink);
}

}  // namespace churnlab::diffusion::cpu
