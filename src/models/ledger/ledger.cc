#include "models/ledger/ledger.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/limits.h"
#include "data/table/cell_format.h"
#include "data/table/columns.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"
#include "math/noise/accounting.h"

namespace churnlab {
namespace {

// Noise of variance v hides a change of `most` at a cost of most² / 2v. It is never below 1.
double VarianceFor(size_t most, double rho) {
  return std::floor(std::pow(most, 2) / (2 * rho)) + 1;
}

// Column::Text follows a written form, which all the rows have settled together.
std::string OwnText(const Column& column, size_t row) {
  if (!column.IsNumeric()) return column.Text(row);
  const double value = column.numbers[row];
  return column.spec.type == ColumnType::kDate ? FormatIsoDate(value)
                                               : WithOneReading(FormatNumber(value));
}

}  // namespace

Ledger::Cells Ledger::CellsOf(const Column& column) {
  const DistinctValues values = FindDistinct(column);
  Cells cells{{""}, {}};
  for (const size_t row : values.first_rows) cells.texts.push_back(OwnText(column, row));
  for (const int32_t code : values.codes) cells.rows.push_back(code - kMissingCode);
  return cells;
}

Ledger::Ledger(Table table, std::optional<size_t> customer, Budget budget, RandomBits bits)
    : budget_(budget), noise_(std::move(bits)) {
  const size_t rows = table.rows();
  for (Column& column : table.columns) columns_.push_back(CellsOf(std::exchange(column, {})));
  if (customer) customers_.resize(columns_[*customer].texts.size() - 1);
  for (uint32_t row = 0; row < rows; ++row) {
    uint32_t key = customer ? columns_[*customer].rows[row] : 0;
    if (customer && IsPlaceholder(columns_[*customer].texts[key])) key = 0;
    std::vector<uint32_t>& own = key == 0 ? customers_.emplace_back() : customers_[key - 1];
    own.push_back(row);
    if (own.size() > 1) std::swap(own.back(), own[noise_.Below(own.size())]);
  }
  std::erase_if(customers_, [](const std::vector<uint32_t>& own) { return own.empty(); });
  BoundRows(1);
}

NoisyCounts Ledger::CountCustomers(std::span<const size_t> bounds, Charge charge) {
  std::vector<double> counts(bounds.size());
  for (const std::vector<uint32_t>& rows : customers_)
    ++counts[std::lower_bound(bounds.begin(), bounds.end() - 1, rows.size()) - bounds.begin()];
  return Blur(std::move(counts), 1, charge);
}

void Ledger::BoundRows(size_t most) {
  most_rows_ = most;
  counted_rows_.clear();
  for (const std::vector<uint32_t>& rows : customers_)
    counted_rows_.insert(counted_rows_.end(), rows.data(),
                         rows.data() + std::min(most, rows.size()));
  sizes_.assign(columns_.size(), 1);
  bins_.assign(columns_.size(), std::vector<uint16_t>(counted_rows_.size()));
  true_counts_.clear();
}

void Ledger::ForEachText(size_t column, const auto& add) const {
  const Cells& cells = columns_[column];
  std::vector<double> counts(cells.texts.size());
  for (const uint32_t row : counted_rows_) ++counts[cells.rows[row]];
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) add(cells.texts[i], counts[i]);
  }
}

NoisyCounts Ledger::CountKinds(size_t column, Charge charge) {
  std::vector<double> counts(kCellKinds);
  ForEachText(column, [&](const std::string& text, double rows) {
    counts[static_cast<size_t>(KindOfCell(text))] += rows;
  });
  return Blur(std::move(counts), most_rows_, charge);
}

NoisyCounts Ledger::CountDecimals(size_t column, const ColumnSpec& spec, Charge charge) {
  std::vector<double> counts(kMostBinnedDecimals + 1);
  ForEachText(column, [&](const std::string& text, double rows) {
    if (const int decimals = DecimalsOfCell(text, spec); decimals >= 0) counts[decimals] += rows;
  });
  return Blur(std::move(counts), most_rows_, charge);
}

std::map<std::string, double> Ledger::FindLevels(size_t column, Charge charge) {
  std::map<std::string, double> counts;
  ForEachText(column, [&](const std::string& text, double rows) {
    if (!text.empty()) counts[text] += rows;
  });
  return Publish(counts, charge);
}

std::map<std::string, double> Ledger::FindDatePatterns(size_t column, const ColumnSpec& spec,
                                                       Charge charge) {
  std::map<std::string, double> counts;
  ForEachText(column, [&](const std::string& text, double rows) {
    if (const std::string pattern = PatternOfCell(text, spec); !pattern.empty())
      counts[pattern] += rows;
  });
  return Publish(counts, charge);
}

std::map<double, double> Ledger::FindValues(size_t column, const ColumnSpec& spec, Charge charge) {
  std::map<double, double> counts;
  ForEachText(column, [&](const std::string& text, double rows) {
    if (const std::optional<double> ticks = TicksOfCell(text, spec)) counts[*ticks] += rows;
  });
  return Publish(counts, charge);
}

void Ledger::SetBins(size_t column, const BinRule& rule) {
  const Cells& cells = columns_[column];
  const std::vector<uint16_t> by_text = rule.BinsOf(cells.texts);
  std::ranges::transform(counted_rows_, bins_[column].begin(),
                         [&](uint32_t row) { return by_text[cells.rows[row]]; });
  sizes_[column] = rule.size();
  true_counts_.clear();
}

NoisyCounts Ledger::Count(const Scope& columns, Charge charge) {
  return Blur(TrueCounts(columns), most_rows_, charge);
}

// A pick that is ε-differentially private in this way costs ε² / 8 (Cesar and Rogers, 2021).
size_t Ledger::PickWorst(std::span<const CountGuess> guesses, Charge charge) {
  const double epsilon = std::sqrt(8 * budget_.Spend(charge));
  std::vector<int64_t> scores;
  int heaviest = 1;
  for (const CountGuess& guess : guesses) {
    const std::vector<double>& counts = TrueCounts(guess.columns);
    int64_t miss = -std::llround(guess.allowance);
    for (size_t cell = 0; cell < counts.size(); ++cell)
      miss += std::abs(std::llround(counts[cell]) - std::llround(guess.counts.at(cell)));
    scores.push_back(guess.weight * miss);
    heaviest = std::max(heaviest, std::abs(guess.weight));
  }
  return noise_.Choose(scores, epsilon / (2.0 * heaviest * static_cast<double>(most_rows_)));
}

double Ledger::SigmaAt(double share) const {
  return std::sqrt(VarianceFor(most_rows_, budget_.RhoOf(share)));
}

NoisyCounts Ledger::Blur(std::vector<double> counts, size_t most, Charge charge) {
  const double variance = VarianceFor(most, budget_.Spend(charge));
  if (variance > 0x1p62) throw std::logic_error("a query's noise is too large to draw");
  for (double& count : counts)
    count += static_cast<double>(noise_.Gaussian(static_cast<uint64_t>(variance)));
  return {std::move(counts), std::sqrt(variance)};
}

// A text that a neighbouring table lacks is one customer's, who has at most `most_rows_` of them.
// The threshold hides those, and any text of up to four customers.
template <typename Key>
std::map<Key, double> Ledger::Publish(const std::map<Key, double>& counts, Charge charge) {
  const double chance = budget_.SpendThreshold() / static_cast<double>(most_rows_);
  std::vector<double> rows;
  rows.reserve(counts.size());
  for (const auto& entry : counts) rows.push_back(entry.second);
  const NoisyCounts noisy = Blur(std::move(rows), most_rows_, charge);
  const double threshold = static_cast<double>((kFewestCustomers - 1) * most_rows_) +
                           NoiseCeiling(noisy.sigma * noisy.sigma, chance);
  std::map<Key, double> published;
  auto count = noisy.counts.begin();
  for (const auto& entry : counts) {
    if (*count >= threshold) published[entry.first] = *count;
    ++count;
  }
  return published;
}

const std::vector<double>& Ledger::TrueCounts(const Scope& columns) {
  std::vector<double>& counts = true_counts_[columns];
  if (counts.empty()) counts = CountCells(bins_, columns, sizes_);
  return counts;
}

}  // namespace churnlab
