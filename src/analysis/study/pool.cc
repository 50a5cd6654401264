#include "analysis/study/pool.h"

#include <algorithm>
#include <unordered_map>

#include "data/table/collector.h"

namespace churnlab {
namespace {

// The codes of LabelColumn.
constexpr int32_t kLeft = 0;
constexpr int32_t kStayed = 1;
// Rows with a given label are numbered far from the mixed ones, whose noise they would share.
constexpr uint64_t kFirstChosenRow = uint64_t{1} << 40;

void Draw(RowRange range, Pool& pool, RowList& drawn, const Context& context,
          const std::function<void(double)>& progress) {
  constexpr size_t kChunk = 8192;
  for (size_t done = 0; done < range.count; done += kChunk) {
    progress(static_cast<double>(done) / static_cast<double>(range.count));
    const RowRange some{range.first + done, std::min(kChunk, range.count - done), range.label};
    const Table rows =
        pool.borrowed ? pool.borrowed(some, context) : pool.generator->Sample(some, {}, context);
    AppendRows(rows, pool.dataset.table);
    for (const int32_t code : rows.columns.back().codes) {
      drawn.push_back(pool.dataset.outcome.labels.size());
      pool.dataset.customers.groups.push_back(pool.dataset.outcome.labels.size());
      pool.dataset.outcome.labels.push_back(code == kLeft ? 1 : 0);
    }
  }
}

}  // namespace

Pool::Pool(const TrainingFold& fold) {
  const Dataset& real = fold.dataset;
  RowList rows = fold.inner.train;
  rows.insert(rows.end(), fold.inner.held_out.begin(), fold.inner.held_out.end());
  dataset.table = FeaturesOf(real.table, rows);
  dataset.outcome.labels = Take(real.outcome.labels, rows);
  dataset.customers.owners = Take(real.customers.owners, rows);
  dataset.table.columns.push_back(LabelColumn(real.table, dataset.outcome.labels));
  std::unordered_map<size_t, size_t> first_rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    dataset.customers.groups.push_back(
        first_rows.try_emplace(real.customers.groups[rows[i]], i).first->second);
    (i < fold.inner.train.size() ? inner.train : inner.held_out).push_back(i);
  }
  final_rows = AllRows(fold.final_rows.size());
}

void Pool::DrawMixed(size_t count, const Context& context,
                     const std::function<void(double)>& progress) {
  if (count <= mixed.size()) return;
  Draw({mixed.size(), count - mixed.size()}, *this, mixed, context, progress);
  // A barely trained GAN may draw one class alone, and a classifier needs both.
  for (const int32_t code : {kLeft, kStayed}) {
    const std::vector<int32_t>& codes = dataset.table.columns.back().codes;
    if (std::any_of(mixed.begin(), mixed.begin() + std::ssize(inner.train),
                    [&](size_t row) { return codes[row] == code; }))
      continue;
    RowList one;
    Draw({kFirstChosenRow - 1, 1, code}, *this, one, context, progress);
    mixed.front() = one.front();
  }
}

void Pool::DrawChurners(size_t count, const Context& context,
                        const std::function<void(double)>& progress) {
  if (count <= churners.size()) return;
  Draw({kFirstChosenRow + churners.size(), count - churners.size(), kLeft}, *this, churners,
       context, progress);
}

}  // namespace churnlab
