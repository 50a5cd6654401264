#include "support/sources.h"

namespace churnlab {
namespace {

// In each test, out/rows.csv is from an earlier run.
class Interruptions : public TableTest {
 protected:
  void SetUp() override {
    WriteTable(SimulateCustomers(300, 1), scratch_.Path("t.csv"));
    ASSERT_EQ(RunShell(scratch_,
                       "churnlab synth fit t.csv -o g --generator smote && churnlab train t.csv -o "
                       "m --classifier logistic && mkdir out && echo earlier >out/rows.csv")
                  .status,
              0);
  }

  void TearDown() override { EXPECT_EQ(scratch_.Read("out/rows.csv"), "earlier\n"); }

  // Sends the signal once the command has opened its output.
  int Signalled(const std::string& command, const std::string& signal) {
    return RunShell(scratch_, command +
                                  " & until [ -e out/.churnlab-*.tmp ] || ! kill -0 $!; do sleep "
                                  "0.05; done; kill -" +
                                  signal + " $!; wait $!")
        .status;
  }

  const std::string endless_ = "churnlab synth sample g --rows 1000000000 -o ";
};

TEST_F(Interruptions, ASignalExits130AndLeavesNoTemporary) {
  for (const char* signal : {"INT", "TERM"}) {
    EXPECT_EQ(Signalled(endless_ + "out/rows.csv", signal), 130) << signal;
    EXPECT_THAT(scratch_.List("out"), ElementsAre("rows.csv"));
  }
}

TEST_F(Interruptions, ACommandThatWaitsForEverStillEnds) {
  ASSERT_EQ(RunShell(scratch_, "mkfifo never").status, 0);
  EXPECT_EQ(Signalled("churnlab score m never -o out/rows.csv", "INT"), 130);
  EXPECT_THAT(scratch_.List("out"), ElementsAre("rows.csv"));
}

TEST_F(Interruptions, AKillLeavesOnlyAHiddenTemporary) {
  EXPECT_EQ(Signalled(endless_ + "out/rows.csv", "KILL"), 137);
  EXPECT_THAT(scratch_.List("out"),
              ElementsAre(testing::MatchesRegex(R"(\.churnlab-.*\.tmp)"), "rows.csv"));
}

TEST_F(Interruptions, AFullDiskIsNamedAndLeavesNoTemporary) {
  const ShellResult capped = RunShell(scratch_, "ulimit -f 100; " + endless_ + "out/rows.csv");
  EXPECT_EQ(capped.status, 2);
  EXPECT_THAT(capped.err, HasSubstr("Cannot write out/rows.csv"));
  // The scores are ready, but must not replace the earlier ones without their call list.
  const ShellResult full =
      RunShell(scratch_, "churnlab score m t.csv -o out/rows.csv --calls /dev/full");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
  EXPECT_THAT(scratch_.List("out"), ElementsAre("rows.csv"));
}

TEST_F(Interruptions, AClosedPipeEndsTheCommandWithAnError) {
  const ShellResult outcome = RunShell(scratch_, endless_ + "- | head -n 1; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Cannot write standard output"));
}

TEST_F(Interruptions, ADroppedConnectionIsNotTakenForTheEndOfTheTable) {
  const PostgresServer server;
  server.Run(ToSql(SimulateCustomers(300, 2)));
  const ShellResult outcome = RunShell(
      scratch_,
      "churnlab score m '" + server.Url() +
          "' -o out/rows.csv --query 'SELECT *, n < 200 OR pg_terminate_backend(pg_backend_pid()) "
          "FROM generate_series(1, 400) n, LATERAL (SELECT * FROM customers OFFSET n - n) c'");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Cannot read the PostgreSQL database"));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("terminating connection|closed the connection"));
  EXPECT_THAT(scratch_.List("out"), ElementsAre("rows.csv"));
}

}  // namespace
}  // namespace churnlab
