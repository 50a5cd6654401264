#include "synth/lone_customers.h"

#include <algorithm>
#include <set>

#include "synth/column_values.h"
#include "synth/generator.h"
#include "synth/number_form.h"
#include "table/columns.h"

namespace churnlab {
namespace {

struct Holding {
  double value;
  size_t customer;
  size_t row;
};

// In rising order of value.
using Holdings = std::vector<Holding>;

void MarkLoneLevels(const Holdings& sorted, std::vector<bool>& spare) {
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end = std::find_if(
        first, sorted.end(), [&](const Holding& other) { return other.value != first->value; });
    if (std::all_of(first, end,
                    [&](const Holding& other) { return other.customer == first->customer; }))
      std::for_each(first + 1, end, [&](const Holding& other) { spare[other.row] = true; });
    first = end;
  }
}

template <typename Iterator>
void MarkLoneEnd(Iterator first, Iterator end, std::vector<bool>& spare) {
  const auto shares_the_end = [&](const Holding& other) {
    return other.value == first->value && other.customer != first->customer;
  };
  if (std::any_of(first, end, shares_the_end)) return;
  std::set<size_t> seen;
  for (; first != end && seen.size() < NumberForm::kEndValues; ++first) {
    if (!seen.insert(first->customer).second) spare[first->row] = true;
  }
}

}  // namespace

RowList ThinLoneCustomers(const Table& table, const Column& id, RowList rows, uint64_t seed) {
  const DistinctValues ids = FindDistinct(id);
  if (ids.size() + ids.missing == table.rows()) return rows;
  GroupBuilder builder(table.rows());
  builder.JoinEqual(ids);
  const Groups customers = builder.Build();
  // The row that stays is not always a customer's first.
  Shuffle(rows, {seed, Purpose::kLoneLevels, UINT32_MAX});
  // Thinning for one column can leave another's value to one customer.
  for (size_t before = SIZE_MAX; rows.size() < before;) {
    before = rows.size();
    for (const Column& column : table.columns) {
      if (!IsGenerated(column.spec)) continue;
      const std::vector<double> values = ValuesOf(column, rows);
      Holdings sorted;
      for (size_t i = 0; i < rows.size(); ++i) {
        if (!std::isnan(values[i])) sorted.push_back({values[i], customers[rows[i]], rows[i]});
      }
      std::stable_sort(sorted.begin(), sorted.end(),
                       [](const Holding& a, const Holding& b) { return a.value < b.value; });
      std::vector<bool> spare(table.rows());
      if (IsContinuous(column, values, kMostMaskedLevels)) {
        MarkLoneEnd(sorted.begin(), sorted.end(), spare);
        MarkLoneEnd(sorted.rbegin(), sorted.rend(), spare);
      } else {
        MarkLoneLevels(sorted, spare);
      }
      std::erase_if(rows, [&](size_t row) { return spare[row]; });
    }
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

}  // namespace churnlab
