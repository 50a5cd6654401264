#include "analysis/screening/leaks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/column_name.h"
#include "math/metrics/metrics.h"
#include "models/encode/bins.h"

namespace churnlab {
namespace {

// An honest driver can pass the first, and none has been seen near the second.
constexpr double kSuspiciousAuc = 0.90;
constexpr double kLeakAuc = 0.97;

struct Count {
  double rows = 0;
  double churners = 0;

  void Add(int8_t label) {
    ++rows;
    churners += label;
  }
};

// By row: 0 for a blank, and then its level or its number's bin. Text is only blank or not.
std::vector<int32_t> Cells(const Column& column, const DistinctValues& values, size_t labelled) {
  const auto most = static_cast<size_t>(std::clamp(std::sqrt(labelled), 4.0, 64.0));
  const std::vector<int32_t> bins =
      column.IsNumeric() ? EqualFrequencyBins(values, most) : std::vector<int32_t>();
  std::vector<int32_t> cells;
  cells.reserve(values.codes.size());
  for (const int32_t code : values.codes) {
    cells.push_back(code == kMissingCode ? 0
                    : column.spec.type == ColumnType::kText
                        ? 1
                        : 1 + (bins.empty() ? code : bins[code]));
  }
  return cells;
}

// A column that marks only some of those who left has a modest AUC, and leaks all the same: a
// reason for leaving, a closing fee, or a next bill that they lack.
std::optional<Suspicion> FindChurnersMark(const Column& column, const DistinctValues& values,
                                          const Labels& labels, const Count& all) {
  // The blank, and then each value.
  std::vector<Count> counts(values.size() + 1);
  for (const size_t row : LabelledRows(labels)) counts[values.codes[row] + 1].Add(labels[row]);
  const auto text = [&](size_t i) {
    return i == 0 ? "blank" : Quote(column.Text(values.first_rows[i - 1]));
  };
  const auto judge = [&](const Count& marked, const std::string& mark,
                         double leak_share) -> std::optional<Suspicion> {
    const bool beyond_chance = marked.rows * std::log(all.churners / all.rows) < -20;
    const double share = marked.churners / all.churners;
    if (marked.churners < 0.99 * marked.rows || !beyond_chance || share < std::min(leak_share, 0.2))
      return std::nullopt;
    return Suspicion{share >= leak_share,
                     fmt::format("it is {} almost only for customers who left ({} of {})", mark,
                                 Grouped(static_cast<size_t>(marked.churners)),
                                 Counted(static_cast<size_t>(marked.rows), "such row"))};
  };
  const auto largest = [&](double Count::*field) -> size_t {
    return std::ranges::max_element(counts, {}, field) - counts.begin();
  };
  const auto other_than = [&](size_t i) {
    return Count{all.rows - counts[i].rows, all.churners - counts[i].churners};
  };

  if (auto filled = judge(other_than(0), "filled in", 0)) return filled;
  const size_t usual = largest(&Count::rows);
  if (auto unusual = judge(other_than(usual), "other than " + text(usual), 0.5)) return unusual;
  const size_t telling = largest(&Count::churners);
  return judge(counts[telling], text(telling), 0.5);
}

// An honest driver's churn rate may near 100%, but it gets there by degrees. A range that only
// leavers have, with a cliff at its edge, is how leaving was defined or is what it left behind.
std::optional<Suspicion> FindChurnersRange(const Column& column, const DistinctValues& values,
                                           const Labels& labels, const Count& all, bool from_top) {
  constexpr double kLeastShare = 0.1;
  std::vector<Count> counts(values.size());
  for (const size_t row : LabelledRows(labels)) {
    if (values.codes[row] != kMissingCode) counts[values.codes[row]].Add(labels[row]);
  }
  if (from_top) std::ranges::reverse(counts);
  // The widest range that ends on leavers, and has at most one stayer in two hundred.
  Count inside;
  Count running;
  size_t edge = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    running = {running.rows + counts[i].rows, running.churners + counts[i].churners};
    if (running.churners >= 0.995 * running.rows && counts[i].churners >= 0.9 * counts[i].rows)
      std::tie(inside, edge) = std::pair(running, i + 1);
  }
  if (inside.churners < kLeastShare * all.churners ||
      inside.rows * std::log(all.churners / all.rows) > -20)
    return std::nullopt;
  Count outside;
  for (size_t i = edge; i < counts.size() && outside.rows < std::max(30.0, inside.rows / 4); ++i)
    outside = {outside.rows + counts[i].rows, outside.churners + counts[i].churners};
  if (outside.rows == 0 || outside.churners > 0.6 * outside.rows) return std::nullopt;
  // The edge is named by the value beyond it, which stayers have too.
  const std::string beyond =
      column.Text(values.first_rows[from_top ? counts.size() - 1 - edge : edge]);
  const bool common = counts[edge].rows >= kFewestCustomers;
  return Suspicion{
      inside.churners >= all.churners / 2 || ColumnName(column.spec.name).Mentions(Term::kChurn),
      fmt::format("only customers who left have {} ({})",
                  common ? fmt::format("a value {} {}", from_top ? "above" : "below", beyond)
                         : fmt::format("its {} values", from_top ? "highest" : "lowest"),
                  Counted(static_cast<size_t>(inside.rows), "row"))};
}

}  // namespace

std::optional<Suspicion> FindLeak(const Column& column, const DistinctValues& values,
                                  const Labels& labels, const std::vector<RowList>& folds) {
  size_t labelled = 0;
  for (const RowList& fold : folds) labelled += fold.size();
  const std::vector<int32_t> cells = Cells(column, values, labelled);
  std::vector<Count> counts(std::ranges::max(cells) + 1);
  std::vector<std::vector<Count>> by_fold(folds.size(), counts);
  Count all;
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    for (const size_t row : folds[fold]) {
      for (Count* count : {&all, &counts[cells[row]], &by_fold[fold][cells[row]]})
        count->Add(labels[row]);
    }
  }
  if (all.churners == 0 || all.churners == all.rows) return std::nullopt;

  // Each row is scored by its cell's churn rate in the other folds.
  std::vector<Tie> scored;
  for (const std::vector<Count>& fold : by_fold) {
    for (size_t cell = 0; cell < counts.size(); ++cell) {
      const Count& own = fold[cell];
      const double rate = (counts[cell].churners - own.churners + all.churners / all.rows) /
                          (counts[cell].rows - own.rows + 1);
      scored.push_back({rate, own.churners, own.rows - own.churners});
    }
  }
  const double auc = Auc(scored);
  std::optional<Suspicion> mark = FindChurnersMark(column, values, labels, all);
  for (const bool from_top : {false, true}) {
    if (!column.IsNumeric() || (mark && mark->is_leak)) break;
    if (auto range = FindChurnersRange(column, values, labels, all, from_top))
      mark = std::move(range);
  }
  if (auc < kSuspiciousAuc) return mark;
  const auto churners = static_cast<size_t>(all.churners);
  const double sure_auc = auc - 1.645 * AucStandardError(auc, churners, labelled - churners);
  // A flag has no degrees, and a name such as churn_score says where the column came from.
  const bool no_driver = (mark && auc >= 0.95) || values.size() <= 2 ||
                         ColumnName(column.spec.name).Mentions(Term::kChurn);
  const bool is_leak = (mark && mark->is_leak) ||
                       (sure_auc > kSuspiciousAuc - 0.03 && (no_driver || auc >= kLeakAuc));
  return Suspicion{
      is_leak,
      fmt::format("it predicts the target by itself, with an AUC of {:.3f} on held-out rows", auc),
      auc};
}

std::optional<Suspicion> FindEndDateLeak(const Column& start, const Column& duration,
                                         const Labels& labels, const std::vector<RowList>& folds) {
  constexpr double kDaysInAYear = 365.25;
  const std::vector<double> starts = SortedNumbers(start, AllRows(start.size()));
  const std::vector<double> lengths = SortedNumbers(duration, AllRows(duration.size()));
  if (starts.empty() || lengths.empty()) return std::nullopt;
  // The extremes are often slips, such as a start in 1899.
  const auto at = [](const auto& sorted, size_t percent) {
    return sorted[sorted.size() * percent / 100];
  };
  for (const double days : {1.0, 7.0, kDaysInAYear / 12, kDaysInAYear}) {
    // The longest stay is about as long as the time since the earliest start.
    const double ratio = at(lengths, 99) * days * kSecondsPerDay / (at(starts, 99) - at(starts, 1));
    if (!(ratio > 0.5 && ratio < 3)) continue;
    Column end{{.type = ColumnType::kDate}};
    for (size_t row = 0; row < start.size(); ++row)
      end.numbers.push_back(start.numbers[row] +
                            std::round(duration.numbers[row] * days) * kSecondsPerDay);
    const std::optional<Suspicion> found = FindLeak(end, FindDistinct(end), labels, folds);
    if (found && (found->is_leak || !FindLeak(duration, FindDistinct(duration), labels, folds))) {
      return Suspicion{true, fmt::format("adding {} to it gives the date on which each customer "
                                         "left, or else that of the export",
                                         Quote(duration.spec.name))};
    }
  }
  return std::nullopt;
}

}  // namespace churnlab
