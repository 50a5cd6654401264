#include <nlohmann/json.hpp>

#include "support/networks.h"

namespace churnlab {
namespace {

using nlohmann::json;

class NetworkCommands : public NetworkTest {
 protected:
  void SetUp() override { WriteTable(TwoCauses(), scratch_.Path("t.csv")); }

  ShellResult Run(const std::string& arguments) {
    return RunShell(scratch_, "churnlab network " + arguments);
  }

  json Document(const std::string& arguments) {
    const ShellResult outcome = Run(arguments + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out);
  }
};

TEST_F(NetworkCommands, EachGivesItsKeys) {
  const json learnt = Document("learn t.csv --target y -o m --require noise b --forbid y a");
  EXPECT_EQ(learnt.at("arcs"), json::parse(R"([["a", "y"], ["b", "y"], ["noise", "b"]])"));
  EXPECT_EQ(learnt.at("undirected"), json::array());
  EXPECT_EQ(learnt.at("blanket"), json::array({"a", "b"}));
  EXPECT_NEAR(learnt.at("importance").at("a"), 0.8, 1e-9);
  EXPECT_EQ(learnt.at("bootstrap").at("blanket").at("a"), 1);
  EXPECT_GT(learnt.at("tests"), 0);
  EXPECT_TRUE(learnt.at("seconds").contains("structure"));
  EXPECT_NEAR(Document("query m --of y --given a=a1 --given b=b1").at("posterior").at("yes"),
              140.25 / 200.5, 1e-12);
  EXPECT_EQ(Document("test t.csv a y --given b").at("degrees_of_freedom"), 2);
  EXPECT_EQ(Document("sample m --rows 7 -o rows.csv").at("rows"), 7);
  EXPECT_THAT(scratch_.Read("rows.csv"), testing::StartsWith("a,b,noise,y\n"));
  EXPECT_EQ(Document("learn t.csv -o m").at("blanket"), json::array());
}

TEST_F(NetworkCommands, TheExtensionChoosesTheFormat) {
  Document("learn t.csv --target y -o m");
  for (const auto& [name, start] : std::map<std::string, std::string>{{"x.bif", "network"},
                                                                      {"x.NET", "net\n"},
                                                                      {"x.xmlbif", "<?xml"},
                                                                      {"x.dot", "digraph"},
                                                                      {"x.svg", "<?xml"}}) {
    Document("export m -o " + name);
    EXPECT_THAT(scratch_.Read(name), testing::StartsWith(start));
  }
  EXPECT_THAT(scratch_.Read("x.svg"), HasSubstr(">noise</text>"));
  EXPECT_EQ(Run("export m -o x.png").status, 2);
}

TEST_F(NetworkCommands, ImpossibleEvidenceIsRefused) {
  scratch_.Write("x.bif", R"(variable a { type discrete [2] { p, q }; }
    variable b { type discrete [2] { p, q }; } variable c { type discrete [2] { p, q }; }
    probability (a) { table 0.5, 0.5; } probability (b | a) { (p) 1, 0; (q) 0, 1; }
    probability (c) { table 0.5, 0.5; })");
  const ShellResult outcome = Run("query x.bif --of c --given a=p --given b=q");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("impossible"), HasSubstr("b=q")));
  EXPECT_EQ(outcome.out, "");
}

TEST_F(NetworkCommands, ADrawingKeepsNamesAsText) {
  Table table = TwoCauses();
  table.columns[0].spec.name = R"x(<b>"]; $(touch made) &lt; \N)x";
  WriteTable(table, scratch_.Path("t.csv"));
  Document("learn t.csv --target y -o x.svg");
  EXPECT_THAT(scratch_.Read("x.svg"),
              HasSubstr(R"x(>&lt;b&gt;&quot;]; $(touch made) &amp;lt; \N</text>)x"));
  EXPECT_THAT(scratch_.List(), Not(Contains("made")));
}

}  // namespace
}  // namespace churnlab
