#include "models/bayes/formats/formats.h"

#include "models/bayes/formats/portable.h"
#include "support/networks.h"

namespace churnlab {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

std::vector<double> FullTable(const Network& network, size_t node) {
  std::vector<double> values;
  ForEachRow(network, network.nodes[node],
             [&](auto, auto row) { values.insert(values.end(), row.begin(), row.end()); });
  return values;
}

TEST(NetworkFiles, WritingThenReadingKeepsEverything) {
  const Texts awkward = {"fee, net", "套餐", "a\"b\\",  "table", "1st",      "x // y",
                         "50% (or)", "<&>",  "a;b|{c}", "a b",   "one\ntwo", "a_b"};
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Network network = RandomNetwork(awkward.size(), seed);
    for (size_t i = 0; i < awkward.size(); ++i) {
      Variable& variable = network.nodes[i].variable;
      variable.name = awkward[(i + seed) % awkward.size()];
      for (size_t s = 0; s < variable.states.size(); ++s)
        variable.states[s] = awkward[(i + s) % awkward.size()];
    }
    network.target = seed;
    network.nodes[0].variable.cuts = {-0.1, 1e-7, 1e21};
    network.nodes[0].variable.cuts.resize(network.nodes[0].states() - 1);
    network.nodes[1].variable.pooled = {"rare: one", "~41"};
    for (const auto write : {WriteBif, WriteHugin, WriteXmlBif}) {
      const Network read = ParseNetwork(write(network), "file");
      ASSERT_EQ(read.Names(), network.Names());
      EXPECT_EQ(read.target, network.target);
      for (size_t i = 0; i < awkward.size(); ++i) {
        EXPECT_EQ(read.nodes[i].variable, network.nodes[i].variable);
        EXPECT_EQ(read.nodes[i].parents, network.nodes[i].parents);
        EXPECT_THAT(FullTable(read, i), Pointwise(DoubleNear(1e-15), FullTable(network, i)));
      }
    }
  }
}

const std::string kBifStart = R"bif(network "n" { property author nobody; }
/* two roots */ variable a { type discrete [ 2 ] { p, q }; }
variable "b" { type discrete[2] { "p" "q" }; property "position = (1, 2)";
}  // and a child
variable c { type discrete[2]{ < 5, 5 - 12}; }
probability(a) { table 0.5, 0.5; }
probability("b") { table 0.5 0.5; }
)bif";

TEST(NetworkFiles, EachDialectOrdersItsTableItsOwnWay) {
  const Texts files = {
      kBifStart +
          "probability (c | a, b) { (q, p) .3, .7; (p, p) .1, .9; (p, q) .2, .8; default .4, .6; }",
      kBifStart + R"(probability ("c" "a" "b") { table .1 .2 .3 .4 .9 .8 .7 .6; })",
      R"(net { node_size = (80 40); } % weights, not probabilities
         node a { states = ("p" "q"); label = "A; or not"; }
         discrete node b { states = ("p" "q"); }
         node c { states = ("< 5" "5 - 12"); }
         potential (a) { data = (1 1); } potential (b |) { data = (0.5 0.5); }
         potential (c | a b) { data = (((1 9) (2 8)) % a=p
                                       ((3 7) (4e-1 6e-1))); })",
      R"(<?xml version="1.0"?><BIF VERSION="0.3"><NETWORK>
         <VARIABLE><NAME>a</NAME><OUTCOME>p</OUTCOME><OUTCOME>q</OUTCOME></VARIABLE>
         <VARIABLE><NAME>b</NAME><OUTCOME>p</OUTCOME><OUTCOME>q</OUTCOME></VARIABLE>
         <VARIABLE><NAME>c</NAME><OUTCOME>&lt; 5</OUTCOME><OUTCOME>5 - 12</OUTCOME></VARIABLE>
         <DEFINITION><FOR>a</FOR><TABLE>.5 .5</TABLE></DEFINITION>
         <DEFINITION><FOR>b</FOR><TABLE>.5 .5</TABLE></DEFINITION>
         <DEFINITION><FOR>c</FOR><GIVEN>a</GIVEN><GIVEN>b</GIVEN>
         <TABLE>.1 .9 .2 .8 <!-- a=q --> .3 .7 .4 .6</TABLE></DEFINITION></NETWORK></BIF>)"};
  for (const std::string& text : files) {
    const Network network = ParseNetwork(text, "file");
    EXPECT_THAT(network.nodes[2].variable.states, ElementsAre("< 5", "5 - 12"));
    EXPECT_THAT(FullTable(network, 2),
                Pointwise(DoubleNear(1e-15), {0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6}))
        << text;
  }
}

TEST(NetworkFiles, FaultsAreRefusedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "line 5: \"c\" has no table"},
      {"probability (c) { table 0.5, 0.9; }", "line 8: a row of the table of \"c\" adds up to 1.4"},
      {"probability (c) { table 1.5, -0.5; }", "negative"},
      {"probability (c) { table nan, 1; }", "line 8: expected a number"},
      {"probability (c) { table 1; }", "has 1 value, and needs 2"},
      {"probability (c | d) { table 1, 0; }", "\"d\" is never declared"},
      {"probability (c | a) { (p) 1, 0; }", "has 1 of its 2 rows"},
      {"probability (c | a) { (p) 1, 0; (r) 1, 0; }", "not a setting"},
      {"probability (c | c) { default 1, 0; }", "cycle"},
      {"probability (a) { table 1, 0; }", "comes twice"},
      {"variable d { type discrete [ 3 ] { p, q }; }", "lists 2 states"}};
  for (const auto& [ending, message] : faults) {
    const std::string text = kBifStart + ending;
    EXPECT_THAT(Refusal([&] { ParseNetwork(text, "x.bif"); }),
                AllOf(HasSubstr("x.bif"), HasSubstr(message)));
  }
  EXPECT_THAT(Refusal([] { ParseNetwork("a,b\n1,2\n", "x.csv"); }), HasSubstr("not a network"));
}

TEST(NetworkFiles, NamesKeepToWhatPyAgrumAndPgmpyRead) {
  Network network = RandomNetwork(6, 1);
  const Texts levels = {"<= 1.5", "2.5 to 4", "Köln (Süd)", "套餐", "-7", "a variable"};
  for (size_t i = 0; i < levels.size(); ++i) network.nodes[i].variable.states[0] = levels[i];
  network.nodes[0].variable.name = "default probability";
  const auto first_states = [&](Dialect dialect) {
    Texts states;
    for (const PortableNode& node : MakePortable(network, dialect))
      states.push_back(node.states[0]);
    return states;
  };
  EXPECT_THAT(first_states(Dialect::kBif),
              ElementsAre("le_1.5", "_2.5_to_4", "Koln_Sud_", "tao_can", "-7", "a_Variable"));
  EXPECT_THAT(first_states(Dialect::kHugin),
              ElementsAre("<=_1.5", "2.5_to_4", "Koln_Sud_", "tao_can", "-7", "a_Variable"));
  EXPECT_THAT(WriteBif(network),
              AllOf(HasSubstr("variable Default_Probability {"),
                    HasSubstr(R"(property churnlab_name = "~64efault~20~70robability";)")));
}

TEST(NetworkFiles, AFileCutAnywhereIsRefused) {
  for (const auto write : {WriteBif, WriteHugin, WriteXmlBif}) {
    const std::string text = write(RandomNetwork(3, 1));
    for (size_t length = 0; length + 2 < text.size(); ++length)
      EXPECT_THAT(Refusal([&] { ParseNetwork(text.substr(0, length), "cut"); }), HasSubstr("cut"));
  }
}

}  // namespace
}  // namespace churnlab
