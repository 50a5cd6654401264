// Tells a log from a table that says who left.

#include "analysis/screening/target.h"
#include "base/fail.h"
#include "base/subtask.h"
#include "base/text.h"
#include "data/events/feature_list.h"
#include "data/events/layout.h"
#include "data/table/column_name.h"
#include "jobs/logs.h"

namespace churnlab {
namespace {

// A column such as "cancelled" is about the order, where customers have many.
bool SaysWhoLeft(const Table& table, const SourceLayout& layout) {
  std::vector<DistinctValues> values;
  for (const Column& column : table.columns) values.push_back(FindDistinct(column));
  const TargetGuess guess = GuessTarget(table, values, std::nullopt);
  const bool of_orders = layout.shape == SourceLayout::Shape::kLog &&
                         table.rows() >= 3 * FindDistinct(table.Get(layout.id)).size() &&
                         guess.index && !NamesChurn(table.columns[*guess.index].spec.name);
  return (guess.index || guess.has_rivals) && !of_orders;
}

// As a log does in which nobody has come back yet.
bool DatesOnlyEvents(const Table& table) {
  size_t dates = 0;
  for (const Column& column : table.columns) {
    const ColumnName name(column.spec.name);
    if (name.Mentions(Term::kStart) || name.Mentions(Term::kTenure)) return false;
    dates += column.spec.type == ColumnType::kDate ? 1 : 0;
  }
  return dates == 1;
}

}  // namespace

bool IsLog(const LogSource& source, const RoleOptions& roles, Context& context) {
  // Stops the reading.
  struct Verdict {
    bool is_log;
  };
  if (!roles.target.empty()) return false;
  const LayoutHints hints{.part = PartOf(source),
                          .id = roles.id,
                          .time = roles.time,
                          .has_exits = [](const Table& /*table*/) { return false; }};
  const auto judge = [&](const Table& rows, bool whole) -> std::optional<SourceLayout> {
    std::optional<SourceLayout> layout;
    try {
      layout = GuessLayout(rows, whole, hints);
    } catch (const InputError&) {
      throw Verdict{!SaysWhoLeft(rows, {SourceLayout::Shape::kTable})};
    }
    if (layout)
      throw Verdict{(!layout->time.empty() || DatesOnlyEvents(rows)) &&
                    !SaysWhoLeft(rows, *layout)};
    if (SaysWhoLeft(rows, {SourceLayout::Shape::kTable}) &&
        std::ranges::any_of(ColumnNames(rows), NamesChurn))
      throw Verdict{false};
    return layout;
  };
  Subtask silent(context, context.threads(), [](double /*fraction*/) {});
  try {
    ReadOne(source, judge, std::nullopt, silent.context());
  } catch (const Verdict& verdict) {
    return verdict.is_log;
  }
  return true;
}

void RefuseLog(const Table& table, const RoleOptions& roles, Context& context) {
  const auto names_churn = [](const Column& column) {
    return ColumnName(column.spec.name).Mentions(Term::kChurn);
  };
  if (!roles.target.empty() || std::ranges::any_of(table.columns, names_churn)) return;
  Subtask silent(context, context.threads(), [](double /*fraction*/) {});
  std::optional<History> history;
  try {
    // Its only use is a better message, so whatever goes wrong is left to screening.
    const LayoutHints hints{.id = roles.id, .time = roles.time};
    std::optional<SourceLayout> layout = GuessLayout(table, /*whole=*/true, hints);
    if (!layout || layout->time.empty()) return;
    // A city repeats too. In a file with no header, the names are the first row's values.
    const ColumnName id(layout->id);
    if (roles.id.empty() && !id.Mentions(Term::kCustomer) && !id.NamesCustomerKey() &&
        !HasDigit(layout->id))
      return;
    const auto rows = [&](const ReadJob& job) { ReadFromMemory(table, job.handler); };
    std::vector<Source> sources;
    sources.push_back(ReadSource(
        rows, table.name, {}, [&](auto&, bool) { return layout; }, std::nullopt, silent.context()));
    CompleteLayouts(sources);
    history = JoinSources(std::move(sources), 0, silent.context());
  } catch (const InputError&) {
    return;
  }
  const Source& source = history->sources.front();
  if (SaysWhoLeft(table, source.layout)) return;
  Fail(
      "{} is a log, with many rows for a customer. {} Or, if a column says who left, pass it to "
      "[[target]]: there are {}.",
      table.name, SuggestHorizon(*history, source.layout.noun), QuoteList(ColumnNames(table), 60));
}

}  // namespace churnlab
