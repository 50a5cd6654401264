#include "analysis/screening/stays/steps.h"
#include "analysis/screening/steps.h"
#include "base/fail.h"
#include "base/stage.h"
#include "base/subtask.h"
#include "data/dataset/as_of.h"

namespace churnlab {
namespace {

CustomerStays StaysIn(const Dataset& dataset, const Table& dates, const std::string& tenure,
                      const StayOptions& options, std::optional<double> as_of, Context& context) {
  const Clock clock = ChooseClock(dataset, dates, tenure, options, context);
  CustomerStays found = ReadStays(dataset, dates, clock, options,
                                  as_of ? std::optional(DayAt(*as_of)) : std::nullopt, context);
  FindDisguises(dataset.table, found, context);
  return found;
}

void SetAsideTelling(Screening& work, const CustomerStays& found, const Column* entries) {
  const Clock& clock = found.clock;
  for (const auto& [i, reason] : found.telling) {
    const ColumnSpec& spec = work.column(i).spec;
    if (IsOneOf(spec.name, {clock.tenure, clock.start, clock.end, clock.ending}) ||
        spec.type == ColumnType::kDate || entries == &work.column(i)) {
      if (spec.name != clock.tenure) work.Assign(i, Role::kTime, reason);
    } else if (work.IsOpen(i)) {
      work.SetAside(i, Role::kLeak, "is set aside as the length of the stay in disguise", reason);
    }
  }
}

}  // namespace

Table DateColumns(const Table& table) {
  Table dates{.name = table.name};
  for (const Column& column : table.columns) {
    if (column.spec.type == ColumnType::kDate) dates.columns.push_back(column);
  }
  return dates;
}

std::pair<Dataset, CustomerStays> ScreenStays(Table table, const RoleOptions& roles,
                                              const StayOptions& options, Context& context) {
  const Stage stage(context, "screen");
  const Table dates = DateColumns(table);
  Screening work = StartScreening(std::move(table), roles, TargetNeed::kRequired, context);
  const Dataset& dataset = work.dataset;
  const std::string tenure = FindTenure(dataset.table, options, /*plain_only=*/false);
  // Tenures that all differ are no identifier.
  if (!tenure.empty()) work.kept[dataset.table.Find(tenure).value_or(0)] = true;
  FindNames(work);
  TidyLevels(work);
  FindPanel(work);
  const bool is_period = !tenure.empty() && tenure == dataset.NameOf(dataset.as_of.periods);
  CustomerStays found =
      StaysIn(dataset, dates, is_period ? "" : tenure, options, work.as_of, context);
  const bool enters_on_date = ParseValue(options.entry, /*date=*/true).has_value();
  SetAsideTelling(work, found,
                  enters_on_date ? nullptr : FindEntries(dataset, dates, found.clock, options));
  FindLeaks(work);
  FindUnusable(work);
  FindCopies(work);
  // Until now it told copies from customers who are merely alike.
  if (!tenure.empty() && !is_period)
    work.Assign(dataset.table.Find(tenure).value_or(0), Role::kTime, "it measures the stay");
  return {FinishScreening(work), std::move(found)};
}

std::optional<CustomerStays> FindStays(const Dataset& dataset, const Table& dates,
                                       const StayOptions& options, const std::string& as_of,
                                       Context& context) {
  const bool asked = options != StayOptions();
  Subtask silent(context, context.threads(), [](double /*fraction*/) {});
  try {
    const std::string tenure = FindTenure(dataset.table, options, /*plain_only=*/true);
    CustomerStays found = StaysIn(dataset, dates, tenure, options, ParseAsOf(as_of),
                                  asked ? context : silent.context());
    if (!asked && found.clock.tenure.empty() && found.clock.start.empty()) return std::nullopt;
    for (const std::string& warning : silent.context().warnings())
      context.Note("For the curves: " + warning);
    return found;
  } catch (const InputError&) {
    if (asked) throw;
    return std::nullopt;
  }
}

}  // namespace churnlab
