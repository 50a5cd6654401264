#include "models/synth/generator.h"

#include <bit>

#include "base/fail.h"
#include "base/random/stream.h"
#include "base/registry.h"
#include "models/synth/column_values.h"
#include "models/synth/engines.h"
#include "models/synth/generators.h"
#include "models/synth/private_generator.h"

namespace churnlab {
namespace {

struct GeneratorKind {
  std::string_view name;
  GeneratorFit* fit;
  GeneratorLoad* load;
  GeneratorSteps* planned_steps;
};

#define CHURNLAB_KIND(...) GeneratorKind{__VA_ARGS__},
constexpr std::array kKinds = {CHURNLAB_GENERATORS(CHURNLAB_KIND)};

uint64_t DigestOf(const Table& table, std::span<const size_t> rows) {
  uint64_t digest = 0;
  for (const Column* column : GeneratedColumns(table)) {
    for (const double value : ValuesOf(*column, rows))
      digest = Scramble(digest + std::bit_cast<uint64_t>(std::isnan(value) ? kBlank : value));
  }
  return digest;
}

}  // namespace

bool IsGenerated(const ColumnSpec& spec) {
  return spec.type != ColumnType::kText &&
         (spec.role == Role::kFeature || spec.role == Role::kTarget ||
          spec.role == Role::kConstant || spec.role == Role::kTime);
}

std::vector<const Column*> GeneratedColumns(const Table& table) {
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (IsGenerated(column.spec)) columns.push_back(&column);
  }
  return columns;
}

std::vector<ColumnSpec> GeneratedSpecs(const Schema& schema) {
  std::vector<ColumnSpec> specs = schema.columns;
  std::erase_if(specs, std::not_fn(IsGenerated));
  return specs;
}

bool AreUsableLayers(const std::vector<int>& layers) {
  return layers.size() <= kMostLayers &&
         std::ranges::all_of(layers, [](int width) { return width >= 1 && width <= kWidestLayer; });
}

void RequireConvergence(const std::vector<float>& weights) {
  if (!AllFinite(weights)) throw std::runtime_error("the generator's training diverged");
}

int NoSteps(const GeneratorOptions& /*options*/, size_t /*rows*/) { return 0; }

Table Generator::Sample(RowRange rows, const SampleOptions& options, const Context& context) const {
  return Draw(rows, context.seed() ^ salt_, options, context);
}

void Generator::Save(ModelWriter out) const {
  out.Put("salt", salt_);
  SaveFields(out);
}

GeneratorSummary Generator::summary() const {
  GeneratorSummary described = Describe();
  described.generator = name_;
  return described;
}

std::vector<std::string> GeneratorNames() { return NamesOf(kKinds); }

int PlannedSteps(const GeneratorOptions& options, size_t rows) {
  return Choose(kKinds, "generator", options.generator).planned_steps(options, rows);
}

std::vector<std::pair<ColumnSpec, ModelReader>> SavedColumns(const ModelReader& in,
                                                             const Schema& schema) {
  const std::vector<ModelReader> saved = in.List("columns");
  std::vector<std::pair<ColumnSpec, ModelReader>> columns;
  size_t labels = 0;
  for (const ColumnSpec& spec : schema.columns) {
    if (!IsGenerated(spec)) continue;
    in.Require(columns.size() < saved.size(), "columns");
    columns.emplace_back(spec, saved[columns.size()]);
    labels += spec.role == Role::kTarget ? 1 : 0;
  }
  in.Require(columns.size() == saved.size() && !saved.empty() && labels <= 1, "columns");
  return columns;
}

void CheckGeneratorOptions(const GeneratorOptions& options) {
  Choose(kKinds, "generator", options.generator);
  ChooseDevice(options.device);
  if (options.steps < 0) Fail("[[steps]] must be at least 1.");
  if (options.batch < 0 || options.batch > kLargestBatch)
    Fail("[[batch]] must be from 1 to {}.", Grouped(kLargestBatch));
  if (!AreUsableLayers(options.layers)) {
    Fail("[[layers]] takes at most {} widths, each from 1 to {}.", kMostLayers,
         Grouped(kWidestLayer));
  }
  if (options.generator != "diffusion" && !(options.rules.empty() && options.no_rules.empty()))
    Fail("[[rule]] and [[no-rule]] are for diffusion. {} keeps no rules.", options.generator);
  PlannedSteps(options, /*rows=*/1);
}

std::unique_ptr<Generator> FitGenerator(const GeneratorTask& task) {
  CheckGeneratorOptions(task.options);
  std::unique_ptr<Generator> generator = FindNamed(kKinds, task.options.generator)->fit(task);
  generator->name_ = task.options.generator;
  generator->salt_ = DigestOf(task.dataset.table, task.rows);
  return generator;
}

std::unique_ptr<Generator> LoadGenerator(const std::string& name, const ModelReader& in,
                                         const Schema& schema) {
  if (name == kPrivateGenerator) return LoadPrivateGenerator(in, schema);
  if (FindNamed(kKinds, name) == nullptr) in.FailUnknown("generator", name);
  std::unique_ptr<Generator> generator = FindNamed(kKinds, name)->load(in, schema);
  generator->name_ = name;
  generator->salt_ = in.Get<uint64_t>("salt");
  return generator;
}

}  // namespace churnlab
