#include "screening/dating.h"

#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "table/as_of.h"
#include "table/cell_format.h"
#include "table/column_name.h"

namespace churnlab {
namespace {

bool IsDateFeature(const Column& column) {
  return column.spec.type == ColumnType::kDate && column.spec.role == Role::kFeature;
}

bool HasPassed(const Column& column) {
  return IsDateFeature(column) && !ColumnName(column.spec.name).Mentions(Term::kFuture);
}

std::optional<double> LatestPeriod(const ScreenedTable& screened) {
  if (!screened.is_panel || !screened.time) return std::nullopt;
  std::optional<double> latest;
  for (size_t row = 0; row < screened.table.rows(); ++row)
    latest = std::max(latest, StartOfPeriod(screened.table.columns[*screened.time], row));
  return latest;
}

}  // namespace

bool AlignDates(ScreenedTable& screened, std::optional<double> as_of, Context& context) {
  Table& table = screened.table;
  if (std::ranges::none_of(table.columns, IsDateFeature)) return false;
  if (const std::optional<double> latest = LatestPeriod(screened); latest && screened.time) {
    for (size_t row = 0; row < table.rows(); ++row)
      screened.date_shifts.push_back(
          *latest - StartOfPeriod(table.columns[*screened.time], row).value_or(*latest));
    ShiftDates(table, screened.date_shifts);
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
    context.Warn(fmt::format("Read as missing {} after --as-of.", Counted(blanked, "date")));
  return blanked > 0;
}

void SetDating(ScreenedTable& screened, std::optional<double> as_of, Context& context) {
  const std::vector<Column>& columns = screened.table.columns;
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
  const std::optional<double> period = LatestPeriod(screened);
  dating.as_of = period.value_or(as_of.value_or(*latest_day));
  dating.lag = dating.as_of - *latest_day;
  screened.dating = std::move(dating);
  if (period || as_of) return;
  context.Note(fmt::format(
      "Dates are learnt as the time before {}, the latest in the table. --as-of overrules this.",
      FormatIsoDate(*latest_day)));
}

}  // namespace churnlab
