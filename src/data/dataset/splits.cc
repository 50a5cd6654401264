#include "data/dataset/splits.h"

#include <algorithm>
#include <array>
#include <utility>

namespace churnlab {

Column LabelColumn(const Table& table, const Labels& labels) {
  Column target{
      {.type = ColumnType::kCategory, .role = Role::kTarget, .levels = {"left", "stayed"}}};
  for (const Column& column : table.columns) {
    if (column.spec.role == Role::kTarget) target.spec.name = column.spec.name;
  }
  for (const int8_t label : labels)
    target.codes.push_back(label == kUnknownLabel ? kMissingCode : 1 - label);
  return target;
}

Table FeaturesOf(const Table& table, std::span<const size_t> rows) {
  Table features{.name = table.name};
  for (const Column& column : table.columns) {
    if (column.spec.role == Role::kFeature) features.columns.push_back(Take(column, rows));
  }
  return features;
}

RowList LabelledRows(const Labels& labels) {
  RowList rows = AllRows(labels.size());
  std::erase_if(rows, [&](size_t row) { return labels[row] == kUnknownLabel; });
  return rows;
}

size_t GroupBuilder::Find(size_t row) {
  while (parents_[row] != row) row = parents_[row] = parents_[parents_[row]];
  return row;
}

bool GroupBuilder::Join(size_t a, size_t b) {
  const auto [first, second] = std::minmax({Find(a), Find(b)});
  if (first == second) return false;
  parents_[second] = first;
  sizes_[first] += sizes_[second];
  return true;
}

void GroupBuilder::JoinEqual(const DistinctValues& values) {
  for (size_t row = 0; row < values.codes.size(); ++row) {
    if (values.codes[row] != kMissingCode) Join(row, values.first_rows[values.codes[row]]);
  }
}

Groups GroupBuilder::Build() {
  Groups groups(parents_.size());
  for (size_t row = 0; row < groups.size(); ++row) groups[row] = Find(row);
  return groups;
}

std::vector<RowList> DealFolds(std::span<const size_t> rows, const Groups& groups,
                               const Labels& labels, size_t count, const RandomStream& stream) {
  using Tally = std::array<size_t, 2>;  // Other rows, then churners.
  std::vector<Tally> tallies(groups.size());
  std::vector<size_t> order;
  for (const size_t row : rows) {
    Tally& tally = tallies[groups[row]];
    if (tally == Tally{}) order.push_back(groups[row]);
    ++tally.at(!labels.empty() && labels[row] == 1 ? 1 : 0);
  }
  // Groups with churners go first and large before small, so that the last ones can even things up.
  Shuffle(order, stream);
  std::ranges::stable_sort(order, std::greater(), [&](size_t group) {
    return std::pair(tallies[group][1], tallies[group][0]);
  });
  std::vector<Tally> loads(count);
  std::vector<size_t> fold_of_group(groups.size());
  for (const size_t group : order) {
    const size_t kind = tallies[group][1] > 0 ? 1 : 0;
    const auto lightest = std::ranges::min_element(
        loads, {}, [&](Tally load) { return std::pair(load.at(kind), load.at(1 - kind)); });
    *lightest = {(*lightest)[0] + tallies[group][0], (*lightest)[1] + tallies[group][1]};
    fold_of_group[group] = lightest - loads.begin();
  }
  std::vector<RowList> folds(count);
  for (const size_t row : rows) folds[fold_of_group[groups[row]]].push_back(row);
  return folds;
}

Split HoldOut(const std::vector<RowList>& folds, size_t fold) {
  Split split{.train = {}, .held_out = folds[fold]};
  for (size_t other = 0; other < folds.size(); ++other) {
    if (other != fold)
      split.train.insert(split.train.end(), folds[other].begin(), folds[other].end());
  }
  std::ranges::sort(split.train);
  return split;
}

}  // namespace churnlab
