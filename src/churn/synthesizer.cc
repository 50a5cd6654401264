#include "churn/synthesizer.h"

#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"
#include "base/output_file.h"
#include "base/stage.h"
#include "base/text.h"
#include "synth/level_codec.h"
#include "synth/stand_in.h"
#include "table/schema_store.h"

namespace churnlab {
namespace {

constexpr const char* kKind = "generator";

bool NeedsStandIn(const ColumnSpec& spec) {
  return spec.role == Role::kId || spec.role == Role::kPersonal;
}

void WarnOfPooling(const TableSummary& table, Context& context) {
  for (const ColumnSummary& column : table.columns) {
    if (column.role != Role::kFeature || column.type != ColumnType::kCategory ||
        column.distinct <= LevelCodec::kMostSlots)
      continue;
    context.Warn(fmt::format(
        "Column {} has {} levels. The generator learns the {} commonest, and pools the rest to "
        "draw them by frequency.",
        Quote(column.name), Grouped(column.distinct), LevelCodec::kMostSlots - 1));
  }
}

}  // namespace

struct Synthesizer::Parts {
  // The columns that are written.
  Schema schema;
  std::unique_ptr<Generator> generator;
  // For the columns that need one, in order.
  std::vector<StandIn> stand_ins;

  [[nodiscard]] Table Sample(RowRange rows, const SampleOptions& options,
                             const Context& context) const {
    Table generated = generator->Sample(rows, options, context);
    auto next_generated = generated.columns.begin();
    auto next_stand_in = stand_ins.begin();
    Table table{.name = "synthetic"};
    for (const ColumnSpec& spec : schema.columns) {
      if (IsGenerated(spec)) {
        table.columns.push_back(std::move(*next_generated++));
      } else if (NeedsStandIn(spec)) {
        table.columns.push_back((next_stand_in++)->Make(spec, rows));
      } else {
        table.columns.push_back({.spec = spec, .texts = std::vector<std::string>(rows.count)});
      }
    }
    return table;
  }
};

Synthesizer FitScreenedSynthesizer(const ScreenedTable& screened, const RowList& rows,
                                   const GeneratorOptions& options, Context& context) {
  auto parts = std::make_shared<Synthesizer::Parts>();
  for (const Column& column : screened.table.columns) {
    if (column.spec.role == Role::kLeak || column.spec.role == Role::kDropped) continue;
    parts->schema.columns.push_back(column.spec);
    if (NeedsStandIn(column.spec)) parts->stand_ins.emplace_back(column);
  }
  if (options.generator != "smote") WarnOfPooling(screened.summary, context);
  if (std::none_of(parts->schema.columns.begin(), parts->schema.columns.end(), IsGenerated)) {
    Fail("{} has no column left to generate. `inspect` shows why; --keep restores one.",
         screened.table.name);
  }
  parts->generator = FitGenerator({screened.table, rows, screened.groups, options, context});
  return Synthesizer(parts);
}

Synthesizer FitSynthesizer(Table table, const RoleOptions& roles, const GeneratorOptions& options,
                           Context& context) {
  CheckGeneratorOptions(options);
  const ScreenedTable screened = Screen(std::move(table), roles, TargetNeed::kOnlyIfNamed, context);
  for (const ColumnSummary& column : screened.summary.columns) {
    if (column.role != Role::kTarget || column.distinct <= kMostLabels || !screened.labels.empty())
      continue;
    Fail("The target {} has {} values, and a generator's label may have {}. Leave --target out.",
         Quote(column.name), Grouped(column.distinct), kMostLabels);
  }
  return FitScreenedSynthesizer(screened, AllRows(screened.table.rows()), options, context);
}

GeneratorSummary Synthesizer::summary() const { return parts_->generator->summary(); }

std::vector<std::string> Synthesizer::columns() const {
  std::vector<std::string> names;
  for (const ColumnSpec& spec : parts_->schema.columns) names.push_back(spec.name);
  return names;
}

void Synthesizer::Sample(const SampleOptions& options, TableSink& rows, Context& context) const {
  if (options.rows == 0) Fail("--rows must be at least 1.");
  const Stage stage(context, "sample", "Drawing synthetic rows");
  // Whole tiles, and several for each thread.
  constexpr size_t kUnitRows = 256;
  const size_t units = std::clamp<size_t>(
      kBatchCells / parts_->schema.columns.size() / kUnitRows / context.threads(), 1, 8);
  const size_t batch = kUnitRows * units * context.threads();
  for (size_t first = 0; first < options.rows; first += batch) {
    stage.Advance(static_cast<double>(first) / static_cast<double>(options.rows));
    rows.Write(parts_->Sample({first, std::min(batch, options.rows - first)}, options, context));
  }
}

std::string Synthesizer::Serialize() const {
  return ModelWriter::Pack(kKind, [&](ModelWriter out) {
    SaveSchema(parts_->schema, out.Child("schema"));
    out.Child("options").Put("generator", summary().generator);
    parts_->generator->Save(out.Child("generator"));
    for (const StandIn& stand_in : parts_->stand_ins) stand_in.Save(out.Append("stand_ins"));
  });
}

void Synthesizer::Save(const std::string& path) const { WriteFile(path, Serialize()); }

Synthesizer Synthesizer::Load(const std::string& path) {
  const ModelReader in = ModelReader::Open(path, kKind);
  auto parts = std::make_shared<Parts>();
  parts->schema = LoadSchema(in.Child("schema"));
  parts->generator = LoadGenerator(in.Child("options").Get<std::string>("generator"),
                                   in.Child("generator"), parts->schema);
  for (const ModelReader& stand_in : in.List("stand_ins")) parts->stand_ins.emplace_back(stand_in);
  const std::vector<ColumnSpec>& columns = parts->schema.columns;
  in.Require(
      std::ssize(parts->stand_ins) == std::count_if(columns.begin(), columns.end(), NeedsStandIn),
      "stand_ins");
  for (const ColumnSpec& spec : columns)
    in.Require(IsGenerated(spec) || spec.type == ColumnType::kText, "type");
  return Synthesizer(parts);
}

}  // namespace churnlab
