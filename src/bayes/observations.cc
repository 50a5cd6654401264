#include "bayes/observations.h"

#include <algorithm>
#include <utility>

#include "random/stream.h"

namespace churnlab {

Observations::Observations(std::span<const Variable> variables,
                           const std::vector<std::vector<State>>& columns) {
  const size_t rows = columns.front().size();
  // Sorting by a hash is quick, and leaves no runs of one state to stall the counting loops.
  std::vector<std::pair<uint64_t, size_t>> order(rows);
  for (size_t row = 0; row < rows; ++row) order[row] = {0, row};
  for (const std::vector<State>& column : columns) {
    for (auto& [hash, row] : order) hash = Scramble(hash + column[row] + 1);
  }
  const auto before = [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    for (const std::vector<State>& column : columns) {
      if (column[a.second] != column[b.second]) return column[a.second] < column[b.second];
    }
    return false;
  };
  std::sort(order.begin(), order.end(), before);

  RowList distinct;
  merged_rows_.resize(rows);
  for (size_t i = 0; i < rows; ++i) {
    if (i == 0 || before(order[i - 1], order[i])) {
      distinct.push_back(order[i].second);
      weights_.push_back(0);
    }
    ++weights_.back();
    merged_rows_[order[i].second] = distinct.size() - 1;
  }
  for (size_t i = 0; i < columns.size(); ++i)
    cells_.push_back(LayOut(variables[i].states.size(), Take(columns[i], distinct)));
}

Observations Observations::Reweighted(const std::vector<uint32_t>& weights) const {
  RowList kept = AllRows(weights.size());
  std::erase_if(kept, [&](size_t row) { return weights[row] == 0; });
  Observations sample;
  sample.weights_ = Take(weights, kept);
  for (const Cells& cells : cells_)
    sample.cells_.push_back(sample.LayOut(cells.states, Take(cells.codes, kept)));
  return sample;
}

std::optional<Observations> Observations::Projected(std::span<const size_t> variables) const {
  // By row, its pattern over the variables so far. Patterns are numbered from 1.
  std::vector<uint32_t> patterns(weights_.size(), 1);
  uint32_t count = 1;
  std::vector<uint32_t> finer;
  for (const size_t variable : variables) {
    const Cells& cells = cells_[variable];
    const size_t codes = cells.entries.size();
    finer.assign((std::exchange(count, 0) + 1) * codes, 0);
    for (size_t row = 0; row < patterns.size(); ++row) {
      uint32_t& pattern = finer[patterns[row] * codes + cells.codes[row]];
      count += pattern == 0 ? 1 : 0;
      patterns[row] = pattern = pattern == 0 ? count : pattern;
    }
    if (size_t{count} * 3 > patterns.size() * 2) return std::nullopt;
  }
  Observations projection;
  projection.weights_.resize(count);
  RowList examples(count);
  for (size_t row = 0; row < patterns.size(); ++row) {
    projection.weights_[patterns[row] - 1] += weights_[row];
    examples[patterns[row] - 1] = row;
  }
  projection.cells_.resize(size());
  for (const size_t variable : variables) {
    projection.cells_[variable] =
        projection.LayOut(cells_[variable].states, Take(cells_[variable].codes, examples));
  }
  return projection;
}

Observations::Cells Observations::LayOut(size_t states, std::vector<State> codes) const {
  std::vector<size_t> counts(states + 1);
  for (State& code : codes) {
    code = std::min<size_t>(code, states);
    ++counts[code];
  }
  if (counts.back() == 0) counts.pop_back();
  Cells cells{states, std::move(codes)};
  cells.commonest = std::max_element(counts.begin(), counts.end()) - counts.begin();
  cells.entries.resize(counts.size());
  for (size_t code = 0; code < counts.size(); ++code) cells.entries[code].reserve(counts[code]);
  for (uint32_t row = 0; row < cells.codes.size(); ++row)
    cells.entries[cells.codes[row]].push_back({row, weights_[row]});
  cells.entries[cells.commonest] = std::vector<Entry>();
  return cells;
}

}  // namespace churnlab
