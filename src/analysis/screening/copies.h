#pragma once

#include <span>

#include "churnlab/context.h"
#include "data/dataset/splits.h"

// Finds rows that repeat each other, and joins them in `groups` so that no split parts them.
namespace churnlab {

using ColumnValues = std::span<const DistinctValues* const>;

// Counts the rows that equal an earlier row in all these columns.
size_t CountRepeats(ColumnValues columns);

// Joins equal rows that chance would hardly give, in a table where few rows repeat.
void JoinUnlikelyTwins(ColumnValues columns, GroupBuilder& groups);

// Joins rows with equal features, if there are more of them than chance gives. Returns how many
// rows it joined to another customer's. Never pass the target: in a table of few patterns, keeping
// each pattern's churners together and apart from its stayers turns the scores upside down.
size_t JoinExactCopies(ColumnValues features, uint64_t seed, GroupBuilder& groups);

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
