#include "analysis/screening/balance.h"

#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "models/encode/parts.h"

namespace churnlab {

RowList CountedRows(const Dataset& dataset, const RowList& rows) {
  constexpr double kMostCustomers = 2e7;
  if (!dataset.weights.column) return rows;
  const Column& weights = dataset.table.columns[*dataset.weights.column];
  if (weights.spec.decimals > 0 ||
      std::accumulate(weights.numbers.begin(), weights.numbers.end(), 0.0) > kMostCustomers) {
    Fail("{}, column {}: for a campaign, [[weight]] must count customers, 20 million at most.",
         dataset.table.name, Quote(weights.spec.name));
  }
  return Repeat(rows, {weights.numbers.begin(), weights.numbers.end()});
}

BalanceTest::BalanceTest(const Dataset& dataset, const Treatment& treatment,
                         const Groups& customers)
    : treatment_(treatment) {
  // For the test to hold in its tail, every cell should expect so many.
  constexpr size_t kFewestExpected = 5;
  std::vector<bool> seen(customers.size());
  for (const size_t row : LabelledRows(treatment.labels)) {
    if (treatment.arms[row] < Treatment::kUntreated ||
        (seen[customers[row]] && !dataset.customers.key.empty()))
      continue;
    seen[customers[row]] = true;
    rows_.push_back(row);
  }
  rows_ = CountedRows(dataset, rows_);
  std::vector<size_t> sizes(treatment.names.size());
  for (const size_t row : rows_) ++sizes[treatment.arms[row]];
  fewest_rows_ = kFewestExpected * rows_.size() / std::max<size_t>(std::ranges::min(sizes), 1);
}

BalanceTest::Result BalanceTest::Of(const Column& column) const {
  constexpr size_t kMostLevels = 24;
  const std::vector<double> by_arm(treatment_.names.size());
  // By outcome, and then for all; by part; by arm.
  std::array<std::vector<std::vector<double>>, 3> counts;
  std::vector<NamedRows> parts = DivideRows(Take(column, rows_), kMostLevels);
  std::ranges::stable_sort(parts, std::greater(),
                           [](const NamedRows& part) { return part.rows.size(); });
  size_t rest = rows_.size();
  size_t gathered = fewest_rows_;
  for (const NamedRows& part : parts) {
    // Small parts are joined.
    if (counts[0].empty() || std::min(gathered, rest) >= fewest_rows_) {
      for (auto& table : counts) table.push_back(by_arm);
      gathered = 0;
    }
    for (const size_t i : part.rows) {
      ++counts.at(treatment_.labels[rows_[i]]).back()[treatment_.arms[rows_[i]]];
      ++counts[2].back()[treatment_.arms[rows_[i]]];
    }
    gathered += part.rows.size();
    rest -= part.rows.size();
  }
  Result result;
  result.plain.Add(counts[2]);
  result.given_outcome.Add(counts[0]);
  result.given_outcome.Add(counts[1]);
  return result;
}

}  // namespace churnlab
