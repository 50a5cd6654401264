#include "models/bayes/learning/structure/held_out_score.h"

#include <cmath>

#include "support/support.h"

namespace churnlab {
namespace {

// The column, then the target, as a parent of which the column is scored.
double ScoreOf(const std::vector<std::vector<State>>& columns, const Groups& groups) {
  const std::vector<Variable> variables(2, {.states = {"p", "q"}});
  const Observations data(variables, columns, groups);
  const SearchSettings settings{.prior = 4};
  const ArcRules rules{Dag(2)};
  const Context context;
  const Search search{data, settings, rules, 1, context};
  const HeldOutScore score(search);
  return score.Score(*score.Of(1, {0}), score.Nothing());
}

TEST(HeldOutScore, ACustomerIsPredictedByTheOthersAlone) {
  const std::vector<std::vector<State>> columns = {{0, 0, 0, 1, 1, 1}, {0, 0, 0, 1, 1, 1}};
  // A cell's prior is 1, and the two parameters cost 0.5.
  EXPECT_NEAR(ScoreOf(columns, {}), 6 * std::log(3 / 4.0) - 0.5, 1e-12);
  // Without the customer the setting is unseen, and everyone else had the other outcome.
  EXPECT_NEAR(ScoreOf(columns, {0, 0, 0, 3, 3, 3}), 6 * std::log(1 / 5.0) - 0.5, 1e-12);
}

}  // namespace
}  // namespace churnlab
