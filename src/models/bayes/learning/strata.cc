#include "models/bayes/learning/strata.h"

#include <array>
#include <cmath>

namespace churnlab {

Strata::Strata(const Observations& data, size_t subject, std::span<const size_t> given,
               Blanks blanks)
    : data_(&data), cell_of_row_(data.weights().size()), totals_(1), states_(1) {
  const Observations::Cells& cells = data[subject];
  const std::vector<uint32_t>& counts = cells.totals;
  std::vector<uint32_t> cell_of_code(counts.size());
  for (size_t state = 0; state < cells.states; ++state) {
    if (counts[state] == 0) continue;
    cell_of_code[state] = totals_.size();
    totals_.push_back(counts[state]);
    states_.push_back(state);
  }
  for (size_t row = 0; row < cells.codes.size(); ++row)
    cell_of_row_[row] = cell_of_code[cells.codes[row]];
  starts_ = {1, static_cast<uint32_t>(totals_.size())};
  for (const size_t variable : given) Refine(*this, variable, blanks);
}

void Strata::Refine(const Strata& coarser, size_t variable, Blanks blanks) {
  const Observations::Cells& cells = (*data_)[variable];
  const size_t codes = cells.entries.size();
  const size_t stride = coarser.totals_.size();
  const uint32_t* counts = coarser.Count(variable);
  std::vector<uint32_t> finer_cell(codes * stride);
  std::vector<uint32_t> totals(1);
  std::vector<State> states(1);
  std::vector<uint32_t> starts = {1};
  for (size_t i = 0; i + 1 < coarser.starts_.size(); ++i) {
    for (size_t code = 0; code < (blanks == Blanks::kOwnStratum ? codes : cells.states); ++code) {
      for (size_t cell = coarser.starts_[i]; cell < coarser.starts_[i + 1]; ++cell) {
        if (counts[code * stride + cell] == 0) continue;
        finer_cell[code * stride + cell] = totals.size();
        totals.push_back(counts[code * stride + cell]);
        states.push_back(coarser.states_[cell]);
      }
      if (totals.size() > starts.back()) starts.push_back(totals.size());
    }
  }
  for (size_t row = 0; row < cell_of_row_.size(); ++row)
    cell_of_row_[row] = finer_cell[cells.codes[row] * stride + coarser.cell_of_row_[row]];
  totals_ = std::move(totals);
  states_ = std::move(states);
  starts_ = std::move(starts);
}

const uint32_t* Strata::Count(size_t other) const {
  thread_local std::vector<uint32_t> counts;
  const Observations::Cells& cells = (*data_)[other];
  const size_t stride = totals_.size();
  counts.assign(cells.entries.size() * stride, 0);
  uint32_t* remainder = &counts[cells.commonest * stride];
  std::copy(totals_.begin(), totals_.end(), remainder);
  for (size_t code = 0; code < cells.entries.size(); ++code) {
    if (code == cells.commonest) continue;
    uint32_t* by_cell = &counts[code * stride];
    for (const auto& [row, weight] : cells.entries[code]) by_cell[cell_of_row_[row]] += weight;
    for (size_t cell = 1; cell < stride; ++cell) remainder[cell] -= by_cell[cell];
  }
  return counts.data();
}

double CountTimesLog(size_t count) {
  const auto compute = [](size_t n) { return n == 0 ? 0 : static_cast<double>(n) * std::log(n); };
  static const auto kSmall = [&] {
    std::array<double, 2048> values{};
    for (size_t n = 0; n < values.size(); ++n) values[n] = compute(n);
    return values;
  }();
  return count < kSmall.size() ? kSmall[count] : compute(count);
}

}  // namespace churnlab
