#include "support/support.h"

namespace churnlab {
namespace {

class Help : public TableTest {
 protected:
  ShellResult Run(const std::string& command) { return RunShell(scratch_, command); }
};

TEST_F(Help, EachCommandHasAnExample) {
  const ShellResult outcome = Run(R"(
    for first in $(churnlab __complete ''); do
      for second in '' $(churnlab __complete $first ''); do
        churnlab $first $second --help | grep -q "^Example: churnlab $first $second" && echo -n + || echo "$first $second"
      done
    done)");
  EXPECT_THAT(outcome.out, testing::MatchesRegex(R"(\+{20,})"));
}

TEST_F(Help, TheManualsOptionsAreCurrent) {
  EXPECT_EQ(Run("churnlab --markdown | diff - '" CHURNLAB_TESTS "/../docs/options.md'").out, "")
      << "Run ./run --markdown >docs/options.md";
}

TEST_F(Help, AMistypedNameGetsASuggestion) {
  WriteTable(SimulateCustomers(200, 1), scratch_.Path("t.csv"));
  const std::vector<std::pair<std::string, std::string>> slips = {
      {"analyse t.csv", "analyze"},
      {"--seed 3 synth smaple g", "sample"},
      {"train t.csv -o m --traget churned", "--target"},
      {"train t.csv --out=m", "--output"},
      {"train t.csv -o m --classifier xgbost", "xgboost"},
      {"study t.csv --generators smote,difusion", "diffusion"},
      {"inspect t.csv --target Chruned", "churned"},
      {"inspect t.csv --type age=categorical", "category"}};
  for (const auto& [words, meant] : slips) {
    const ShellResult outcome = Run("churnlab " + words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr("Did you mean \"" + meant + "\"?")) << words;
  }
  EXPECT_THAT(Run("churnlab frobnicate").err,
              AllOf(HasSubstr("no command"), Not(HasSubstr("mean"))));
}

TEST_F(Help, BashCompletesCommandsOptionsAndChoicesAndLeavesFilesToTheShell) {
  const auto offers = [&](const std::string& words) {
    return Run("source <(churnlab completion bash); COMP_WORDS=(churnlab " + words +
               "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _churnlab; echo -n ${COMPREPLY[@]}")
        .out;
  };
  EXPECT_EQ(offers("s"), "score serve synth study");
  EXPECT_EQ(offers("synth ''"), "fit sample audit");
  EXPECT_EQ(offers("score m t.csv --c"), "--calls --check --cost --control --carry --call-lapsed");
  EXPECT_EQ(offers("train --require a b --classifier t"), "tree tan");
  EXPECT_EQ(offers("study --generators smote,d"), "smote,diffusion");
  EXPECT_EQ(offers("train t.csv -o ''") + offers("train ''"), "");
}

}  // namespace
}  // namespace churnlab
