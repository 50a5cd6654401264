#include "synth/generator.h"

#include "base/fail.h"
#include "base/registry.h"
#include "synth/diffusion_generator.h"

namespace churnlab {
namespace {

using diffusion::Recipe;

struct Kind {
  std::string_view name;
  std::unique_ptr<Generator> (*fit)(const GeneratorTask&);
  std::unique_ptr<Generator> (*load)(const ModelReader&, const Schema&);
};

constexpr std::array kKinds = {
    Kind{"diffusion", FitDiffusion<Recipe::kDiffusion>, LoadDiffusion<Recipe::kDiffusion>},
    Kind{"tabddpm", FitDiffusion<Recipe::kTabDdpm>, LoadDiffusion<Recipe::kTabDdpm>},
};

}  // namespace

bool IsGenerated(const ColumnSpec& spec) {
  return spec.type != ColumnType::kText &&
         (spec.role == Role::kFeature || spec.role == Role::kTarget ||
          spec.role == Role::kConstant || spec.role == Role::kTime);
}

void CheckGeneratorOptions(const GeneratorOptions& options) {
  Choose(kKinds, "--generator", options.generator);
  RequireChoice("--device", options.device, {"auto", "cpu"});
  if (options.steps < 0) Fail("--steps must be at least 1.");
  if (options.batch < 0 || options.batch > kLargestBatch)
    Fail("--batch must be from 1 to {}.", Grouped(kLargestBatch));
  if (!AreUsableLayers(options.layers)) {
    Fail("--layers takes at most {} widths, each from 1 to {}.", kMostLayers,
         Grouped(kWidestLayer));
  }
}

std::unique_ptr<Generator> FitGenerator(const GeneratorTask& task) {
  CheckGeneratorOptions(task.options);
  return FindNamed(kKinds, task.options.generator)->fit(task);
}

std::unique_ptr<Generator> LoadGenerator(const std::string& name, const ModelReader& in,
                                         const Schema& schema) {
  in.Require(FindNamed(kKinds, name) != nullptr, "generator " + name);
  return FindNamed(kKinds, name)->load(in, schema);
}

}  // namespace churnlab
