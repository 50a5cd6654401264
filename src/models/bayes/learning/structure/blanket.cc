#include <cmath>
#include <set>

#include "base/parallel.h"
#include "models/bayes/learning/structure/family_score.h"
#include "models/bayes/learning/structure/hill_climb.h"
#include "models/bayes/learning/structure/predictive.h"

namespace churnlab {
namespace {

// With fewer rows than this to a degree of freedom, G² finds dependence everywhere, and the score
// must agree with it.
constexpr double kLeastRowsPerDegree = 5;

// A member that is often blank leaves room for another that stands in for it.
Strata TargetGiven(const Search& search, size_t target, const NodeList& members) {
  return {search.data, target, members, Blanks::kOwnStratum};
}

std::optional<size_t> BestNewcomer(const Search& search, size_t target, const NodeList& members) {
  const Strata strata = TargetGiven(search, target, members);
  std::vector<Association> tests(search.data.size());
  ParallelFor(search.context, tests.size(), [&](size_t node) {
    if (node != target && !Holds(members, node) && search.rules.AllowJoining(node, target))
      tests[node] = search.Test(strata, node);
  });
  const FamilyScorer scorer(search, target, members);
  const double without = scorer.Gain();
  std::optional<size_t> best;
  for (size_t node = 0; node < tests.size(); ++node) {
    const Association& test = tests[node];
    if (test.IsSignificant(search.settings.alpha) &&
        (!best || test.Strength() > tests[*best].Strength()) &&
        (test.rows >= kLeastRowsPerDegree * test.degrees_of_freedom ||
         scorer.Gain(node) > std::max(without, 0.0)))
      best = node;
  }
  return best;
}

// Interleaved IAMB (Tsamardinos, Aliferis and Statnikov, 2003).
NodeList FindMembers(const Search& search, size_t target) {
  const NodeList required = search.rules.required.Blanket(target);
  NodeList members = required;
  std::set<NodeList> seen;
  while (seen.insert(members).second) {
    const std::optional<size_t> newcomer = BestNewcomer(search, target, members);
    if (!newcomer) break;
    members = With(std::move(members), *newcomer);
    for (const size_t member : NodeList(members)) {
      if (member == *newcomer || Holds(required, member)) continue;
      const NodeList others = Without(members, member);
      const Association test = search.Test(TargetGiven(search, target, others), member);
      if (test.degrees_of_freedom > 0 && !test.IsSignificant(search.settings.alpha))
        members = others;
    }
  }
  return members;
}

// Given all the members at once, too few rows are left to find another. So add the columns whose
// weakest test, given one member at a time, is strongest (Fleuret, 2004).
NodeList Widen(const Search& search, size_t target, NodeList members) {
  constexpr size_t kMostColumns = 12;
  std::vector<double> weakest(search.data.size(), INFINITY);
  const auto test_given = [&](size_t member) {
    const Strata strata = TargetGiven(search, target, {member});
    weakest[member] = weakest[target] = 0;
    ParallelFor(search.context, weakest.size(), [&](size_t node) {
      if (weakest[node] == 0) return;
      const Association test = search.Test(strata, node);
      const bool stands =
          test.IsSignificant(search.settings.alpha) && search.rules.AllowJoining(node, target);
      weakest[node] = stands ? std::clamp(test.Strength(), 0.0, weakest[node]) : 0;
    });
  };
  for (const size_t member : members) test_given(member);
  while (!members.empty() && members.size() < kMostColumns) {
    const size_t best = std::ranges::max_element(weakest) - weakest.begin();
    if (weakest[best] == 0) break;
    members = With(std::move(members), best);
    test_given(best);
  }
  return members;
}

Dag ArrangeCore(const Search& search, size_t target) {
  // The search by prediction holds a number for each row and state.
  constexpr size_t kMostTargetStates = 16;
  const NodeList members = FindMembers(search, target);
  const NodeList core = With(members, target);
  Dag dag = Climb(search, search.rules.required, {core, core, /*thorough=*/true});
  if (search.data[target].states > kMostTargetStates) return dag;
  return ArrangeToPredict(search, Widen(search, target, members), std::move(dag));
}

}  // namespace

Dag SearchBlanket(const Search& search) {
  const size_t target = search.target.value_or(0);
  Dag dag = ArrangeCore(search, target);
  if (search.only_to_predict) return dag;

  // The other columns join in any way that leaves the target's prediction as it is. In a wide
  // table they hang from the blanket alone, which keeps the work in step with the columns.
  constexpr size_t kWideColumns = 100;
  ClimbScope rest{Without(AllRows(dag.size()), target), {}, /*thorough=*/false};
  rest.parents = dag.size() > kWideColumns ? dag.Blanket(target) : rest.children;
  std::erase_if(rest.children, [&](size_t node) { return dag.Has(target, node); });
  return Climb(search, std::move(dag), rest);
}

}  // namespace churnlab
