#pragma once

#include "models/ledger/ledger.h"
#include "models/privacy/binned_column.h"

namespace churnlab {

// Finds where a column's numbers or dates lie, for at most `share` of the budget. The pieces rise,
// and weigh their noisy rows. There are none if noise hides them all.
std::vector<BinPiece> FindPieces(Ledger& ledger, const ColumnPlan& plan, const ColumnSpec& spec,
                                 double share);

// Puts neighbouring pieces into bins of about equal weight, and of `least` or more where it can.
void GroupPieces(std::vector<BinPiece>& pieces, double least);

// A value between two pieces goes to the nearer, and a blank to a bin after theirs.
BinRule RuleForPieces(const ColumnSpec& spec, std::span<const BinPiece> pieces);

}  // namespace churnlab
