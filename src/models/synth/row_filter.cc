#include "models/synth/row_filter.h"

#include "base/fail.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/levels.h"
#include "models/synth/column_values.h"

namespace churnlab {
namespace {

double ValueFor(const ColumnSpec& spec, const std::string& text) {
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
       date ? "a date such as 2023-01-31" : "a number such as 1234.5", Quote(text));
}

}  // namespace

RowFilter::RowFilter(const std::vector<Given>& where, const Schema& schema) {
  std::vector<std::string> names;
  for (const ColumnSpec& spec : schema.columns) names.push_back(spec.name);
  for (const Given& given : where) {
    const size_t index = RequireName(names, given.column, "The model", "where");
    const ColumnSpec& spec = schema.columns[index];
    if (!IsGenerated(spec))
      Fail("[[where]] cannot set {}: identifiers, personal columns and free text are not learnt.",
           Quote(spec.name));
    const Condition condition{
        static_cast<size_t>(std::count_if(schema.columns.data(), &spec, IsGenerated)),
        ValueFor(spec, std::string(Trim(given.value)))};
    for (const Condition& earlier : conditions_) {
      if (earlier.column == condition.column && !SameValue(earlier.value, condition.value))
        Fail("[[where]] gives column {} two different values, and a row can have only one.",
             Quote(spec.name));
    }
    conditions_.push_back(condition);
    if (spec.role == Role::kTarget && spec.type == ColumnType::kCategory &&
        !std::isnan(condition.value))
      label_ = static_cast<int32_t>(condition.value);
  }
}

RowList RowFilter::Matches(const Table& generated) const {
  RowList rows = AllRows(generated.rows());
  for (const Condition& condition : conditions_) {
    const std::vector<double> values =
        ValuesOf(generated.columns[condition.column], AllRows(generated.rows()));
    std::erase_if(rows, [&](size_t row) { return !SameValue(values[row], condition.value); });
  }
  return rows;
}

}  // namespace churnlab
