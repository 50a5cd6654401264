#include "models/synth/conditions.h"

#include "base/fail.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/levels.h"
#include "models/synth/generator.h"

namespace churnlab {
namespace {

double ValueFor(const ColumnSpec& spec, std::string_view written) {
  const std::string text(Trim(written));
  if (text.empty()) return kBlank;
  if (spec.type == ColumnType::kCategory) {
    if (const std::optional<int32_t> code = LevelIndex(spec).Find(text)) return *code;
    Fail("Column {} has no level {} for [[where]].{} Choose from {}.", Quote(spec.name),
         Quote(text), DidYouMean(text, spec.levels), QuoteList(spec.levels));
  }
  const bool date = spec.type == ColumnType::kDate;
  if (const std::optional<double> value = ParseValue(text, date)) return *value;
  if (const auto value = date ? ParseWrittenDate(text, spec.date_pattern) : std::nullopt)
    return *value;
  Fail("For [[where]], column {} takes {}, not {}.", Quote(spec.name),
       date ? "a date such as 2023-01-31, or a range such as 2023-01-01..2023-03-31"
            : "a number such as 1234.5, or a range such as 30..39",
       Quote(text));
}

RowCondition ConditionFor(const ColumnSpec& spec, size_t column, std::string_view text) {
  const size_t dots = spec.type == ColumnType::kCategory ? std::string_view::npos : text.find("..");
  const bool range = dots != std::string_view::npos;
  RowCondition condition{column, ValueFor(spec, text.substr(0, dots)),
                         ValueFor(spec, range ? text.substr(dots + 2) : text)};
  // A day stands for all its times.
  if (spec.type == ColumnType::kDate && HasPart(spec.date_pattern, "%M") &&
      !HasPart(range ? text.substr(dots) : text, ':'))
    condition.high += kSecondsPerDay - 1;
  if (!range) return condition;
  if (std::isnan(condition.low)) condition.low = -HUGE_VAL;
  if (std::isnan(condition.high)) condition.high = HUGE_VAL;
  if (condition.low > condition.high)
    Fail("[[where]] gives column {} a range that ends before it starts.", Quote(spec.name));
  return condition;
}

}  // namespace

std::vector<RowCondition> ReadConditions(const std::vector<Given>& where, const Schema& schema) {
  std::vector<std::string> names;
  for (const ColumnSpec& spec : schema.columns) names.push_back(spec.name);
  std::vector<RowCondition> conditions;
  for (const Given& given : where) {
    const ColumnSpec& spec = schema.columns[RequireName(names, given.column, "The model", "where")];
    if (!IsGenerated(spec))
      Fail("[[where]] cannot set {}: identifiers, personal columns and free text are not learnt.",
           Quote(spec.name));
    const RowCondition condition =
        ConditionFor(spec, std::count_if(schema.columns.data(), &spec, IsGenerated), given.value);
    const auto earlier = std::ranges::find(conditions, condition.column, &RowCondition::column);
    if (earlier == conditions.end()) {
      conditions.push_back(condition);
    } else if (earlier->Admits(condition.low) || condition.Admits(earlier->low)) {
      *earlier = {condition.column, std::max(earlier->low, condition.low),
                  std::min(earlier->high, condition.high)};
    } else {
      Fail("[[where]] gives column {} two different values, and a row can have only one.",
           Quote(spec.name));
    }
  }
  return conditions;
}

RowList RowsMeeting(std::span<const RowCondition> conditions, const Table& generated) {
  RowList rows = AllRows(generated.rows());
  for (const RowCondition& condition : conditions) {
    const std::vector<double> values =
        ValuesOf(generated.columns[condition.column], AllRows(generated.rows()));
    std::erase_if(rows, [&](size_t row) { return !condition.Admits(values[row]); });
  }
  return rows;
}

}  // namespace churnlab
