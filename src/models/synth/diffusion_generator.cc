// Gaussian and multinomial diffusion, by our recipe and by the paper's.

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "math/diffusion/schedule.h"
#include "models/synth/column_values.h"
#include "models/synth/diffusion_training.h"
#include "models/synth/engines.h"
#include "models/synth/generators.h"
#include "models/synth/row_codec.h"

namespace churnlab {
namespace {

using diffusion::Recipe;

constexpr int kDefaultSamplingSteps = 32;
static_assert(kMostSamplingSteps == diffusion::kPaperTimeSteps);

// For the same work, a deep and narrow network fools a detector better than a shallow and wide one.
std::vector<int> DefaultLayers(Recipe recipe, const diffusion::NetworkSpec& shape, size_t rows) {
  if (recipe == Recipe::kTabDdpm) return {256, 256};
  constexpr size_t kDepth = 5;
  const int inputs =
      std::accumulate(shape.levels.begin(), shape.levels.end(), static_cast<int>(shape.numbers));
  const int for_rows = rows < 7000 ? 128 : rows < 20'000 ? 160 : 192;
  std::vector<int> layers(kDepth, std::clamp((inputs + 31) / 32 * 32, for_rows, 256));
  return layers;
}

diffusion::Network MakeNetwork(const RowCodec& codec, Recipe recipe, std::vector<int> layers) {
  diffusion::NetworkSpec spec = codec.Shape();
  spec.recipe = recipe;
  spec.layers = std::move(layers);
  return diffusion::Network(spec);
}

// Draws rows from a trained engine, and decodes them. Not for use by two threads at once.
struct RowSampler {
  std::vector<RowCodec::Decoded> Draw(RowRange rows) {
    const std::vector<int32_t> labels = codec.DrawLabels(rows, seed);
    diffusion::Samples samples;
    if (engine) {
      samples =
          engine->Sample({seed, rows.first, labels, steps, [&] { return context.Cancelled(); }});
    }
    context.ThrowIfCancelled();
    return codec.Decode(samples, labels, rows, seed);
  }

  // `rows` start a block. Those that break a relation give way, in order, to the block's spare
  // rows. Where a barely trained network has too few sound ones, mended rows stay.
  std::vector<RowCodec::Decoded> DrawSound(RowRange rows) {
    constexpr size_t kSpareRows = 128;
    constexpr uint64_t kMostRounds = 64;
    // Spares are numbered far beyond any table.
    constexpr int kRoundShift = 48;
    std::vector<RowCodec::Decoded> block = Draw(rows);
    const auto unsound = [](const RowCodec::Decoded& row) { return !row.sound; };
    auto gap = std::ranges::find_if(block, unsound);
    for (uint64_t round = 1; round <= kMostRounds && gap != block.end(); ++round) {
      std::vector<RowCodec::Decoded> spares =
          Draw({rows.first + (round << kRoundShift), kSpareRows, rows.label});
      if (std::ranges::all_of(spares, unsound)) break;
      for (RowCodec::Decoded& spare : spares) {
        if (!spare.sound || gap == block.end()) continue;
        *gap = std::move(spare);
        gap = std::find_if(gap, block.end(), unsound);
      }
    }
    return block;
  }

  const RowCodec& codec;
  // Null for a table with nothing to learn.
  std::shared_ptr<diffusion::Engine> engine;
  int steps;
  uint64_t seed;
  const Context& context;
};

struct DiffusionGenerator final : Generator {
  DiffusionGenerator(RowCodec row_codec, Recipe recipe, std::vector<int> layers)
      : codec(std::move(row_codec)), network(MakeNetwork(codec, recipe, std::move(layers))) {}

  // A table of constants, or of a label alone, needs no network.
  [[nodiscard]] bool has_network() const { return network.row_width() > 0; }
  [[nodiscard]] bool paper() const { return network.spec.recipe == Recipe::kTabDdpm; }

  [[nodiscard]] Table Draw(RowRange rows, uint64_t seed, const SampleOptions& options,
                           const Context& context) const override {
    const int sampling_steps = options.sampling_steps == 0 ? usual_steps : options.sampling_steps;
    // The paper's recipe redraws nothing, so its rows need no blocks.
    const uint64_t first_block = rows.first / kBlockRows;
    std::vector<std::vector<RowCodec::Decoded>> blocks(
        paper() ? 1 : (rows.first + rows.count + kBlockRows - 1) / kBlockRows - first_block);
    const EngineKind kind{ChooseDevice(options.device, device),
                          blocks.size() == 1 ? context.threads() : 1};
    const size_t at_once = kind.device == Device::kCuda ? 1 : blocks.size();
    ParallelFor(
        context, blocks.size(),
        [&](size_t i) {
          RowSampler sampler{codec, has_network() ? engines.Lend(kind, network, weights) : nullptr,
                             sampling_steps, seed, context};
          if (paper()) {
            blocks[i] = sampler.Draw(rows);
            return;
          }
          const uint64_t first = (first_block + i) * kBlockRows;
          blocks[i] = sampler.DrawSound(
              {first, std::min(kBlockRows, rows.first + rows.count - first), rows.label});
          if (i == 0)
            blocks[i].erase(blocks[i].begin(),
                            blocks[i].begin() + static_cast<ptrdiff_t>(rows.first - first));
        },
        at_once);
    Table table;
    for (const ColumnSpec& spec : codec.specs()) {
      const size_t c = table.columns.size();
      Column& column = table.columns.emplace_back(Column{spec});
      for (const auto& block : blocks) {
        for (const RowCodec::Decoded& row : block) AppendValue(row.values[c], column);
      }
    }
    return table;
  }

  [[nodiscard]] GeneratorSummary Describe() const override {
    return {.steps = steps, .parameters = weights.size(), .relations = codec.described()};
  }

  void SaveFields(ModelWriter out) const override {
    codec.Save(out);
    out.Put("layers", network.spec.layers);
    out.Put("steps", static_cast<int>(steps));
    out.Put("sampling_steps", usual_steps);
    out.PutArray("weights", weights);
  }

  RowCodec codec;
  diffusion::Network network;
  std::vector<float> weights;
  size_t steps = 0;
  // Of sampling. It is saved, so that a later default changes no model's rows.
  int usual_steps = paper() ? diffusion::kPaperTimeSteps : kDefaultSamplingSteps;
  // Where it was trained, if in this process.
  Device device = Device::kCpu;
  mutable EnginePool engines;
};

std::unique_ptr<Generator> Fit(Recipe recipe, const GeneratorTask& task) {
  diffusion::TrainingRows rows;
  RowCodec codec(CellsOf(task, recipe), recipe, task.context, rows);
  std::vector<int> layers = task.options.layers;
  if (layers.empty()) layers = DefaultLayers(recipe, codec.Shape(), rows.size());
  auto generator =
      std::make_unique<DiffusionGenerator>(std::move(codec), recipe, std::move(layers));
  if (!generator->has_network()) return generator;
  const diffusion::Network& network = generator->network;
  generator->device = ChooseDevice(task.options.device);
  const std::unique_ptr<diffusion::Engine> engine =
      MakeEngine({generator->device, task.context.threads()}, network,
                 network.InitialWeights(task.context.seed()));
  generator->steps = TrainDiffusion(*engine, network.spec, rows, task);
  generator->weights = engine->Weights();
  RequireConvergence(generator->weights);
  return generator;
}

std::unique_ptr<Generator> Load(Recipe recipe, const ModelReader& in, const Schema& schema) {
  const auto layers = in.Get<std::vector<int>>("layers");
  in.Require(!layers.empty() && AreUsableLayers(layers), "layers");
  auto generator = std::make_unique<DiffusionGenerator>(RowCodec(in, schema), recipe, layers);
  generator->steps = in.GetIndex("steps", std::numeric_limits<size_t>::max());
  generator->usual_steps = static_cast<int>(in.GetIndex("sampling_steps", kMostSamplingSteps + 1));
  in.Require(generator->usual_steps > 0, "sampling_steps");
  generator->weights = in.GetArray<float>("weights");
  in.Require(generator->weights.size() ==
                     (generator->has_network() ? generator->network.parameters() : 0) &&
                 AllFinite(generator->weights),
             "weights");
  return generator;
}

}  // namespace

std::unique_ptr<Generator> FitDiffusion(const GeneratorTask& task) {
  return Fit(Recipe::kDiffusion, task);
}

std::unique_ptr<Generator> FitTabDdpm(const GeneratorTask& task) {
  return Fit(Recipe::kTabDdpm, task);
}

std::unique_ptr<Generator> LoadDiffusion(const ModelReader& in, const Schema& schema) {
  return Load(Recipe::kDiffusion, in, schema);
}

std::unique_ptr<Generator> LoadTabDdpm(const ModelReader& in, const Schema& schema) {
  return Load(Recipe::kTabDdpm, in, schema);
}

}  // namespace churnlab
