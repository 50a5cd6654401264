#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "base/subtask.h"
#include "base/text.h"
#include "churnlab/io.h"
#include "data/io/sums_filter.h"
#include "data/io/typing/column_reader.h"
#include "data/io/typing/usual_values.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

// Refuses a table that is too large without holding any of it.
class CellCounter final : public RowHandler {
 public:
  explicit CellCounter(const Context& context) : context_(context) {}

  void OnHeader(Header header) override { origin_ = std::move(header.origin); }
  void OnRow(std::span<const Cell> cells, size_t /*position*/) override {
    RequireTrainableSize(origin_, cells_ += cells.size());
  }
  void OnColumns(const ColumnBatch& batch) override {
    RequireTrainableSize(origin_, cells_ += batch.rows * batch.columns);
  }
  void OnProgress(double /*fraction*/) override { context_.ThrowIfCancelled(); }

 private:
  const Context& context_;
  Origin origin_;
  size_t cells_ = 0;
};

std::optional<ColumnSpec> Counterpart(const ReadOptions& options, const std::string& name,
                                      ColumnType type) {
  for (const ColumnSpec& spec : options.like) {
    if (spec.name != name || spec.type != type) continue;
    ColumnSpec found = spec;
    // No model relies on it, so a doubt is no reason to refuse.
    found.role = Role::kDropped;
    return found;
  }
  return std::nullopt;
}

void ReportReading(const ColumnReader& reader, const Column& column, Context& context) {
  for (const std::string& doubt : reader.doubts()) context.Warn(doubt);
  if (reader.losses().rows == 0) return;
  const std::string kind = fmt::format("a {}", Name(column.spec.type));
  const auto is_blank = [](double value) { return std::isnan(value); };
  if (std::ranges::all_of(column.numbers, is_blank)) {
    Fail("{}, column {}: expected {}, found {}. Check [[type]], [[decimal]] and [[date-order]].",
         reader.losses().first_place, Quote(column.spec.name), kind,
         Quote(reader.losses().examples.front()));
  }
  context.Warn(fmt::format("{} {} keeps them.", reader.losses().Describe(column.spec.name, kind),
                           Spell("type", column.spec.name + "=category")));
}

}  // namespace

Table ReadTable(const std::string& location, const ReadOptions& options, Context& context) {
  return ReadTable(ReadRows, location, options, context);
}

Table ReadTable(const RowReader& read, const std::string& location, const ReadOptions& options,
                Context& context) {
  const Stage stage(context, "read", "Reading");
  // Standard input cannot be read twice.
  bool may_count = location != "-";
  RawTable raw(context, [&](double fraction) {
    stage.Advance(fraction);
    const auto cells = static_cast<double>(raw.rows() * raw.names().size());
    if (cells <= std::max<double>(kBatchCells, fraction * kMaxTrainingCells / 2) ||
        !std::exchange(may_count, false))
      return;
    // At this rate it will come near the limit, or pass it.
    Subtask silent(context, context.threads(), [](double /*fraction*/) {});
    CellCounter counter(context);
    read({location, options, silent.context(), counter});
  });
  // ReadRows has filtered a file already, but a data frame may end with its totals too.
  SumsFilter rows(raw, options, context, /*only_last=*/true);
  read({location, options, context, rows});
  rows.Finish();
  raw.RequireRows();

  const size_t count = raw.names().size();
  std::vector<std::optional<ColumnType>> types(count);
  if (options.as_written) types.assign(count, ColumnType::kCategory);
  for (const auto& [name, type] : options.type)
    types[RequireName(raw.names(), name, raw.origin().name, "")] = type;
  std::vector<std::optional<ColumnReader>> readers(count);
  std::vector<FileEvidence> found(count);
  ParallelFor(context, count, [&](size_t i) {
    readers[i].emplace(raw, i, options.missing);
    if (!types[i]) types[i] = readers[i]->InferType();
    found[i] = readers[i]->Testify(*types[i]);
  });
  FileEvidence evidence;
  for (const FileEvidence& own : found) evidence.Merge(own);
  std::vector<Column> columns(count);
  ParallelFor(context, count, [&](size_t i) {
    const std::optional<ColumnSpec> like = Counterpart(options, raw.names()[i], *types[i]);
    columns[i] = readers[i]->Read(*types[i], options, evidence, like ? &*like : nullptr);
    columns[i].spec.usual = FindUsualValues(columns[i]);
    raw.column(i) = {};
  });

  Table table{.name = raw.origin().name, .missing = options.missing};
  for (size_t i = 0; i < count; ++i) {
    ReportReading(*readers[i], columns[i], context);
    // Margins of a sheet, and delimiters at the ends of lines.
    if (raw.was_unnamed(i) && (options.as_written || FindDistinct(columns[i]).size() == 0))
      continue;
    table.columns.push_back(std::move(columns[i]));
  }
  table.weight = raw.weight();
  return table;
}

Table ReadList(const std::string& location, const ReadOptions& options, Context& context) {
  return ReadList(ReadRows, location, options, context);
}

Table ReadList(const RowReader& read, const std::string& location, const ReadOptions& options,
               Context& context) {
  RawTable raw(context, [](double /*fraction*/) {});
  read({location, options, context, raw, /*is_list=*/true});
  Table list{.name = raw.origin().name};
  for (size_t i = 0; i < raw.names().size(); ++i) {
    Column column = ColumnReader(raw, i, {}).Read(ColumnType::kText, options, {});
    if (!raw.was_unnamed(i) || FindDistinct(column).size() > 0)
      list.columns.push_back(std::move(column));
  }
  return list;
}

}  // namespace churnlab
