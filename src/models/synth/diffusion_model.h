#pragma once

#include "models/synth/engines.h"
#include "models/synth/referee.h"

namespace churnlab {

// A trained network, with all that turns its output into rows.
class DiffusionModel {
 public:
  struct Drawn {
    RowCodec::Decoded row;
    // Whether it is sound, and the referee keeps it.
    bool kept;
  };

  // Draws from the model. Not for use by two threads at once.
  class Sampler {
   public:
    Sampler(const DiffusionModel& model, const SampleOptions& options, int threads,
            const Context& context);

    // A row depends on its wish, the seed and its number. The first has the number `first`.
    [[nodiscard]] std::vector<Drawn> Draw(std::span<const RowWish> wishes, uint64_t first,
                                          uint64_t seed) const;

   private:
    const DiffusionModel& model_;
    // Null for a table with nothing to learn.
    std::shared_ptr<diffusion::Engine> engine_;
    int steps_;
    const Context& context_;
  };

  static std::unique_ptr<DiffusionModel> Fit(diffusion::Recipe recipe, const GeneratorTask& task);
  static std::unique_ptr<DiffusionModel> Load(diffusion::Recipe recipe, const ModelReader& in,
                                              const Schema& schema, size_t given);
  DiffusionModel(RowCodec codec, diffusion::Recipe recipe, std::vector<int> layers);
  void Save(ModelWriter out) const;

  [[nodiscard]] const RowCodec& codec() const { return codec_; }
  [[nodiscard]] const diffusion::Network& network() const { return network_; }
  [[nodiscard]] const std::vector<float>& weights() const { return weights_; }
  [[nodiscard]] bool paper() const { return network_.spec.recipe == diffusion::Recipe::kTabDdpm; }
  // Less the name of the generator.
  [[nodiscard]] GeneratorSummary summary() const {
    return {.steps = steps_, .parameters = weights_.size(), .relations = codec_.described()};
  }

 private:
  // A table of constants, or of a label alone, needs no network.
  [[nodiscard]] bool has_network() const {
    return network_.spec.numbers > 0 ||
           network_.spec.levels.size() > network_.spec.given + network_.spec.hints;
  }
  // Learns from a trial of the trained network which of its rows to keep.
  void Review(const CellGrid& cells, Context& context);
  // Takes the fewest sampling steps whose rows are like those of many. `trial` draws so many rows
  // with a seed, by the present steps.
  void ShortenSampling(const std::function<CellGrid(size_t, uint64_t)>& trial, uint64_t seed);

  RowCodec codec_;
  diffusion::Network network_;
  std::vector<float> weights_;
  std::optional<Referee> referee_;
  size_t steps_ = 0;
  // Of sampling. They are saved, so that a later default changes no model's rows.
  int usual_steps_;
  double crowding_ = 1;
  // Where it was trained, if in this process.
  Device device_ = Device::kCpu;
  mutable EnginePool engines_;
};

// A row for each wish, drawn again a few times until it is kept. Row i depends only on the seed,
// `first` and the wishes up to its own.
std::vector<RowCodec::Decoded> DrawEach(const DiffusionModel::Sampler& sampler,
                                        std::span<const RowWish> wishes, uint64_t first,
                                        uint64_t seed);

}  // namespace churnlab
