#include "analysis/screening/dating.h"

#include <cmath>

#include "base/remedy.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/cell_format.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

bool IsDateFeature(const Column& column) {
  return column.spec.type == ColumnType::kDate && column.spec.role == Role::kFeature;
}

bool HasPassed(const Column& column) {
  return IsDateFeature(column) && !ColumnName(column.spec.name).Mentions(Term::kFuture);
}

std::optional<double> LatestPeriod(const Dataset& dataset) {
  if (!dataset.as_of.is_panel || !dataset.as_of.periods) return std::nullopt;
  std::optional<double> latest;
  for (size_t row = 0; row < dataset.table.rows(); ++row)
    latest = std::max(latest, StartOfPeriod(dataset.table.columns[*dataset.as_of.periods], row));
  return latest;
}

}  // namespace

bool AlignDates(Dataset& dataset, std::optional<double> as_of, Context& context) {
  Table& table = dataset.table;
  if (std::ranges::none_of(table.columns, IsDateFeature)) return false;
  if (const std::optional<double> latest = LatestPeriod(dataset); latest && dataset.as_of.periods) {
    for (size_t row = 0; row < table.rows(); ++row)
      dataset.as_of.shifts.push_back(
          *latest - StartOfPeriod(table.columns[*dataset.as_of.periods], row).value_or(*latest));
    ShiftDates(table, dataset.as_of.shifts);
    return true;
  }
  size_t blanked = 0;
  for (Column& column : table.columns) {
    if (!as_of || !HasPassed(column)) continue;
    for (double& date : column.numbers) {
      if (!(date >= *as_of + kSecondsPerDay)) continue;
      date = NAN;
      ++blanked;
    }
  }
  if (blanked > 0)
    context.Warn(Message("Read as missing {} after [[as-of]].", Counted(blanked, "date")));
  return blanked > 0;
}

void SetDating(Dataset& dataset, std::optional<double> as_of, Context& context) {
  const std::vector<Column>& columns = dataset.table.columns;
  // Dates that are yet to come move on with the export too, so they serve if there are no others.
  const auto serves = std::ranges::any_of(columns, HasPassed) ? HasPassed : IsDateFeature;
  Dating dating;
  LatestDay latest;
  for (const Column& column : columns) {
    if (!serves(column)) continue;
    dating.past_columns.push_back(column.spec.name);
    latest.Add(column);
  }
  const std::optional<double> latest_day = latest.Get();
  if (!latest_day) return;
  const std::optional<double> period = LatestPeriod(dataset);
  dating.as_of = period.value_or(as_of.value_or(*latest_day));
  dating.lag = dating.as_of - *latest_day;
  dataset.as_of.dating = std::move(dating);
  if (period || as_of) return;
  context.Note(Message(
      "Dates are learnt as the time before {}, the latest in the table. [[as-of]] overrules this.",
      FormatIsoDate(*latest_day)));
}

}  // namespace churnlab
