#pragma once

#include <span>

#include "data/dataset/splits.h"

namespace churnlab {

using ColumnValues = std::span<const DistinctValues* const>;

// Rows that equal an earlier row in all these columns.
size_t CountRepeats(ColumnValues columns);

// Joins equal rows that chance would hardly give, in a table where few rows repeat.
void JoinUnlikelyTwins(ColumnValues columns, GroupBuilder& groups);

// Joins rows with equal features, if there are more of them than chance gives. Returns how many
// rows it joined to another customer's. Never pass the target: in a table of few patterns, keeping
// each pattern's churners together and apart from its stayers turns the scores upside down.
size_t JoinExactCopies(ColumnValues features, uint64_t seed, GroupBuilder& groups);

}  // namespace churnlab
