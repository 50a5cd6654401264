#include <nlohmann/json.hpp>

#include "support/support.h"

namespace churnlab {
namespace {

// In each test, m is a model of t.csv.
class Destinations : public TableTest {
 protected:
  void SetUp() override {
    WriteTable(SimulateCustomers(300, 1), scratch_.Path("t.csv"));
    ASSERT_EQ(RunShell(scratch_, "churnlab train t.csv -o m --classifier logistic").status, 0);
  }
};

TEST_F(Destinations, AFileThatComesAsStandardInputIsNotReplaced) {
  const std::string before = scratch_.Read("t.csv");
  const ShellResult outcome = RunShell(scratch_, "churnlab score m - -o t.csv <t.csv");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("also an input"));
  EXPECT_EQ(scratch_.Read("t.csv"), before);
}

TEST_F(Destinations, AWriteProtectedFileIsNotReplaced) {
  const ShellResult outcome =
      RunShell(scratch_, "echo kept >s.csv; chmod a-w s.csv; churnlab score m t.csv -o s.csv");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("write-protected"));
  EXPECT_EQ(scratch_.Read("s.csv"), "kept\n");
}

TEST_F(Destinations, ALostSummaryIsOnlyAWarningOnceTheFilesAreWritten) {
  ASSERT_EQ(RunShell(scratch_, "churnlab score m t.csv -o whole.csv").status, 0);
  for (const std::string output : {">&-", ">/dev/full", "--json >&- <&-"}) {
    const ShellResult outcome =
        RunShell(scratch_, "rm -f s.csv; churnlab score m t.csv -o s.csv " + output);
    EXPECT_EQ(outcome.status, 0) << output;
    EXPECT_THAT(outcome.err, HasSubstr("the files are written"));
    EXPECT_EQ(scratch_.Read("s.csv"), scratch_.Read("whole.csv"));
  }
  EXPECT_EQ(RunShell(scratch_, "churnlab inspect t.csv >&-").status, 2);
}

TEST_F(Destinations, NothingIsRenamedWhileAnotherRunHoldsTheFolder) {
  // The shell holds the lock until the command has the folder open to wait for it.
  const ShellResult outcome = RunShell(scratch_, R"(mkdir out; exec 9<out; flock 9
      churnlab score m t.csv -o out/s.csv --calls out/c.csv --quiet 9<&- &
      until ls -l /proc/$!/fd | grep -q '[3-8] -> .*/out$' || ! kill -0 $!; do sleep 0.01; done
      ls out; echo released; flock -u 9; wait $! && ls out)");
  EXPECT_EQ(outcome.out, "released\nc.csv\ns.csv\n");
}

TEST_F(Destinations, InspectDescribesAModelAndOtherCommandsSayThatItIsOne) {
  const auto model = nlohmann::json::parse(RunShell(scratch_, "churnlab inspect m --json").out);
  EXPECT_EQ(model["kind"], "churn");
  EXPECT_EQ(model["method"], "logistic");
  EXPECT_EQ(model["tested_rows"], 300);
  EXPECT_THAT(RunShell(scratch_, "churnlab inspect m").out,
              AllOf(HasSubstr("AUC"), HasSubstr("tenure_months")));
  EXPECT_THAT(
      RunShell(scratch_,
               "churnlab synth fit t.csv -o g --generator smote --quiet && churnlab network "
               "learn t.csv -o n --quiet && churnlab inspect g && churnlab inspect n")
          .out,
      AllOf(HasSubstr("generator model (smote"), HasSubstr("network model")));
  EXPECT_THAT(RunShell(scratch_, "churnlab train m -o again").err, HasSubstr("model, not a table"));
}

}  // namespace
}  // namespace churnlab
