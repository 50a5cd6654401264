#include "analysis/audit/attacks.h"

#include <cmath>

#include "base/parallel.h"

namespace churnlab {
namespace {

// A quantity is described by its twentieth of the training rows, so that slight noise hides
// nothing.
std::vector<int32_t> Describe(const Compared& compared, size_t c) {
  constexpr size_t kBins = 20;
  const Column& column = compared.table.columns[c];
  if (!compared.continuous[c]) return compared.values[c].codes;
  const std::vector<double> sorted = SortedNumbers(column, compared.train.Rows());
  std::vector<double> edges;
  for (size_t bin = 1; bin < kBins; ++bin) edges.push_back(sorted[bin * sorted.size() / kBins]);
  std::vector<int32_t> bins;
  for (const double value : column.numbers) {
    const auto bin = std::ranges::lower_bound(edges, value) - edges.begin();
    bins.push_back(std::isnan(value) ? kMissingCode : static_cast<int32_t>(bin));
  }
  return bins;
}

// Keeps the rows that have `value`. A branch here would be mispredicted half of the time.
void KeepEqual(const std::vector<int32_t>& column, int32_t value, std::vector<uint32_t>& rows) {
  size_t kept = 0;
  for (const uint32_t row : rows) {
    rows[kept] = row;
    kept += column[row] == value ? 1 : 0;
  }
  rows.resize(kept);
}

enum class Hit : uint8_t { kNobody, kTrainingRow, kControlRow };

}  // namespace

AttackScore SinglingOutRisk(const Compared& compared, Part drawn, Part control,
                            const Context& context) {
  constexpr size_t kAttempts = 1000;
  std::vector<std::vector<int32_t>> columns(compared.table.columns.size());
  ParallelFor(context, columns.size(), [&](size_t c) { columns[c] = Describe(compared, c); });
  std::vector<uint32_t> drawn_rows, real_rows;
  std::ranges::copy(drawn.OneRowEach().Rows(), std::back_inserter(drawn_rows));
  for (const Part part : {compared.train, control})
    std::ranges::copy(part.OneRowEach().Rows(), std::back_inserter(real_rows));

  std::vector<Hit> hits(drawn.AtMost(kAttempts).customers, Hit::kNobody);
  ParallelFor(context, hits.size(), [&](size_t i) {
    RowList order = AllRows(columns.size());
    Shuffle(order, {context.seed(), Purpose::kSinglingOut, static_cast<uint32_t>(i)});
    std::vector<uint32_t> alike = drawn_rows, real = real_rows;
    for (size_t used = 0; used < order.size() && alike.size() > 1; ++used) {
      const std::vector<int32_t>& column = columns[order[used]];
      KeepEqual(column, column[drawn.first + i], alike);
      KeepEqual(column, column[drawn.first + i], real);
    }
    if (alike.size() == 1 && real.size() == 1)
      hits[i] = real[0] < compared.train.end() ? Hit::kTrainingRow : Hit::kControlRow;
  });
  const auto count = [&](Hit hit) { return static_cast<double>(std::ranges::count(hits, hit)); };
  const double odds =
      static_cast<double>(compared.train.customers) / static_cast<double>(control.customers);
  const auto attempts = static_cast<double>(hits.size());
  return {std::max(count(Hit::kTrainingRow) - odds * count(Hit::kControlRow), 0.0) / attempts,
          std::sqrt(odds * (attempts - count(Hit::kNobody))) / attempts};
}

}  // namespace churnlab
