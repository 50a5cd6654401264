#pragma once

#include "analysis/audit/attack_score.h"
#include "analysis/audit/compared.h"

// Searches for what some `drawn` rows give away about the training customers. `control` holds real
// customers from whom those rows were not learnt, and shows how often a search succeeds by luck.
// Those that go by distance are in nearness.h.
namespace churnlab {

// Names the identifiers, personal columns and free text in which `synthetic` repeats training
// customers' values more often than luck repeats, say, a common first name. Warns of any repeat.
std::vector<std::string> FindRealText(const Table& train, const Table& holdout,
                                      const Table& synthetic, Context& context);

struct ExactValues {
  // By column, over all values: how well finding a value tells training customers from others.
  std::vector<double> aucs;
  // The places of the columns whose rare values are copied.
  RowList copied;
};

// An attacker knows a customer's value in one column, and looks for it among the `drawn` rows.
ExactValues AttackColumns(const Compared& compared, Part drawn, Part control,
                          const Context& context);

// The same with a few columns at once, such as age, sex and district, among the synthetic rows.
// Returns the set whose rare combinations are copied most, or none. `skipped` columns are not
// tried.
RowList AttackCombinations(const Compared& compared, const RowList& skipped,
                           const Context& context);

// An attacker describes one of the `drawn` rows by as many random columns as make it unique among
// them. The risk is the share of such descriptions that fit one real row alone, a training row,
// less the share that the `control` rows show to be luck.
AttackScore SinglingOutRisk(const Compared& compared, Part drawn, Part control,
                            const Context& context);

// Where rows have few patterns, a generator repeats real ones by luck. But a row that is far from
// every other customer's is repeated only by copying, so a few of those are enough to fail.
struct Verbatim {
  // Training customers with such a row among the `drawn` ones.
  size_t customers = 0;
  bool beyond_chance = false;
};

// `hashes` is by row, and equal for equal rows.
Verbatim FindVerbatim(const Compared& compared, std::span<const uint64_t> hashes, Part drawn,
                      Part control, const Context& context);

}  // namespace churnlab
