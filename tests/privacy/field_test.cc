#include <cmath>
#include <numeric>

#include "data/table/columns.h"
#include "math/graphical/markov_field.h"
#include "support/support.h"

namespace churnlab {
namespace {

// With loops, and sometimes with variables that stand apart.
MarkovField RandomField(uint64_t seed) {
  Dice dice(0, seed);
  MarkovField field;
  for (size_t variable = 0; variable < 6; ++variable) {
    field.sizes.push_back(1 + dice.Below(4));
    field.scopes.push_back({variable});
  }
  for (int factors = dice.Below(8); factors > 0; --factors) {
    Scope scope = AllRows(6);
    Shuffle(scope, {seed, Purpose::kDemo, static_cast<uint32_t>(factors)});
    scope.resize(2 + dice.Below(2));
    std::ranges::sort(scope);
    if (std::ranges::count(field.scopes, scope) == 0) field.scopes.push_back(scope);
  }
  for (const Scope& scope : field.scopes) {
    for (double& weight : field.weights.emplace_back(CellsIn(scope, field.sizes)))
      weight = 0.05 + dice.Uniform();
  }
  return field;
}

std::vector<double> MarginalByEnumeration(const MarkovField& field, const Scope& wanted) {
  std::vector<double> sums(CellsIn(wanted, field.sizes));
  std::vector<size_t> states(field.sizes.size());
  const auto cell_of = [&](const Scope& scope) {
    size_t cell = 0;
    for (const size_t variable : scope) cell = cell * field.sizes[variable] + states[variable];
    return cell;
  };
  for (size_t setting = 0; setting < CellsIn(AllRows(states.size()), field.sizes); ++setting) {
    for (size_t v = 0, rest = setting; v < states.size(); rest /= field.sizes[v++])
      states[v] = rest % field.sizes[v];
    double weight = 1;
    for (size_t i = 0; i < field.scopes.size(); ++i)
      weight *= field.weights[i][cell_of(field.scopes[i])];
    sums[cell_of(wanted)] += weight;
  }
  const double total = std::reduce(sums.begin(), sums.end());
  for (double& sum : sums) sum /= total;
  return sums;
}

std::vector<double> TimesRows(std::vector<double> shares, double rows) {
  for (double& share : shares) share *= rows;
  return shares;
}

auto AllNear(const std::vector<double>& expected, double slack) {
  return testing::Pointwise(testing::DoubleNear(slack), expected);
}

TEST(JunctionTree, GivesExactMarginalsAndRowsThatFollowThem) {
  for (uint64_t seed = 0; seed < 25; ++seed) {
    const MarkovField field = RandomField(seed);
    JunctionTree tree(field.sizes, field.scopes);
    ASSERT_TRUE(tree.Calibrate(field.weights));
    const StateColumns rows = tree.Draw(10'000, seed, 0);
    for (size_t i = 0; i < field.scopes.size(); ++i) {
      const std::vector<double> exact = MarginalByEnumeration(field, field.scopes[i]);
      EXPECT_THAT(tree.Marginal(i), AllNear(exact, 1e-12));
      EXPECT_THAT(CountCells(rows, field.scopes[i], field.sizes),
                  AllNear(TimesRows(exact, 10'000), 150));
    }
  }
}

TEST(JunctionTree, RoundsCountsAndHonoursZeros) {
  const std::vector<Scope> scopes = {{0}, {1}, {0, 1}};
  JunctionTree tree({2, 3}, scopes);
  ASSERT_TRUE(tree.Calibrate({{1, 1}, {1, 1, 1}, {0, 0.1, 0.2, 0.3, 0.4, 0}}));
  EXPECT_THAT(CountCells(tree.Draw(10'000, 1, 0), {0, 1}, std::vector<size_t>{2, 3}),
              AllNear({0, 1000, 2000, 3000, 4000, 0}, 2));
  EXPECT_FALSE(tree.Calibrate({{1, 0}, {1, 0, 0}, {0, 0.1, 0.2, 0.3, 0.4, 0}}));
}

TEST(FieldFitter, RecoversAFieldFromItsCountsRoundAfterRound) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const MarkovField field = RandomField(seed);
    const auto counts = [&](const Scope& scope) {
      return NoisyCounts{TimesRows(MarginalByEnumeration(field, scope), 1e5), 10};
    };
    std::vector<NoisyCounts> singles;
    for (size_t v = 0; v < field.sizes.size(); ++v) singles.push_back(counts({v}));
    FieldFitter fitter(singles);
    for (const Scope& scope : field.scopes) {
      fitter.Add(scope, counts(scope));
      fitter.Improve(2000);
    }
    EXPECT_NEAR(fitter.rows(), 1e5, 1e-3);
    EXPECT_THAT(MarginalByEnumeration(fitter.field(), AllRows(6)),
                AllNear(MarginalByEnumeration(field, AllRows(6)), 1e-3));
  }
}

TEST(FieldFitter, TrustsACountByItsNoise) {
  FieldFitter fitter({{{800, 200}, 20}});
  fitter.Add({0}, {{300, 700}, 10});
  fitter.Improve(200);
  EXPECT_THAT(fitter.tree().Marginal(0), AllNear({0.4, 0.6}, 1e-3));
}

}  // namespace
}  // namespace churnlab
