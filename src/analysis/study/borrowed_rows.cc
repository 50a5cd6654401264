#include "analysis/study/borrowed_rows.h"

#include <algorithm>
#include <unordered_map>

#include "base/limits.h"

namespace churnlab {
namespace {

// A rare level has a made-up name, and becomes a blank.
Column CodedAs(const ColumnSpec& spec, Column drawn) {
  std::unordered_map<std::string_view, int32_t> known;
  for (int32_t code = 0; code < std::ssize(spec.levels); ++code) known[spec.levels[code]] = code;
  std::vector<int32_t> codes;
  for (const std::string& level : drawn.spec.levels)
    codes.push_back(known.try_emplace(level, kMissingCode).first->second);
  for (int32_t& code : drawn.codes) code = code == kMissingCode ? code : codes[code];
  drawn.spec = spec;
  return drawn;
}

}  // namespace

bool CanBorrowRows(const Dataset& dataset) {
  const Outcome& outcome = dataset.outcome;
  // Each class is then too common to be given a made-up name.
  const size_t churners = std::ranges::count(outcome.labels, 1);
  return std::min(churners, outcome.labels.size() - churners) >= kFewChurners &&
         !dataset.as_of.periods && !dataset.weights.column && !dataset.treatment &&
         outcome.level_labels.size() == 2 && outcome.labels == outcome.written_labels &&
         std::ranges::count(outcome.labels, kUnknownLabel) == 0;
}

RowDrawer BorrowRows(const Generator& generator, const Dataset& dataset) {
  return [&](RowRange range, const Context& context) {
    const ColumnSpec& target = dataset.table.columns[dataset.outcome.column.value()].spec;
    // Its label is the level's place among the generator's own, which a row shows.
    if (range.label) {
      const std::vector<std::string> levels =
          generator.Sample({0, 1}, {}, context).Get(target.name).spec.levels;
      const bool first_left = levels.front() == dataset.summary.positive;
      range.label = first_left ? *range.label : 1 - *range.label;
    }
    const Table drawn = generator.Sample(range, {}, context);
    Table rows;
    for (const Column& column : dataset.table.columns) {
      if (column.spec.role == Role::kFeature)
        rows.columns.push_back(CodedAs(column.spec, drawn.Get(column.spec.name)));
    }
    Labels labels;
    for (const int32_t code : CodedAs(target, drawn.Get(target.name)).codes)
      labels.push_back(dataset.outcome.level_labels.at(code));
    rows.columns.push_back(LabelColumn(dataset.table, labels));
    return rows;
  };
}

}  // namespace churnlab
