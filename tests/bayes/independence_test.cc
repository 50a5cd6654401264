#include "models/bayes/learning/independence.h"

#include <map>

#include "models/bayes/learning/structure/family_score.h"
#include "support/networks.h"

namespace churnlab {
namespace {

using Independence = NetworkTest;

TEST_F(Independence, TwoByTwoWorkedByHand) {
  // The expected counts are 20, 20, 30 and 30.
  const Table table =
      ReadText(CountedCsv("x,y", {{"p,p", 30}, {"p,q", 10}, {"q,p", 20}, {"q,q", 40}}));
  const double g2 = 2 * (30 * std::log(1.5) + 10 * std::log(0.5) + 20 * std::log(2 / 3.0) +
                         40 * std::log(4 / 3.0));
  for (const auto& [test, statistic] : {std::pair("g2", g2), std::pair("pearson", 50 / 3.0)}) {
    const IndependenceTest found = TestIndependence(table, "x", "y", {}, {.test = test});
    EXPECT_NEAR(found.statistic, statistic, 1e-10);
    EXPECT_EQ(found.degrees_of_freedom, 1);
    EXPECT_NEAR(found.p_value, std::erfc(std::sqrt(statistic / 2)), 1e-14);
  }
}

TEST_F(Independence, FreedomCountsOnlyObservedRowsAndColumns) {
  // Stratum s is 3 by 2, t is 2 by 2, and u is 1 by 2.
  const Table table = ReadText(
      "x,y,z\np,p,s\nq,q,s\nr,p,s\n"
      "p,p,t\nq,q,t\n"
      "p,p,u\np,q,u\n"
      ",p,s\np,,s\nr,q,\n");
  const IndependenceTest found = TestIndependence(table, "x", "y", {"z"}, {});
  EXPECT_EQ(found.degrees_of_freedom, 3);
  EXPECT_EQ(found.rows, 7);
}

// G² and Pearson's statistic of columns 0 and 1 given the others, from their definitions.
std::pair<double, double> PlainStatistics(const std::vector<std::vector<State>>& columns) {
  struct Stratum {
    std::map<State, double> first, second;
    std::map<std::pair<State, State>, double> both;
    double rows = 0;
  };
  std::map<std::vector<State>, Stratum> strata;
  for (size_t row = 0; row < columns[0].size(); ++row) {
    std::vector<State> cells(columns.size());
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = columns[i][row];
    if (std::count(cells.begin(), cells.end(), kNoState) > 0) continue;
    Stratum& stratum = strata[{cells.begin() + 2, cells.end()}];
    ++stratum.first[cells[0]];
    ++stratum.second[cells[1]];
    ++stratum.both[{cells[0], cells[1]}];
    ++stratum.rows;
  }
  double g2 = 0;
  double pearson = 0;
  for (auto& [given, stratum] : strata) {
    for (const auto& [x, x_rows] : stratum.first) {
      for (const auto& [y, y_rows] : stratum.second) {
        const double expected = x_rows * y_rows / stratum.rows;
        const double observed = stratum.both[{x, y}];
        if (observed > 0) g2 += 2 * observed * std::log(observed / expected);
        pearson += std::pow(observed - expected, 2) / expected;
      }
    }
  }
  return {g2, pearson};
}

TEST_F(Independence, SparseCountingAgreesWithTheDefinitions) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const size_t width = 2 + seed % 5;
    std::vector<std::vector<State>> columns(width);
    for (size_t row = 0; row < 400; ++row) {
      Dice dice(row, seed);
      // In some tables a blank is a column's commonest cell.
      for (size_t i = 0; i < width; ++i) {
        const bool blank = dice.Below(10) < (i == seed % 7 ? 6 : 1);
        columns[i].push_back(blank ? kNoState : std::min(dice.Below(4), dice.Below(4)));
      }
    }
    const Observations data(std::vector(width, Variable{"", {"p", "q", "r", "s", "unused"}}),
                            columns);
    const Strata strata(data, 0, Without(Without(AllRows(width), 0), 1));
    const auto [g2, pearson] = PlainStatistics(columns);
    EXPECT_NEAR(Associate(strata, 1, Statistic::kG2).statistic, g2, 1e-9) << seed;
    EXPECT_NEAR(Associate(strata, 1, Statistic::kPearson).statistic, pearson, 1e-9) << seed;
  }
}

TEST_F(Independence, TheShortCutToSignificanceAgreesWithThePValue) {
  for (const double freedom : {1, 2, 7, 400}) {
    for (int step = 0; step < 200; ++step) {
      const Association test{freedom * step / 10, freedom};
      EXPECT_EQ(test.IsSignificant(0.01), test.PValue() <= 0.01) << freedom << ' ' << step;
    }
  }
}

TEST_F(Independence, FamilyScoresWorkedByHand) {
  const Observations data(std::vector(2, Variable{"", {"p", "q"}}), {{0, 0, 1, 1}, {0, 0, 1, 1}});
  const ArcRules rules{Dag(2)};
  const auto gain = [&](Score score) {
    const SearchSettings settings{.score = score};
    const Search search{data, settings, rules, std::nullopt, context_};
    return FamilyScorer(search, 0, {1}).Gain();
  };
  // Each row's probability, given the rows before it.
  const double with_parent = std::pow(0.25 / 0.5 * 1.25 / 1.5, 2);
  const double alone = 0.5 / 1 * 1.5 / 2 * 0.5 / 3 * 1.5 / 4;
  EXPECT_NEAR(gain(Score::kBdeu), std::log(with_parent / alone), 1e-12);
  EXPECT_NEAR(gain(Score::kBic), 4 * std::log(2) - std::log(4) / 2, 1e-12);
}

}  // namespace
}  // namespace churnlab
