#include "analysis/screening/panel.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

// Fewer customers show no habit of labelling.
constexpr size_t kFewestCases = 5;

// Each customer's labelled rows, from the earliest.
std::vector<RowList> HistoriesOf(const DistinctValues& periods, const Groups& owners,
                                 const Labels& labels) {
  RowList rows = LabelledRows(labels);
  std::ranges::stable_sort(rows, [&](size_t a, size_t b) {
    return std::pair(owners[a], periods.codes[a]) < std::pair(owners[b], periods.codes[b]);
  });
  std::vector<RowList> histories;
  for (const size_t row : rows) {
    if (histories.empty() || owners[histories.back().front()] != owners[row])
      histories.emplace_back();
    histories.back().push_back(row);
  }
  return histories;
}

// Returns whether the target said "ever left".
bool MendEverLeft(const std::vector<RowList>& histories, const DistinctValues& periods,
                  Labels& labels, Context& context) {
  const auto left_in = [&](size_t row) { return labels[row] == 1; };
  size_t leavers = 0;
  size_t marked_throughout = 0;
  size_t there_to_the_end = 0;
  for (const RowList& history : histories) {
    if (history.size() < 2 || std::ranges::none_of(history, left_in)) continue;
    ++leavers;
    marked_throughout += std::ranges::all_of(history, left_in) ? 1 : 0;
    there_to_the_end += periods.codes[history.back()] + 1 == std::ssize(periods.counts) ? 1 : 0;
  }
  if (leavers < kFewestCases || 10 * marked_throughout < 9 * leavers) return false;
  // If leavers' rows do not stop, the label is about what came after the table.
  const bool rows_stop = 5 * there_to_the_end < 4 * leavers;
  for (const RowList& history : histories) {
    for (size_t i = 0; i + 1 < history.size(); ++i)
      labels[history[i]] = rows_stop ? 0 : kUnknownLabel;
  }
  context.Warn(fmt::format(
      "The target marks every row of a customer who ever left. {}",
      rows_stop ? "They are taken to have left in their last period, and to have stayed until then."
                : "Their rows do not stop, so only each customer's last row is learnt from."));
  return true;
}

void MendRowsAfterExit(const std::vector<RowList>& histories, Labels& labels, Context& context) {
  RowList repeats;
  size_t returns = 0;
  for (const RowList& history : histories) {
    for (size_t i = 1; i < history.size(); ++i) {
      if (labels[history[i - 1]] != 1) continue;
      if (labels[history[i]] == 1) repeats.push_back(history[i]);
      returns += labels[history[i]] == 0 ? 1 : 0;
    }
  }
  // Where most come straight back, each 1 is a lapse of its own.
  if (repeats.size() < kFewestCases || repeats.size() <= 2 * returns) return;
  for (const size_t row : repeats) labels[row] = kUnknownLabel;
  context.Warn(
      fmt::format("The target still marks customers after they left, in {}. Those rows are not "
                  "learnt from or tested on.",
                  Counted(repeats.size(), "row")));
}

// An export made before the last periods ended shows nobody leaving in them, or everybody.
void MendOpenPeriods(const Column& time, const DistinctValues& periods, Labels& labels,
                     Context& context) {
  std::vector<double> rows(periods.size());
  std::vector<double> left(periods.size());
  for (const size_t row : LabelledRows(labels)) {
    if (periods.codes[row] == kMissingCode) continue;
    ++rows[periods.codes[row]];
    left[periods.codes[row]] += labels[row];
  }
  const auto before = [](const std::vector<double>& counts, size_t period) {
    return std::accumulate(counts.data(), counts.data() + period, 0.0);
  };
  size_t first_open = periods.size();
  for (; first_open > 1; --first_open) {
    const size_t last = first_open - 1;
    const double rate = before(left, last) / std::max(before(rows, last), 1.0);
    const bool nobody = left[last] == 0 && rate * rows[last] >= kFewestCases;
    const bool everybody =
        left[last] == rows[last] && rate > 0 && (1 - rate) * rows[last] >= kFewestCases;
    if (!nobody && !everybody) break;
  }
  if (first_open == periods.size()) return;
  for (size_t row = 0; row < labels.size(); ++row) {
    if (periods.codes[row] >= static_cast<int32_t>(first_open)) labels[row] = kUnknownLabel;
  }
  context.Warn(
      fmt::format("From {} on, {} left, so the outcome is taken to be unknown as yet. Those rows "
                  "are scored, but not learnt from or tested on.",
                  Printable(time.Text(periods.first_rows[first_open])),
                  left[first_open] == 0 ? "nobody has" : "everybody has"));
}

}  // namespace

bool AreSharedPeriods(const DistinctValues& periods, const Groups& owners) {
  if (periods.size() < 2 || 100 * periods.missing > owners.size()) return false;
  std::vector<size_t> sizes(owners.size());
  for (const size_t owner : owners) ++sizes[owner];
  const size_t customers = owners.size() - std::ranges::count(sizes, 0);
  if (3 * customers > 2 * owners.size() || periods.size() > 2 * std::ranges::max(sizes))
    return false;
  std::vector<std::pair<size_t, int32_t>> cells;
  for (size_t row = 0; row < owners.size(); ++row)
    cells.emplace_back(owners[row], periods.codes[row]);
  std::ranges::sort(cells);
  const size_t distinct = std::unique(cells.begin(), cells.end()) - cells.begin();
  return 50 * (cells.size() - distinct) <= cells.size();
}

std::optional<size_t> FindPanelPeriod(const Table& table, const std::vector<DistinctValues>& values,
                                      const Groups& owners) {
  std::optional<size_t> best;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    // A number such as the tenure also comes once for each customer.
    const bool timely = column.spec.type == ColumnType::kDate ||
                        ColumnName(column.spec.name)
                            .SaysOnly(Term::kPeriod, {Term::kDate, Term::kStatus, Term::kKey});
    if (column.spec.role == Role::kFeature && timely && IsInTimeOrder(column) &&
        AreSharedPeriods(values[i], owners) && (!best || values[i].size() < values[*best].size()))
      best = i;
  }
  return best;
}

void MendPanelLabels(const Column& time, const DistinctValues& periods, const Groups& owners,
                     Labels& labels, Context& context) {
  const std::vector<RowList> histories = HistoriesOf(periods, owners, labels);
  if (!MendEverLeft(histories, periods, labels, context))
    MendRowsAfterExit(histories, labels, context);
  MendOpenPeriods(time, periods, labels, context);
}

}  // namespace churnlab
