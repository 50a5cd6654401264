#include "math/diffusion/cpu/cpu_engine.h"

#include <omp.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "math/diffusion/cpu/folding.h"
#include "math/diffusion/cpu/kernels.h"
#include "math/diffusion/cpu/tile_denoiser.h"
#include "math/nn/adamw.h"

namespace churnlab::diffusion {
namespace cpu {
namespace {

// Tile i adds its gradient to shard i % kMostShards, and the shards are summed in order. That fixes
// the order of every addition whatever the thread count, and so bounds the threads that can train.
constexpr size_t kMostShards = 8;
constexpr size_t kUpdateChunk = 4096;

size_t TilesIn(size_t rows) { return nn::RoundUp(rows, kTileRows) / kTileRows; }
size_t ShardsIn(const Batch& batch) { return std::min(TilesIn(batch.size), kMostShards); }

struct Worker {
  Tile tile;
  TileDenoiser denoiser;
};

void LoadBatchTile(const TrainingRows& rows, const Batch& batch, size_t first, Tile& tile) {
  const size_t numbers = tile.spec.numbers;
  const size_t categories = tile.spec.levels.size();
  for (size_t slot = 0; slot < kTileTimes; ++slot) {
    tile.levels.Set(slot, TrainingLevel(tile.spec.recipe, BatchTime(batch, first + slot)));
  }
  std::fill(tile.labels.begin(), tile.labels.end(), 0.0F);
  for (size_t lane = 0; lane < kTileRows; ++lane) {
    const size_t row = BatchRow(batch, first + lane, rows.size());
    for (size_t n = 0; n < numbers; ++n) {
      tile.lower[n * kTileRows + lane] = rows.lower[row * numbers + n];
      tile.upper[n * kTileRows + lane] = rows.upper[row * numbers + n];
    }
    for (size_t c = 0; c < categories; ++c) {
      tile.codes[c * kTileRows + lane] = static_cast<float>(rows.codes[row * categories + c]);
    }
    tile.labels[rows.labels[row] * kTileRows + lane] = 1;
    tile.shares[lane] = first + lane < batch.size ? 1.0F / static_cast<float>(batch.size) : 0;
  }
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(Network network, int threads, nn::Precision precision)
      : network_(std::move(network)),
        threads_(threads),
        parameters_(network_.parameters(), precision) {
    if (Folding::Pays(network_)) folded_.emplace(network_, threads, precision);
  }

  void SetWeights(std::span<const float> weights) override {
    std::copy(weights.begin(), weights.end(), parameters_.values.begin());
    nn::CopyToOperand(parameters_.values.data(), parameters_.values.size(),
                      parameters_.operand.view());
    Refold();
  }

  [[nodiscard]] std::vector<float> Weights() const override {
    return {parameters_.values.data(), parameters_.values.data() + network_.parameters()};
  }

  double Loss(const TrainingRows& rows, const Batch& batch) override {
    return RunBatch(rows, batch, /*backward=*/false);
  }

  std::vector<float> Gradient(const TrainingRows& rows, const Batch& batch) override {
    RunBatch(rows, batch, /*backward=*/true);
    std::vector<float> gradient(network_.parameters());
    for (const nn::Floats& part : GradientParts(batch)) {
      for (size_t i = 0; i < gradient.size(); ++i) gradient[i] += part[i];
    }
    return gradient;
  }

  void Train(const TrainingRows& rows, const Batch& batch, const Update& update) override {
    RunBatch(rows, batch, /*backward=*/true);
    const size_t count = parameters_.values.size();
    moments_.mean.resize(count);
    moments_.square.resize(count);
    const nn::AdamWStep step{update.count, update.rate,    update.beta1,
                             update.beta2, update.epsilon, update.weight_decay};
    const std::span<const nn::Floats> shards = GradientParts(batch);
#pragma omp parallel for num_threads(Team(ShardsIn(batch))) schedule(static)
    for (size_t begin = 0; begin < count; begin += kUpdateChunk) {
      nn::ApplyAdamW(step, shards, begin, std::min(begin + kUpdateChunk, count), moments_,
                     parameters_);
    }
    Refold();
  }

  Samples Sample(const SampleRequest& request) override {
    const size_t rows = request.labels.size();
    Samples samples{std::vector<float>(rows * network_.spec.numbers),
                    std::vector<int32_t>(rows * network_.spec.levels.size())};
    if (rows == 0) return samples;
    // Tiles start at multiples of kTileRows, so a row meets the same instructions in any request.
    const uint64_t first_tile = request.first_row / kTileRows;
    const size_t tiles = TilesIn(request.first_row + rows) - first_tile;
    Hire(samplers_, Team(tiles), /*trains=*/false);
    const std::vector<NoiseLevel> levels =
        SamplingLevels(network_.spec.recipe, request.steps, request.crowding);
    const std::vector<float> times = EmbedEachTime(levels, samplers_.front());
#pragma omp parallel for num_threads(Team(tiles)) schedule(dynamic)
    for (size_t tile = 0; tile < tiles; ++tile) {
      SampleTile(request, levels, times, (first_tile + tile) * kTileRows,
                 samplers_[omp_get_thread_num()], samples);
    }
    return samples;
  }

 private:
  // What the tiles run in the network's place.
  struct Folded {
    Folded(const Network& network, int threads, nn::Precision precision)
        : folding(network, threads),
          parameters(folding.folded().parameters(), precision),
          plain_gradient(nn::RoundUp(network.parameters(), nn::kVectorFloats)) {}

    Folding folding;
    nn::Parameters parameters;
    nn::Floats plain_gradient;
  };

  [[nodiscard]] const Network& tile_network() const {
    return folded_ ? folded_->folding.folded() : network_;
  }
  nn::Parameters& tile_parameters() { return folded_ ? folded_->parameters : parameters_; }

  void Refold() {
    if (!folded_) return;
    nn::Floats& values = folded_->parameters.values;
    folded_->folding.Fold(parameters_.values.data(), values.data());
    nn::CopyToOperand(values.data(), values.size(), folded_->parameters.operand.view());
  }

  // After RunBatch, arrays that sum to the gradient by the network's own weights.
  std::span<const nn::Floats> GradientParts(const Batch& batch) {
    const std::span<nn::Floats> shards(shards_.data(), ShardsIn(batch));
    if (!folded_) return shards;
    nn::Floats& total = shards.front();
#pragma omp parallel for num_threads(Team(shards.size())) schedule(static)
    for (size_t begin = 0; begin < total.size(); begin += kUpdateChunk) {
      const size_t end = std::min(begin + kUpdateChunk, total.size());
      for (const nn::Floats& shard : shards.subspan(1)) {
        for (size_t i = begin; i < end; ++i) total[i] += shard[i];
      }
    }
    folded_->folding.Unfold(parameters_.values.data(), total.data(),
                            folded_->plain_gradient.data());
    return {&folded_->plain_gradient, 1};
  }

  [[nodiscard]] int Team(size_t tasks) const {
    return static_cast<int>(std::min<size_t>(threads_, tasks));
  }

  void Hire(std::vector<Worker>& workers, size_t count, bool trains) {
    while (workers.size() < count) {
      workers.push_back({Tile(network_), TileDenoiser(tile_network(), tile_parameters(), trains)});
    }
  }

  // Returns the loss and, if `backward`, leaves its gradient in the batch's shards.
  double RunBatch(const TrainingRows& rows, const Batch& batch, bool backward) {
    const size_t shards = ShardsIn(batch);
    Hire(trainers_, Team(shards), /*trains=*/true);
    while (backward && shards_.size() < shards)
      shards_.emplace_back(tile_parameters().values.size());
    std::array<double, kMostShards> losses{};
#pragma omp parallel for num_threads(Team(shards)) schedule(dynamic)
    for (size_t shard = 0; shard < shards; ++shard) {
      Worker& worker = trainers_[omp_get_thread_num()];
      for (size_t tile = shard; tile < TilesIn(batch.size); tile += shards) {
        LoadBatchTile(rows, batch, tile * kTileRows, worker.tile);
        AddNoise(TrainingNoise(batch), tile * kTileRows, worker.tile);
        worker.denoiser.EmbedTimes(worker.tile.levels);
        worker.denoiser.EmbedLabels(worker.tile);
        worker.denoiser.Forward(worker.tile);
        losses[shard] += TakeLoss(worker.tile);
        if (backward) worker.denoiser.Backward(worker.tile, {shards_[shard].data(), tile != shard});
      }
    }
    return std::accumulate(losses.begin(), losses.end(), 0.0);
  }

  // Levels x embedding width.
  std::vector<float> EmbedEachTime(const std::vector<NoiseLevel>& levels, Worker& worker) const {
    std::vector<float> times;
    for (size_t first = 0; first < levels.size(); first += kTileTimes) {
      const size_t count = std::min(kTileTimes, levels.size() - first);
      for (size_t slot = 0; slot < count; ++slot)
        worker.tile.levels.Set(slot, levels[first + slot]);
      const nn::Floats& embedded = worker.denoiser.EmbedTimes(worker.tile.levels);
      for (size_t slot = 0; slot < count; ++slot) {
        for (size_t i = slot; i < embedded.size(); i += kTileTimes) times.push_back(embedded[i]);
      }
    }
    return times;
  }

  void SampleTile(const SampleRequest& request, const std::vector<NoiseLevel>& levels,
                  const std::vector<float>& times, uint64_t first, Worker& worker,
                  Samples& samples) const {
    Tile& tile = worker.tile;
    const uint64_t begin = std::max(first, request.first_row);
    const uint64_t end = std::min(first + kTileRows, request.first_row + request.labels.size());
    std::fill(tile.labels.begin(), tile.labels.end(), 0.0F);
    std::fill(tile.codes.begin(), tile.codes.end(), kMasked);
    const size_t numbers = network_.spec.numbers;
    const size_t categories = network_.spec.levels.size();
    for (uint64_t row = begin; row < end; ++row) {
      const size_t index = row - request.first_row;
      tile.labels[request.labels[index] * kTileRows + row - first] = 1;
      for (size_t c = 0; c < categories && !request.given.empty(); ++c)
        tile.codes[c * kTileRows + row - first] =
            static_cast<float>(request.given[index * categories + c]);
    }
    worker.denoiser.EmbedLabels(tile);
    StartSampling(SamplingNoise(request, 0), first, tile);
    for (size_t step = 0; step < levels.size(); ++step) {
      if (request.stop && request.stop()) return;
      worker.denoiser.Forward(tile, &times[step * tile_network().time_out.outputs]);
      StepBack(SamplingNoise(request, step + 1), first, levels[step], tile);
    }
    for (uint64_t row = begin; row < end; ++row) {
      const size_t index = row - request.first_row;
      for (size_t n = 0; n < numbers; ++n) {
        samples.numbers[index * numbers + n] = tile.noisy[n * kTileRows + row - first];
      }
      for (size_t c = 0; c < categories; ++c) {
        samples.codes[index * categories + c] =
            static_cast<int32_t>(tile.codes[c * kTileRows + row - first]);
      }
    }
  }

  Network network_;
  int threads_;
  nn::Parameters parameters_;
  std::optional<Folded> folded_;
  nn::AdamWState moments_;
  std::vector<nn::Floats> shards_;
  std::vector<Worker> trainers_;
  std::vector<Worker> samplers_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Engine> MakeCpuEngine(const Network& network, int threads,
                                      nn::Precision precision) {
  return std::make_unique<cpu::CpuEngine>(network, threads, precision);
}

}  // namespace churnlab::diffusion
