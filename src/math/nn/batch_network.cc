#include "math/nn/batch_network.h"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "base/random/normal.h"

namespace churnlab::nn {
namespace {

constexpr size_t kTileRows = LinearMap::kTileImages;
// Tile i adds its gradient to shard i % kMostShards, which bounds the threads that can work.
constexpr size_t kMostShards = 8;
// PyTorch's defaults for batch normalisation.
constexpr double kVarianceFloor = 1e-5;
constexpr float kMomentum = 0.1F;

}  // namespace

size_t CountParameters(std::span<const Block> blocks) {
  size_t count = 0;
  for (const Block& block : blocks) count += block.parameters();
  return count;
}

std::vector<float> InitialParameters(std::span<const Block> blocks, const RandomStream& stream) {
  std::vector<float> values;
  for (const Block& block : blocks) {
    for (size_t i = 0; i < block.map.weights(); ++i)
      values.push_back(block.spread * DrawNormal(stream, values.size(), 0));
    values.insert(values.end(), block.map.out.channels, 0);
    if (!block.normalises) continue;
    for (const float start : {1.0F, 0.0F, 1.0F})
      values.insert(values.end(), block.map.out.channels, start);
  }
  return values;
}

BatchNetwork::BatchNetwork(std::vector<Block> blocks, std::span<const float> parameters,
                           Settings settings)
    : blocks_(std::move(blocks)),
      settings_(settings),
      tiles_(RoundUp(settings.rows, kTileRows) / kTileRows),
      parameters_(parameters.size(), settings.precision),
      levels_(blocks_.size() + 1) {
  SetParameters(parameters);
  size_t widest = 0;
  for (size_t i = 0; i < depth(); ++i) {
    const MapShape& map = blocks_[i].map;
    offsets_.push_back(CountParameters(std::span(blocks_).first(i)));
    widest = std::max(widest, map.places() * std::max(map.inputs(), map.outputs()));
  }
  // Rows past the batch's end fill its last tile. They stay zero, in values and in gradients.
  for (size_t i = 0; i <= depth(); ++i) {
    const size_t size = tiles_ * kTileRows * Width(i);
    levels_[i].values.resize(size);
    levels_[i].by_values.resize(settings.trains ? size : 0);
    levels_[i].sums.resize(i > 0 ? size : 0);
  }
  const size_t shards = std::min(tiles_, kMostShards);
  while (workers_.size() < std::min<size_t>(shards, settings.threads)) {
    Worker& worker = workers_.emplace_back(Worker{{widest, settings.precision}, {}});
    for (size_t i = 0; i < depth(); ++i) {
      worker.maps.emplace_back(blocks_[i].map, parameters_.operand.view().At(offsets_[i]),
                               settings.trains);
    }
  }
  if (!settings.trains) return;
  const Floats zeros(parameters_.values.size());
  shards_.assign(shards, zeros);
  moments_ = {zeros, zeros};
}

void BatchNetwork::SetParameters(std::span<const float> parameters) {
  std::copy(parameters.begin(), parameters.end(), parameters_.values.begin());
  CopyToOperand(parameters_.values.data(), parameters_.values.size(), parameters_.operand.view());
}

std::vector<float> BatchNetwork::Parameters() const {
  return {parameters_.values.data(), parameters_.values.data() + CountParameters(blocks_)};
}

std::vector<float> BatchNetwork::Gradient() const {
  std::vector<float> gradient(CountParameters(blocks_));
  for (const Floats& shard : shards_) {
    for (size_t i = 0; i < gradient.size(); ++i) gradient[i] += shard[i];
  }
  return gradient;
}

size_t BatchNetwork::Width(size_t level) const {
  return level == 0 ? blocks_[0].map.in.size() : blocks_[level - 1].map.out.size();
}

float* BatchNetwork::Values(size_t level, size_t row) {
  return &levels_[level].values[row * Width(level)];
}

float* BatchNetwork::ByValues(size_t level, size_t row) {
  return &levels_[level].by_values[row * Width(level)];
}

Pixels BatchNetwork::PixelsOf(size_t block, size_t rows) const {
  return {rows * blocks_[block].map.out.pixels(), blocks_[block].map.out.channels};
}

float* BatchNetwork::PartOf(Floats& all, size_t block, Block::Part part) const {
  return &all[offsets_[block] + blocks_[block].PartOffset(part)];
}

template <typename Task>
void BatchNetwork::ForEachTile(const Task& task) {
#pragma omp parallel for num_threads(workers_.size()) schedule(static)
  for (size_t shard = 0; shard < std::min(tiles_, kMostShards); ++shard) {
    for (size_t tile = shard; tile < tiles_; tile += kMostShards) {
      const size_t first = tile * kTileRows;
      task(Tile{tile, first, std::min(kTileRows, settings_.rows - first),
                workers_[omp_get_thread_num()]});
    }
  }
}

template <typename Prepare>
BatchNetwork::ChannelSums BatchNetwork::SumTiles(size_t block, const Floats& a,
                                                 const Prepare& prepare) {
  const size_t channels = blocks_[block].map.out.channels;
  std::vector<float> partial(2 * tiles_ * channels);
  ForEachTile([&](const Tile& tile) {
    prepare(tile);
    const size_t first = tile.first_row * Width(block + 1);
    float* sums = &partial[2 * tile.index * channels];
    SumByChannel(PixelsOf(block, tile.rows), &a[first], &levels_[block + 1].sums[first], sums,
                 sums + channels);
  });
  ChannelSums total{std::vector<double>(channels), std::vector<double>(channels)};
  for (size_t tile = 0; tile < tiles_; ++tile) {
    for (size_t c = 0; c < channels; ++c) {
      total.plain[c] += partial[2 * tile * channels + c];
      total.products[c] += partial[(2 * tile + 1) * channels + c];
    }
  }
  return total;
}

void BatchNetwork::TakeMoments(size_t block, const ChannelSums& sums) {
  Level& level = levels_[block + 1];
  const auto count = static_cast<double>(PixelsOf(block, settings_.rows).count);
  float* running_mean = PartOf(parameters_.values, block, Block::kRunningMean);
  float* running_variance = PartOf(parameters_.values, block, Block::kRunningVariance);
  for (size_t c = 0; c < sums.plain.size(); ++c) {
    double mean = running_mean[c];
    double variance = running_variance[c];
    if (settings_.trains) {
      mean = sums.plain[c] / count;
      variance = sums.products[c] / count - mean * mean;
      running_mean[c] = std::lerp(running_mean[c], static_cast<float>(mean), kMomentum);
      running_variance[c] = std::lerp(running_variance[c], static_cast<float>(variance), kMomentum);
    }
    level.mean[c] = static_cast<float>(mean);
    level.sharpness[c] =
        static_cast<float>(1 / std::sqrt(std::max(variance, 0.0) + kVarianceFloor));
  }
}

void BatchNetwork::Drop(size_t block, const Tile& tile, Floats& values) const {
  if (!blocks_[block].drops || !settings_.trains) return;
  const size_t width = Width(block + 1);
  for (size_t row = tile.first_row; row < tile.first_row + tile.rows; ++row) {
    uint32_t bits = 0;
    for (size_t i = 0; i < width; ++i, bits >>= 1) {
      if (i % 32 == 0) bits = dropout_.Word(row * depth() + block, i / 32);
      values[row * width + i] *= static_cast<float>(2 * (bits & 1));
    }
  }
}

void BatchNetwork::ForwardBlock(size_t block) {
  const Block& shape = blocks_[block];
  const size_t channels = shape.map.out.channels;
  const size_t width = Width(block + 1);
  Level& level = levels_[block + 1];
  const ChannelSums sums = SumTiles(block, level.sums, [&](const Tile& tile) {
    tile.worker.maps[block].Forward(Values(block, tile.first_row),
                                    &level.sums[tile.first_row * width], tile.worker.scratch);
  });
  std::vector<float> gain(channels, 1);
  const float* shift = PartOf(parameters_.values, block, Block::kShift);
  std::vector<float> offset(shift, shift + channels);
  if (shape.normalises) {
    level.mean.resize(channels);
    level.sharpness.resize(channels);
    TakeMoments(block, sums);
    for (size_t c = 0; c < channels; ++c) {
      gain[c] = PartOf(parameters_.values, block, Block::kScale)[c] * level.sharpness[c];
      offset[c] -= gain[c] * level.mean[c];
    }
  }
  ForEachTile([&](const Tile& tile) {
    ScaleAndLeak(PixelsOf(block, tile.rows), &level.sums[tile.first_row * width], gain.data(),
                 offset.data(), shape.leak, Values(block + 1, tile.first_row));
    Drop(block, tile, level.values);
  });
}

// Ioffe and Szegedy (2015), section 3.
void BatchNetwork::BackwardBlock(size_t block, Weights weights, bool to_input) {
  const Block& shape = blocks_[block];
  const size_t channels = shape.map.out.channels;
  const size_t width = Width(block + 1);
  Level& level = levels_[block + 1];
  const ChannelSums sums = SumTiles(block, level.by_values, [&](const Tile& tile) {
    Drop(block, tile, level.by_values);
    LeakBack(tile.rows * width, Values(block + 1, tile.first_row), shape.leak,
             ByValues(block + 1, tile.first_row));
  });
  const auto record = [&](Block::Part part, size_t c, double gradient) {
    if (weights == Weights::kIgnore) return;
    float& total = PartOf(shards_[0], block, part)[c];
    total = (weights == Weights::kAdd ? total : 0) + static_cast<float>(gradient);
  };
  const auto count = static_cast<double>(PixelsOf(block, settings_.rows).count);
  std::vector<float> gain(channels), slope(channels), offset(channels);
  for (size_t c = 0; c < channels; ++c) {
    record(Block::kShift, c, sums.plain[c]);
    if (!shape.normalises) continue;
    const double by_scale = (sums.products[c] - level.mean[c] * sums.plain[c]) * level.sharpness[c];
    record(Block::kScale, c, by_scale);
    gain[c] = PartOf(parameters_.values, block, Block::kScale)[c] * level.sharpness[c];
    slope[c] = static_cast<float>(-gain[c] * level.sharpness[c] * by_scale / count);
    offset[c] = static_cast<float>(-gain[c] * sums.plain[c] / count - slope[c] * level.mean[c]);
  }
  ForEachTile([&](const Tile& tile) {
    float* by_sums = ByValues(block + 1, tile.first_row);
    if (shape.normalises) {
      MixByChannel(PixelsOf(block, tile.rows), &level.sums[tile.first_row * width], gain.data(),
                   slope.data(), offset.data(), by_sums);
    }
    float* shard = &shards_[tile.index % kMostShards][offsets_[block]];
    tile.worker.maps[block].Backward(Values(block, tile.first_row), by_sums,
                                     {weights == Weights::kIgnore ? nullptr : shard,
                                      weights == Weights::kAdd || tile.index >= kMostShards},
                                     to_input ? ByValues(block, tile.first_row) : nullptr,
                                     tile.worker.scratch);
  });
}

void BatchNetwork::Forward(const RandomStream& dropout) {
  dropout_ = dropout;
  for (size_t block = 0; block < depth(); ++block) ForwardBlock(block);
}

void BatchNetwork::Backward(Weights weights, bool to_input, std::span<const float> by_features) {
  for (size_t block = depth(); block-- > 0;) {
    BackwardBlock(block, weights, block > 0 || to_input);
    if (block + 1 < depth()) continue;
    for (size_t i = 0; i < by_features.size(); ++i) levels_[block].by_values[i] += by_features[i];
  }
}

void BatchNetwork::Update(AdamWStep step) {
  constexpr size_t kChunk = 4096;
  step.count = ++updates_;
  const size_t count = parameters_.values.size();
#pragma omp parallel for num_threads(workers_.size()) schedule(static)
  for (size_t begin = 0; begin < count; begin += kChunk)
    ApplyAdamW(step, shards_, begin, std::min(begin + kChunk, count), moments_, parameters_);
}

}  // namespace churnlab::nn
