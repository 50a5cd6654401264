#include "data/table/columns.h"
#include "support/support.h"

namespace churnlab {
namespace {

using MonthlyJob = TableTest;

TEST_F(MonthlyJob, CheckPassesASoundModelAndFailsOneThatHasDecayed) {
  Train(SimulateCustomers(2000, 1), {}, {.classifier = "logistic"}, context_)
      .model.Save(scratch_.Path("m"));
  const auto check = [&](const Table& outcomes) {
    WriteTable(outcomes, scratch_.Path("t.csv"));
    return RunShell(scratch_, "churnlab evaluate m t.csv --check --page check.html").status;
  };
  const Table sound = SimulateCustomers(2000, 2);
  EXPECT_EQ(check(sound), 0);
  EXPECT_THAT(scratch_.Read("check.html"),
              AllOf(HasSubstr("Still sound"), HasSubstr("At training"), Not(HasSubstr("<script"))));
  Table shuffled = sound;
  std::ranges::reverse(shuffled.columns.back().codes);
  EXPECT_EQ(check(shuffled), 3);
  EXPECT_THAT(scratch_.Read("check.html"), HasSubstr("clearly worse"));
  // The ranking is as good as before, but far more leave.
  RowList rows = AllRows(sound.rows());
  std::erase_if(rows,
                [&](size_t row) { return sound.columns.back().codes[row] == 0 && row % 3 != 0; });
  EXPECT_EQ(check(Take(sound, rows)), 3);
  EXPECT_THAT(scratch_.Read("check.html"), HasSubstr("clearly too low"));
}

TEST_F(MonthlyJob, AnalyzeCanSkipTheSyntheticWork) {
  Table table = SimulateCustomers(300, 1);
  (table.columns[8] = ToText(table.columns[8])).texts[7] = "ask SIM-00009";
  WriteTable(table, scratch_.Path("t.csv"));
  const ShellResult made = RunShell(scratch_,
                                    "churnlab analyze t.csv --no-synthetic --no-customers "
                                    "--bootstrap 0 --classifier logistic -o o");
  ASSERT_EQ(made.status, 0) << made.err;
  EXPECT_THAT(made.err, HasSubstr("ask SIM-00009"));
  EXPECT_THAT(scratch_.List("o"),
              ElementsAre("model.churn", "report.html", "report.json", "scores.csv"));
  EXPECT_THAT(
      scratch_.Read("o/report.html"),
      AllOf(HasSubstr("Whom to call?"), Not(HasSubstr("safe to share")), Not(HasSubstr("SIM-"))));
}

}  // namespace
}  // namespace churnlab
