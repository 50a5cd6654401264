#pragma once

#include <span>
#include <vector>

#include "base/random/stream.h"
#include "math/nn/adamw.h"
#include "math/nn/linear_map.h"

namespace churnlab::nn {

// A linear map; then batch normalisation or a bias, by channel; a leaky ReLU; and dropout.
struct Block {
  MapShape map;
  bool normalises = false;
  // The slope below zero: 1 for no activation.
  float leak = 1;
  // Whether training drops half of the outputs.
  bool drops = false;
  // The standard deviation of the first weights.
  float spread = 0.02F;

  // After the map's weights come these, one value a channel each. Without normalisation there is
  // only the shift.
  enum Part { kShift, kScale, kRunningMean, kRunningVariance };
  [[nodiscard]] size_t PartOffset(Part part) const {
    return map.weights() + part * map.out.channels;
  }
  [[nodiscard]] size_t parameters() const {
    return map.weights() + (normalises ? 4 : 1) * map.out.channels;
  }
};

size_t CountParameters(std::span<const Block> blocks);
std::vector<float> InitialParameters(std::span<const Block> blocks, const RandomStream& stream);

// A chain of blocks over a whole batch, which normalisation needs to see at once. Tiles of rows are
// summed in a fixed order, so the thread count changes no bit.
class BatchNetwork {
 public:
  // What Backward does with the gradient by the parameters.
  enum class Weights { kIgnore, kReplace, kAdd };

  struct Settings {
    size_t rows;
    int threads;
    // If false, it normalises by the running moments, drops nothing and cannot run Backward.
    bool trains;
    Precision precision = FastestPrecision();
  };

  BatchNetwork(std::vector<Block> blocks, std::span<const float> parameters, Settings settings);

  void SetParameters(std::span<const float> parameters);
  [[nodiscard]] std::vector<float> Parameters() const;
  [[nodiscard]] std::vector<float> Gradient() const;

  // Level 0 is the input, all zeros at first, and level i the output of block i - 1. Each is rows x
  // Width(level), row-major; ByValues is the gradient of the loss by Values.
  [[nodiscard]] size_t depth() const { return blocks_.size(); }
  [[nodiscard]] size_t Width(size_t level) const;
  [[nodiscard]] float* Values(size_t level, size_t row);
  [[nodiscard]] float* ByValues(size_t level, size_t row);

  void Forward(const RandomStream& dropout);
  // Starts from ByValues(depth()), which it overwrites, and reaches level 0 only if `to_input`.
  // `by_features`, if given, is added to the gradient at level depth() - 1.
  void Backward(Weights weights, bool to_input, std::span<const float> by_features = {});
  // `step.count` is set here.
  void Update(AdamWStep step);

 private:
  struct Level {
    Floats values, by_values;
    // The block's products, and by channel the mean and 1 / the deviation that normalised them.
    Floats sums;
    std::vector<float> mean, sharpness;
  };
  struct Worker {
    LinearMap::Scratch scratch;
    std::vector<LinearMap> maps;
  };
  // Some rows of one block's output.
  struct Tile {
    size_t index, first_row, rows;
    Worker& worker;
  };
  struct ChannelSums {
    std::vector<double> plain, products;
  };

  template <typename Task>
  void ForEachTile(const Task& task);
  // Calls `prepare` on each tile, and then sums `a` and `a` times the block's products.
  template <typename Prepare>
  ChannelSums SumTiles(size_t block, const Floats& a, const Prepare& prepare);
  [[nodiscard]] Pixels PixelsOf(size_t block, size_t rows) const;
  [[nodiscard]] float* PartOf(Floats& all, size_t block, Block::Part part) const;
  void TakeMoments(size_t block, const ChannelSums& sums);
  void Drop(size_t block, const Tile& tile, Floats& values) const;
  void ForwardBlock(size_t block);
  void BackwardBlock(size_t block, Weights weights, bool to_input);

  std::vector<Block> blocks_;
  Settings settings_;
  size_t tiles_;
  std::vector<size_t> offsets_;
  nn::Parameters parameters_;
  std::vector<Level> levels_;
  std::vector<Worker> workers_;
  std::vector<Floats> shards_;
  AdamWState moments_;
  int updates_ = 0;
  RandomStream dropout_{};
};

}  // namespace churnlab::nn
