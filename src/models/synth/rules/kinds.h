#pragma once

#include "models/synth/rules/formula_search.h"
#include "models/synth/rules/rule_book.h"

// Every kind of Constraint: its name in model files, and its functions to find and to load. They
// search in this order, so that exact rules have the first claim on a column.
#define CHURNLAB_CONSTRAINTS(ADD)                                 \
  ADD("recoding", FindRecodings, LoadRecoding)                    \
  ADD("anniversary", FindAnniversaries, LoadAnniversary)          \
  ADD("equality", FindEqualities, LoadEquality)                   \
  ADD("grouped_formula", FindGroupedFormulas, LoadGroupedFormula) \
  ADD("elapsed", FindElapsedCounts, LoadElapsedCount)             \
  ADD("combination", FindCombinations, LoadCombination)           \
  ADD("remainder", FindRemainders, LoadRemainder)                 \
  ADD("weekday", FindWeekdays, LoadWeekday)                       \
  ADD("round_sum", FindRoundSums, LoadRoundSum)                   \
  ADD("spike", FindSpikes, LoadSpike)                             \
  ADD("banding", FindBandings, LoadBanding)                       \
  ADD("blank_range", FindBlankRanges, LoadBlankRange)             \
  ADD("order", FindOrders, LoadOrder)

namespace churnlab {

// What each kind's search is given. It adds what it finds to the book.
struct RuleSearch {
  const CellGrid& cells;
  const Context& context;
  // A few thousand rows in a random order.
  RowList sample;
  std::vector<Link> links;
  RuleBook& book;
};

using ConstraintFind = void(const RuleSearch& search);
using ConstraintLoad = ConstraintPointer(const ModelReader& in, size_t result, ColumnSpecs specs);

#define CHURNLAB_DECLARE(name, find, load) \
  ConstraintFind find;                     \
  ConstraintLoad load;
CHURNLAB_CONSTRAINTS(CHURNLAB_DECLARE)
#undef CHURNLAB_DECLARE

// For rules that are declared, or that come from a model of format 1.
ConstraintPointer MakeEquality(size_t result, Formula formula, ColumnSpecs specs);
ConstraintPointer MakeRemainder(size_t result, Formula base, bool times, ColumnSpecs specs);
ConstraintPointer MakeSpike(size_t result, double value);
ConstraintPointer MakeOrder(size_t lesser, size_t greater, bool strict);
// Null if no combination of the keys is common enough to publish.
ConstraintPointer MakeCombination(const CellGrid& cells, size_t result, const RowList& keys);

// Adds the rules of a model of format 1, which kept each kind in a list of its own.
void ReadFormat1Rules(const ModelReader& in, RuleBook& book);

}  // namespace churnlab
