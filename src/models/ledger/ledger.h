#pragma once

#include <map>
#include <optional>

#include "math/graphical/markov_field.h"
#include "math/noise/exact_noise.h"
#include "models/ledger/budget.h"
#include "models/ledger/cell_reading.h"

namespace churnlab {

// A model's own counts for some columns, to be judged against the true ones.
struct CountGuess {
  Scope columns{};
  std::vector<double> counts{};
  // Its score is `weight` × (the sum of the absolute misses − `allowance`).
  int weight = 1;
  double allowance = 0;
};

// The only way from the private code to the real rows. Each answer is charged to the budget, with
// noise to hide any one customer. Queries are data and never callbacks, which could keep a cell.
class Ledger {
 public:
  // Rows with one value in column `customer` are one customer's. A blank or NA is one of its own.
  Ledger(Table table, std::optional<size_t> customer, Budget budget, RandomBits bits);

  // By bound, the customers with up to so many rows and more than the bound before. The last takes
  // all the rest.
  NoisyCounts CountCustomers(std::span<const size_t> bounds, Charge charge);
  // From now on only so many rows of each customer count, chosen at random. At first it is 1.
  // Bins must be set again.
  void BoundRows(size_t most);

  // By CellKind; and by the number of decimals.
  NoisyCounts CountKinds(size_t column, Charge charge);
  NoisyCounts CountDecimals(size_t column, const ColumnSpec& spec, Charge charge);
  // Texts that far more than four customers have, with their noisy counts.
  std::map<std::string, double> FindLevels(size_t column, Charge charge);
  std::map<std::string, double> FindDatePatterns(size_t column, const ColumnSpec& spec,
                                                 Charge charge);
  // The same for numbers or dates, in ticks.
  std::map<double, double> FindValues(size_t column, const ColumnSpec& spec, Charge charge);

  // Free. The queries below count the rows by these bins.
  void SetBins(size_t column, const BinRule& rule);
  NoisyCounts Count(const Scope& columns, Charge charge);
  // The index of a guess, the more likely the higher its score.
  size_t PickWorst(std::span<const CountGuess> guesses, Charge charge);

  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] size_t most_rows() const { return most_rows_; }
  // The deviation of the noise that a count of rows has at this price.
  [[nodiscard]] double SigmaAt(double share) const;

 private:
  // A column's different cells, the blank first; and by row, which it has.
  struct Cells {
    std::vector<std::string> texts;
    std::vector<uint32_t> rows;
  };

  static Cells CellsOf(const Column& column);
  // Calls `add(text, rows)` for each text of the rows that count.
  void ForEachText(size_t column, const auto& add) const;
  // One customer adds at most `most` to all the counts together.
  NoisyCounts Blur(std::vector<double> counts, size_t most, Charge charge);
  template <typename Key>
  std::map<Key, double> Publish(const std::map<Key, double>& counts, Charge charge);
  const std::vector<double>& TrueCounts(const Scope& columns);

  Budget budget_;
  ExactNoise noise_;
  std::vector<Cells> columns_;
  // Each customer's rows, shuffled.
  std::vector<std::vector<uint32_t>> customers_;
  size_t most_rows_ = 1;
  std::vector<uint32_t> counted_rows_;
  // By column: how many bins it has, and that of each counted row.
  std::vector<size_t> sizes_;
  StateColumns bins_;
  std::map<Scope, std::vector<double>> true_counts_;
};

}  // namespace churnlab
