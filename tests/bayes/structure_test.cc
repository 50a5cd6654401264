#include <fmt/format.h>

#include <set>

#include "base/random/stream.h"
#include "models/bayes/learning/structure/pattern.h"
#include "models/bayes/sampling.h"
#include "support/networks.h"

namespace churnlab {
namespace {

using testing::AnyOf;
using testing::UnorderedElementsAre;

// What every structure must do.
class EveryStructure : public NetworkTest, public testing::WithParamInterface<std::string> {
 protected:
  // With blanks, and a copied column so that scores tie.
  Table Sampled(uint64_t seed) {
    Table table = SampleNetwork(RandomNetwork(9, seed), 0, 1500, context_);
    for (size_t row = 0; row < table.rows(); row += 7) table.columns[5].codes[row] = kMissingCode;
    table.columns.push_back(table.columns[2]);
    table.columns.back().spec.name = "n9";
    return table;
  }
};

TEST_P(EveryStructure, IgnoresTheOrderOfRowsAndColumnsAndTheThreads) {
  const NetworkOptions options{.structure = GetParam(), .bootstrap = 3};
  for (uint64_t seed = 0; seed < 5; ++seed) {
    Table table = Sampled(seed);
    const NetworkSummary before = Learn(table, options, "n1").summary;
    RowList rows = AllRows(table.rows());
    Shuffle(rows, {seed, Purpose::kFolds});
    for (Column& column : table.columns) column = Take(column, rows);
    Shuffle(table.columns, {seed, Purpose::kFolds});
    WriteTable(table, scratch_.Path("shuffled.csv"));
    Context alone(0, 1);
    const NetworkSummary after =
        Learn(ReadText(scratch_.Read("shuffled.csv")), options, "n1", &alone).summary;
    EXPECT_THAT(before.graph.arcs, Not(IsEmpty()));
    EXPECT_EQ(ArcNames(after.graph.arcs), ArcNames(before.graph.arcs)) << seed;
    EXPECT_EQ(ArcNames(after.graph.undirected), ArcNames(before.graph.undirected)) << seed;
    EXPECT_EQ(after.bootstrap.blanket, before.bootstrap.blanket) << seed;
  }
}

TEST_P(EveryStructure, ObeysRandomRulesAndHasNoCycle) {
  for (uint64_t seed = 0; seed < 25; ++seed) {
    Dice dice(0, seed);
    NetworkOptions options{.structure = GetParam(), .alpha = 0.2, .bootstrap = 0};
    std::vector<size_t> order = AllRows(10);
    Shuffle(order, {seed, Purpose::kFolds});
    for (size_t a = 0; a < 10; ++a) {
      for (size_t b = 0; b < 10; ++b) {
        const Arc arc{fmt::format("n{}", order[a]), fmt::format("n{}", order[b])};
        const int draw = dice.Below(12);
        if (a < b && draw == 0) options.require.push_back(arc);
        if (a != b && draw > 8) options.forbid.push_back(arc);
      }
    }
    // Loading refuses a cycle.
    Learn(Sampled(seed), options, "n1").network.Save(scratch_.Path("model"));
    const NetworkGraph graph = BayesianNetwork::Load(scratch_.Path("model")).graph();
    const Texts arcs = ArcNames(graph.arcs);
    for (const std::string& arc : ArcNames(options.require)) {
      EXPECT_THAT(arcs, Contains(arc)) << seed;
      EXPECT_THAT(ArcNames(graph.undirected), Not(Contains(arc))) << seed;
    }
    for (const std::string& arc : ArcNames(options.forbid))
      EXPECT_THAT(arcs, Not(Contains(arc))) << seed;
  }
}

TEST_P(EveryStructure, ACopiedColumnDoesNotEmptyTheBlanket) {
  Table table = TwoCauses();
  table.columns.push_back(table.columns[0]);
  table.columns.back().spec.name = "copy";
  EXPECT_THAT(Learn(table, {.structure = GetParam()}, "y").summary.graph.blanket,
              AllOf(Contains(AnyOf("a", "copy")), Contains("b")));
}

INSTANTIATE_TEST_SUITE_P(All, EveryStructure,
                         testing::Values("blanket", "hill-climb", "pc", "tan", "naive"));

using Structures = NetworkTest;

TEST_F(Structures, AColliderIsFoundAndNoiseIsLeftOut) {
  for (const char* structure : {"pc", "hill-climb", "blanket"}) {
    for (const char* test : {"g2", "pearson"}) {
      const NetworkGraph graph =
          Learn(TwoCauses(), {.structure = structure, .test = test}, "y").summary.graph;
      EXPECT_THAT(ArcNames(graph.arcs), ElementsAre("a>y", "b>y")) << structure;
      EXPECT_THAT(graph.undirected, IsEmpty()) << structure;
    }
  }
}

TEST_F(Structures, RulesOnAChainWorkedByHand) {
  for (const char* structure : {"pc", "hill-climb"}) {
    SCOPED_TRACE(structure);
    const auto learn = [&](const std::vector<Arc>& require, const std::vector<Arc>& forbid) {
      return Learn(Chain(), {.structure = structure, .require = require, .forbid = forbid})
          .summary.graph;
    };
    const NetworkGraph free = learn({}, {});
    EXPECT_EQ(free.arcs.size(), 2);
    EXPECT_EQ(free.undirected, free.arcs);
    // An arc into b settles the other one, since b is no collider.
    const NetworkGraph forward = learn({{"a", "b"}}, {});
    EXPECT_THAT(ArcNames(forward.arcs), ElementsAre("a>b", "b>c"));
    EXPECT_THAT(forward.undirected, IsEmpty());
    const NetworkGraph backward = learn({}, {{"b", "c"}});
    EXPECT_THAT(ArcNames(backward.arcs), ElementsAre("b>a", "c>b"));
    EXPECT_THAT(backward.undirected, IsEmpty());
  }
}

TEST_F(Structures, ContradictoryRulesAreRefused) {
  const auto refusal = [&](const NetworkOptions& options) {
    return Refusal([&] { Learn(Chain(), options); });
  };
  EXPECT_THAT(refusal({.require = {{"a", "b"}, {"b", "c"}, {"c", "a"}}}), HasSubstr("cycle"));
  EXPECT_THAT(refusal({.require = {{"a", "b"}}, .forbid = {{"a", "b"}}}), HasSubstr("forbidden"));
  EXPECT_THAT(refusal({.forbid = {{"a", "nope"}}}), HasSubstr("nope"));
  EXPECT_THAT(refusal({.structure = "tan"}), HasSubstr("--target"));
}

TEST_F(Structures, TanAddsTheStrongestTreeToNaiveBayes) {
  // The target is independent of the chain.
  const Texts lines = Lines(Chain());
  const Table table = ReadText(MakeCsv("a,b,c,y", 2000, [&](size_t row, Dice&) {
    std::string line = lines[1 + row / 2];
    std::replace(line.begin(), line.end(), '|', ',');
    return line + (row % 2 == 0 ? ",yes" : ",no");
  }));
  EXPECT_THAT(ArcNames(Learn(table, {.structure = "naive"}, "y").summary.graph.arcs),
              ElementsAre("y>a", "y>b", "y>c"));
  EXPECT_THAT(ArcNames(Learn(table, {.structure = "tan"}, "y").summary.graph.arcs),
              ElementsAre("a>b", "b>c", "y>a", "y>b", "y>c"));
}

TEST_F(Structures, BlanksMakeNoColumnLookInformative) {
  const Table table = ReadText(MakeCsv("sparse,x,y", 3000, [](size_t, Dice& dice) {
    const int x = dice.Below(2);
    const std::string sparse = dice.Below(10) == 0 ? fmt::format("s{}", dice.Below(3)) : "";
    return fmt::format("{},x{},{}", sparse, x, dice.Below(10) < 2 + 4 * x ? "yes" : "no");
  }));
  for (const char* structure : {"pc", "hill-climb", "blanket"}) {
    EXPECT_THAT(Learn(table, {.structure = structure}, "y").summary.graph.blanket,
                UnorderedElementsAre("x"));
  }
}

std::set<std::vector<size_t>> Colliders(const Dag& dag) {
  std::set<std::vector<size_t>> colliders;
  for (const auto& [first, middle] : dag.Arcs()) {
    for (const size_t second : dag.parents(middle)) {
      if (first < second && !dag.Joins(first, second)) colliders.insert({first, middle, second});
    }
  }
  return colliders;
}

// Verma and Pearl (1990): graphs are equivalent if they have the same edges and colliders.
TEST_F(Structures, ReversibleArcsAgreeWithTryingEveryDirection) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const Dag dag = RandomNetwork(7, seed).Graph();
    const std::vector<NodePair> arcs = dag.Arcs();
    const auto colliders = Colliders(dag);
    unsigned reversible = 0;
    for (unsigned flips = 0; flips < 1U << arcs.size(); ++flips) {
      Dag other(dag.size());
      for (size_t i = 0; i < arcs.size(); ++i) {
        const bool flip = (flips >> i & 1) != 0;
        other.Add(flip ? arcs[i].second : arcs[i].first, flip ? arcs[i].first : arcs[i].second);
      }
      if (other.TopologicalOrder().size() == dag.size() && Colliders(other) == colliders)
        reversible |= flips;
    }
    std::vector<NodePair> expected;
    for (size_t i = 0; i < arcs.size(); ++i) {
      if ((reversible >> i & 1) != 0) expected.push_back(arcs[i]);
    }
    EXPECT_EQ(ReversibleArcs(dag, {}), expected) << seed;
  }
}

}  // namespace
}  // namespace churnlab
