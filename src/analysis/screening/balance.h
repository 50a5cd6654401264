#pragma once

#include "data/dataset/dataset.h"
#include "math/metrics/proportions.h"

namespace churnlab {

// Each of `rows` as often as its weight says. Refuses weights that are not counts of customers.
RowList CountedRows(const Dataset& dataset, const RowList& rows);

// How a column differs between the arms of a campaign.
class BalanceTest {
 public:
  // The treatment must outlive it. A customer with several rows counts by their first.
  BalanceTest(const Dataset& dataset, const Treatment& treatment, const Groups& customers);

  struct Result {
    // Among all; and among those with the same outcome.
    ChiSquare plain, given_outcome;
  };
  [[nodiscard]] Result Of(const Column& column) const;

  // Those with an arm and an outcome.
  [[nodiscard]] const RowList& rows() const { return rows_; }

 private:
  const Treatment& treatment_;
  RowList rows_;
  size_t fewest_rows_ = 0;
};

}  // namespace churnlab
