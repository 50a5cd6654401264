#include "models/bayes/learning/observations.h"

#include <algorithm>
#include <tuple>

#include "base/random/stream.h"

namespace churnlab {

Observations::Observations(std::span<const Variable> variables,
                           const std::vector<std::vector<State>>& columns, const Groups& groups) {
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
  std::ranges::sort(order, before);

  RowList distinct;
  std::vector<uint32_t> merged_rows(rows);
  for (size_t i = 0; i < rows; ++i) {
    if (i == 0 || before(order[i - 1], order[i])) {
      distinct.push_back(order[i].second);
      weights_.push_back(0);
    }
    ++weights_.back();
    merged_rows[order[i].second] = distinct.size() - 1;
  }
  for (size_t i = 0; i < columns.size(); ++i)
    cells_.push_back(LayOut(variables[i].states.size(), Take(columns[i], distinct)));
  ListCustomers(merged_rows, groups.empty() ? AllRows(rows) : groups);
}

// Customers are numbered by what their rows hold, which does not depend on the table's order.
void Observations::ListCustomers(const std::vector<uint32_t>& merged_rows, const Groups& groups) {
  std::vector<uint64_t> contents(*std::ranges::max_element(groups) + 1);
  for (size_t row = 0; row < groups.size(); ++row)
    contents[groups[row]] += Scramble(merged_rows[row] + 1);
  std::vector<std::tuple<uint64_t, uint32_t, uint32_t>> order;
  for (size_t row = 0; row < groups.size(); ++row)
    order.emplace_back(contents[groups[row]], groups[row], merged_rows[row]);
  std::ranges::sort(order);
  for (size_t i = 0; i < order.size(); ++i) {
    const auto& [content, group, row] = order[i];
    customer_rows_.push_back({row, 1});
    if (i + 1 == order.size() || std::get<1>(order[i + 1]) != group)
      customer_starts_.push_back(i + 1);
  }
}

Observations Observations::Resampled(const std::vector<uint32_t>& draws) const {
  std::vector<uint32_t> weights(weights_.size());
  Observations sample;
  for (size_t customer = 0; customer < customers(); ++customer) {
    if (draws[customer] == 0) continue;
    for (const auto& [row, weight] : RowsOf(customer)) {
      weights[row] += weight * draws[customer];
      sample.customer_rows_.push_back({row, weight * draws[customer]});
    }
    sample.customer_starts_.push_back(sample.customer_rows_.size());
  }
  RowList kept = AllRows(weights.size());
  std::erase_if(kept, [&](size_t row) { return weights[row] == 0; });
  std::vector<uint32_t> places(weights.size());
  for (size_t place = 0; place < kept.size(); ++place) places[kept[place]] = place;
  for (Entry& entry : sample.customer_rows_) entry.row = places[entry.row];
  sample.weights_ = Take(weights, kept);
  for (const Cells& cells : cells_)
    sample.cells_.push_back(sample.LayOut(cells.states, Take(cells.codes, kept)));
  return sample;
}

void Observations::Split(Patterns& patterns, size_t variable) const {
  const Cells& cells = cells_[variable];
  const size_t codes = cells.entries.size();
  // Numbered from 1, so that 0 is a pattern not yet met.
  std::vector<uint32_t> finer(patterns.count * codes);
  uint32_t count = 0;
  for (size_t row = 0; row < weights_.size(); ++row) {
    uint32_t& pattern = finer[patterns.of_row[row] * codes + cells.codes[row]];
    if (pattern == 0) pattern = ++count;
    patterns.of_row[row] = pattern - 1;
  }
  patterns.count = count;
}

std::optional<Observations> Observations::Projected(std::span<const size_t> variables) const {
  Patterns patterns = OnePattern();
  for (const size_t variable : variables) {
    Split(patterns, variable);
    if (patterns.count * 3 > weights_.size() * 2) return std::nullopt;
  }
  Observations projection;
  projection.weights_.resize(patterns.count);
  RowList examples(patterns.count);
  for (size_t row = 0; row < weights_.size(); ++row) {
    projection.weights_[patterns.of_row[row]] += weights_[row];
    examples[patterns.of_row[row]] = row;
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
  cells.commonest = std::ranges::max_element(counts) - counts.begin();
  cells.entries.resize(counts.size());
  for (size_t code = 0; code < counts.size(); ++code) cells.entries[code].reserve(counts[code]);
  cells.totals.resize(states + 1);
  for (uint32_t row = 0; row < cells.codes.size(); ++row) {
    cells.entries[cells.codes[row]].push_back({row, weights_[row]});
    cells.totals[cells.codes[row]] += weights_[row];
  }
  cells.entries[cells.commonest] = std::vector<Entry>();
  return cells;
}

}  // namespace churnlab
