#include "synth/diffusion_generator.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "base/fail.h"
#include "diffusion/cpu/cpu_engine.h"
#include "diffusion/schedule.h"
#include "synth/diffusion_training.h"
#include "synth/row_codec.h"

namespace churnlab {
namespace {

using diffusion::Recipe;

constexpr int kDefaultSamplingSteps = 32;

diffusion::Network MakeNetwork(const RowCodec& codec, Recipe recipe, std::vector<int> layers) {
  diffusion::NetworkSpec spec = codec.Shape();
  spec.recipe = recipe;
  spec.layers = std::move(layers);
  return diffusion::Network(spec);
}

struct DiffusionGenerator final : Generator {
  DiffusionGenerator(RowCodec row_codec, Recipe recipe, std::vector<int> layers)
      : codec(std::move(row_codec)), network(MakeNetwork(codec, recipe, std::move(layers))) {}

  // A table of constants, or of a label alone, needs no network.
  [[nodiscard]] bool has_network() const { return network.row_width() > 0; }
  [[nodiscard]] bool paper() const { return network.spec.recipe == Recipe::kTabDdpm; }

  [[nodiscard]] Table Sample(RowRange rows, const SampleOptions& options,
                             const Context& context) const override {
    const int default_steps = paper() ? diffusion::kPaperTimeSteps : kDefaultSamplingSteps;
    const int sampling_steps = options.sampling_steps == 0 ? default_steps : options.sampling_steps;
    if (sampling_steps < 1 || sampling_steps > diffusion::kPaperTimeSteps) {
      Fail("--sampling-steps must be from 1 to {}.", diffusion::kPaperTimeSteps);
    }
    const std::vector<int32_t> labels = codec.DrawLabels(rows, context.seed());
    diffusion::Samples samples;
    if (has_network()) {
      const std::unique_ptr<diffusion::Engine> engine =
          diffusion::MakeCpuEngine(network, context.threads());
      engine->SetWeights(weights);
      samples = engine->Sample({context.seed(), rows.first, labels, sampling_steps,
                                [&] { return context.Cancelled(); }});
      context.ThrowIfCancelled();
    }
    return codec.Decode(samples, labels, rows, context.seed());
  }

  [[nodiscard]] GeneratorSummary summary() const override {
    return {paper() ? "tabddpm" : "diffusion", steps, weights.size()};
  }

  void Save(ModelWriter out) const override {
    codec.Save(out);
    out.Put("layers", network.spec.layers);
    out.Put("steps", static_cast<int>(steps));
    out.PutArray("weights", weights);
  }

  RowCodec codec;
  diffusion::Network network;
  std::vector<float> weights;
  size_t steps = 0;
};

}  // namespace

bool AreUsableLayers(const std::vector<int>& layers) {
  return layers.size() <= kMostLayers && std::all_of(layers.begin(), layers.end(), [](int width) {
           return width >= 1 && width <= kWidestLayer;
         });
}

template <Recipe kRecipe>
std::unique_ptr<Generator> FitDiffusion(const GeneratorTask& task) {
  diffusion::TrainingRows rows;
  auto generator = std::make_unique<DiffusionGenerator>(
      RowCodec(task, kRecipe, rows), kRecipe,
      task.options.layers.empty() ? std::vector{256, 256} : task.options.layers);
  if (!generator->has_network()) return generator;
  const diffusion::Network& network = generator->network;
  const std::unique_ptr<diffusion::Engine> engine =
      diffusion::MakeCpuEngine(network, task.context.threads());
  engine->SetWeights(network.InitialWeights(task.context.seed()));
  generator->steps = TrainDiffusion(*engine, network.spec, rows, task);
  generator->weights = engine->Weights();
  if (!AllFinite(generator->weights)) throw std::runtime_error("the generator's training diverged");
  return generator;
}

template <Recipe kRecipe>
std::unique_ptr<Generator> LoadDiffusion(const ModelReader& in, const Schema& schema) {
  const auto layers = in.Get<std::vector<int>>("layers");
  in.Require(!layers.empty() && AreUsableLayers(layers), "layers");
  auto generator = std::make_unique<DiffusionGenerator>(RowCodec(in, schema), kRecipe, layers);
  generator->steps = in.GetIndex("steps", std::numeric_limits<size_t>::max());
  generator->weights = in.GetArray<float>("weights");
  in.Require(generator->weights.size() ==
                     (generator->has_network() ? generator->network.parameters() : 0) &&
                 AllFinite(generator->weights),
             "weights");
  return generator;
}

template std::unique_ptr<Generator> FitDiffusion<Recipe::kDiffusion>(const GeneratorTask&);
template std::unique_ptr<Generator> FitDiffusion<Recipe::kTabDdpm>(const GeneratorTask&);
template std::unique_ptr<Generator> LoadDiffusion<Recipe::kDiffusion>(const ModelReader&,
                                                                      const Schema&);
template std::unique_ptr<Generator> LoadDiffusion<Recipe::kTabDdpm>(const ModelReader&,
                                                                    const Schema&);

}  // namespace churnlab
