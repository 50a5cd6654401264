#pragma once

#include <span>

#include "analysis/screening/exact_copies.h"
#include "churnlab/context.h"

namespace churnlab {

struct NearCopies {
  // Rows joined to another customer's.
  size_t joined = 0;
  // How often a row and its near copy differ in the target, over how often merely similar rows do.
  double disagreement = 1;
};

// Joins rows that are one customer with a few cells edited, or with counters such as tenure moved
// on by fixed steps. Features alone say which rows are copies. The labels only say whether such
// rows give each other's answers away; if they do not, nothing is joined.
NearCopies JoinNearCopies(std::span<const Column* const> features, ColumnValues values,
                          const Labels& labels, GroupBuilder& groups, const Context& context);

}  // namespace churnlab
