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

enum class Hit : uint8_t { kNobody, kTrainingRow, kControlRow };

}  // namespace

AttackScore SinglingOutRisk(const Compared& compared, Part drawn, Part control,
                            const Context& context) {
  constexpr size_t kAttempts = 1000;
  std::vector<std::vector<int32_t>> columns(compared.table.columns.size());
  ParallelFor(context, columns.size(), [&](size_t c) { columns[c] = Describe(compared, c); });
  RowList real_rows = compared.train.OneRowEach().Rows();
  for (const size_t row : control.OneRowEach().Rows()) real_rows.push_back(row);

  std::vector<Hit> hits(drawn.AtMost(kAttempts).customers, Hit::kNobody);
  ParallelFor(context, hits.size(), [&](size_t i) {
    RowList order = AllRows(columns.size());
    Shuffle(order, {context.seed(), Purpose::kSinglingOut, static_cast<uint32_t>(i)});
    RowList alike = drawn.OneRowEach().Rows();
    RowList real = real_rows;
    for (size_t used = 0; used < order.size() && alike.size() > 1; ++used) {
      const std::vector<int32_t>& column = columns[order[used]];
      const auto differs = [&](size_t row) { return column[row] != column[drawn.first + i]; };
      std::erase_if(alike, differs);
      std::erase_if(real, differs);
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
