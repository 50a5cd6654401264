#pragma once

#include <optional>

#include "churnlab/context.h"
#include "math/graphical/markov_field.h"
#include "models/ledger/ledger.h"

// AIM (McKenna, Mullins, Sheldon and Miklau, 2022): each round picks the columns that the model
// gets most wrong, counts them with noise, and fits the model again.
namespace churnlab {

// Saved models may reach this, so it can only rise.
inline constexpr double kMostTreeCells = 1 << 18;

// The share of the budget for one count, at first, when the rounds have `share` in all.
double FirstCountShare(double share, size_t columns);

struct AimTask {
  // By variable of the model: its column in the ledger, rising, and the counts of its bins.
  Scope columns{};
  std::vector<NoisyCounts> singles{};
  // The variable whose ties to the others matter most.
  std::optional<size_t> target{};
  double count_share = 0;
};

struct AimResult {
  MarkovField field;
  double rows;
  size_t rounds;
};

// Spends all that is left.
AimResult RunAim(Ledger& ledger, const AimTask& task, Context& context);

}  // namespace churnlab
