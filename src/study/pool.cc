#include "study/pool.h"

#include <algorithm>
#include <unordered_map>

#include "table/collector.h"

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
    const Table rows = pool.generator->Sample(
        {range.first + done, std::min(kChunk, range.count - done), range.label}, {}, context);
    AppendRows(rows, pool.table);
    for (const int32_t code : rows.columns.back().codes) {
      drawn.push_back(pool.labels.size());
      pool.groups.push_back(pool.labels.size());
      pool.labels.push_back(code == kLeft ? 1 : 0);
    }
  }
}

}  // namespace

Pool::Pool(const TrainingFold& fold) {
  const Customers& customers = fold.customers;
  RowList rows = fold.inner.train;
  rows.insert(rows.end(), fold.inner.held_out.begin(), fold.inner.held_out.end());
  table.name = customers.table.name;
  for (const Column& column : customers.table.columns) {
    if (column.spec.role == Role::kFeature) table.columns.push_back(Take(column, rows));
  }
  labels = Take(customers.labels, rows);
  owners = Take(customers.owners, rows);
  table.columns.push_back(LabelColumn(customers.table, labels));
  std::unordered_map<size_t, size_t> first_rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    groups.push_back(first_rows.try_emplace(customers.groups[rows[i]], i).first->second);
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
    const std::vector<int32_t>& codes = table.columns.back().codes;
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
