#include <nlohmann/json.hpp>

#include "support/support.h"

namespace churnlab {
namespace {

using nlohmann::json;

class Commands : public TableTest {
 protected:
  void SetUp() override { WriteTable(SimulateCustomers(400, 1), scratch_.Path("t.csv")); }

  ShellResult Run(const std::string& command) { return RunShell(scratch_, command); }

  json Document(const std::string& arguments) {
    const ShellResult outcome = Run("churnlab " + arguments + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    json document = json::parse(outcome.out);
    EXPECT_GT(document.at("seconds").at("total"), 0);
    return document;
  }
};

TEST_F(Commands, DemoWritesItsFilesAndSaysThatItIsSimulated) {
  const json report = Document("demo --out a/b --steps 10");
  EXPECT_THAT(scratch_.List("a/b"),
              ElementsAre("calls.csv", "demo-campaign.csv", "demo-outcomes.csv", "demo-past.csv",
                          "demo-today.csv", "model.churn", "report.html", "report.json",
                          "scores.csv", "synthetic.csv"));
  EXPECT_EQ(json::parse(scratch_.Read("a/b/report.json")), report);
  EXPECT_THAT(scratch_.Read("a/b/report.html"), HasSubstr("Simulated"));
}

TEST_F(Commands, EachCommandGivesItsKeys) {
  const json table = Document("inspect t.csv");
  EXPECT_EQ(table.at("rows"), 400);
  EXPECT_EQ(table.at("target"), "churned");
  EXPECT_EQ(table.at("positive"), "Yes");
  EXPECT_EQ(table.at("columns").at(0).at("role"), "id");
  EXPECT_EQ(table.at("columns").at(2).at("min"), 1);
  EXPECT_EQ(
      Document("train t.csv -o m --strategy real --classifier xgboost").at("table").at("positives"),
      table.at("positives"));
  EXPECT_EQ(Document("score m t.csv -o s.xlsx").at("rows"), 400);
  const json metrics = Document("evaluate m t.csv").at("metrics");
  for (const char* key :
       {"auc", "pr_auc", "log_loss", "accuracy", "f1", "brier", "top_decile_lift"}) {
    EXPECT_LT(metrics.at(key).at("low"), metrics.at(key).at("value")) << key;
    EXPECT_GT(metrics.at(key).at("high"), metrics.at(key).at("value")) << key;
  }
  const json fit =
      Document("synth fit t.csv -o g --steps 7 --layers 16,16 --batch 50 --device cpu");
  EXPECT_EQ(fit.at("steps"), 7);
  EXPECT_GT(fit.at("parameters"), 0);
  EXPECT_TRUE(fit.at("seconds").contains("train"));
  const json sample = Document("synth sample g --rows 12 -o rows.csv --sampling-steps 3");
  EXPECT_EQ(sample.at("rows"), 12);
  EXPECT_TRUE(sample.at("seconds").contains("sample"));
}

TEST_F(Commands, CudaWithoutAGpuIsRefusedBeforeAnyWork) {
  ASSERT_EQ(Run("churnlab synth fit t.csv -o g --steps 1").status, 0);
  for (const std::string command : {"synth fit t.csv -o out", "synth sample g --rows 5 -o out"}) {
    const ShellResult outcome =
        Run("export CUDA_VISIBLE_DEVICES=; churnlab " + command + " --device cuda");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--device cuda needs"));
    EXPECT_NE(Run("test -e out").status, 0);
  }
}

TEST_F(Commands, OneSeedGivesTheSameBytesOnAnyThreadCount) {
  ASSERT_EQ(Run("churnlab analyze t.csv --layers 32 --out one --threads 1 && churnlab analyze "
                "t.csv --layers 32 --out two --threads 2 && "
                "churnlab analyze t.csv --layers 32 --out other --seed 1")
                .status,
            0);
  for (const std::string name : {"model.churn", "report.html", "scores.csv", "synthetic.csv"}) {
    EXPECT_TRUE(scratch_.Read("one/" + name) == scratch_.Read("two/" + name)) << name;
    EXPECT_FALSE(scratch_.Read("one/" + name) == scratch_.Read("other/" + name)) << name;
  }
}

TEST_F(Commands, CheckExitsThreeOnDriftAndStillWritesTheScores) {
  ASSERT_EQ(Run("churnlab train t.csv -o m && grep -v Monthly t.csv >new.csv").status, 0);
  EXPECT_EQ(Document("score m t.csv -o s.csv --check").at("drift").at("contract"), 0);
  EXPECT_GT(Document("score m new.csv -o s.csv").at("drift").at("contract"), 0.25);
  const ShellResult checked = Run("churnlab score m new.csv -o checked.csv --check");
  EXPECT_EQ(checked.status, 3);
  EXPECT_THAT(checked.err, HasSubstr("\"contract\" has drifted"));
  EXPECT_EQ(scratch_.Read("checked.csv"), scratch_.Read("s.csv"));
  EXPECT_EQ(Run("(cat t.csv; sed 1d t.csv) | churnlab score m - -o s.csv --check").status, 3);

  const ShellResult renamed = Run("sed s/Monthly/M2M/ t.csv | churnlab score m - -o renamed.csv");
  EXPECT_EQ(renamed.status, 2);
  EXPECT_THAT(renamed.err, HasSubstr("\"Monthly\""));
  EXPECT_THAT(scratch_.List(), Not(Contains("renamed.csv")));
}

TEST_F(Commands, AnalyzeAndScoreGiveOneCallListAndTheReportRecordsItsRun) {
  const std::string campaign =
      " --value monthly_charge --cost 4 --top 30 --control 0.2 --exclude no.txt --carry age "
      "--hide-reason contract";
  ASSERT_EQ(Run("sed s/SIM/NEW/ t.csv | cut -d, -f1-10 >today.csv; echo NEW-00007 >no.txt").status,
            0);
  const json report = Document("analyze t.csv --steps 1 --score today.csv -o o" + campaign);
  const json scored = Document("score o/model.churn today.csv -o s.csv --calls c.csv" + campaign);
  EXPECT_EQ(scratch_.Read("o/calls.csv"), scratch_.Read("c.csv"));
  EXPECT_EQ(report.at("score").at("campaign"), scored.at("campaign"));
  EXPECT_EQ(scored.at("contacts"), 24);
  EXPECT_EQ(scored.at("campaign").at("excluded"), 1);
  const std::string page = scratch_.Read("o/report.html");
  for (const std::string& text : {Run("sha256sum t.csv").out.substr(0, 64), std::string("--cost 4"),
                                  std::string(CHURNLAB_VERSION)})
    EXPECT_NE(page.find(text), std::string::npos) << text;
}

TEST_F(Commands, NoReasonIsAFormula) {
  ASSERT_EQ(Run("sed '1s/contract/=contract/; 1s/tenure/-tenure/; 1s/monthly/@monthly/; "
                "1s/support_c/+c/' t.csv >f.csv &&"
                "churnlab train f.csv -o m && churnlab score m f.csv -o s.csv")
                .status,
            0);
  const Texts reasons = Cells(ReadTable(scratch_.Path("s.csv"), {}, context_).Get("reason_1"));
  EXPECT_THAT(reasons, Contains("“=contract” is Monthly"));
  for (const std::string& reason : reasons) EXPECT_NE(reason.find_first_of("=+-@"), 0) << reason;
}

TEST_F(Commands, NoWrittenTextIsAFormulaUnlessRawTextIsAskedFor) {
  ASSERT_EQ(Run("sed '2,$s/^/=/; s/,Monthly,/,@Monthly,/' t.csv >f.csv && churnlab train f.csv -o "
                "m --classifier logistic &&"
                "churnlab score m f.csv -o s.csv --calls c.csv --carry contract &&"
                "churnlab score m f.csv -o raw.csv --raw-text")
                .status,
            0);
  EXPECT_EQ(Run("cat s.csv c.csv | grep -cE '(^|,)\"?[=@]'").out, "0\n");
  EXPECT_THAT(scratch_.Read("raw.csv"), HasSubstr("\n="));
  const auto identifiers = [&](const char* name) {
    return Cells(ReadTable(scratch_.Path(name), {}, context_).Get("customer_id"));
  };
  EXPECT_EQ(identifiers("s.csv"), identifiers("f.csv"));
}

TEST_F(Commands, GuessesArePrintedWithTheirOptionsUnlessQuiet) {
  EXPECT_THAT(Run("churnlab inspect t.csv").err,
              AllOf(HasSubstr("\"churned\""), HasSubstr("--target"), HasSubstr("--positive"),
                    HasSubstr("\"customer_id\"")));
  const ShellResult quiet = Run("churnlab train t.csv -o m --quiet --positive no");
  EXPECT_EQ(quiet.out + quiet.err, "");
}

TEST_F(Commands, StandardInputAndOutputCarryTables) {
  const ShellResult piped =
      Run("gzip <t.csv | churnlab train - -o m --quiet && churnlab score m t.csv -o s.csv --quiet "
          "&& churnlab score m - -o - <t.csv");
  EXPECT_EQ(piped.out, scratch_.Read("s.csv"));
  EXPECT_THAT(
      piped.out,
      testing::StartsWith(
          "customer_id,churn_probability,contact,reason_1,reason_2,reason_3\nSIM-00001,0."));
}

TEST_F(Commands, BadInputExitsTwoSaysWhatToDoAndLeavesEarlierOutputs) {
  ASSERT_EQ(Run("churnlab analyze t.csv --steps 1 --out out && cp -r out before && (cat t.csv; "
                "echo a,b) >ragged.csv && grep -v 'Yes$' t.csv >one.csv")
                .status,
            0);
  const std::vector<std::array<const char*, 3>> cases = {
      {"analyze nope.csv --out out", "nope.csv", "Check the path"},
      {"analyze t.csv --out out --target gone", "\"gone\"", "\"churned\""},
      {"analyze ragged.csv --out out", "ragged.csv, line 402", "Complete or remove"},
      {"analyze one.csv --out out", "\"churned\"", "\"No\""},
      {"analyze t.csv --out out --generator gan", "--generator", "\"tabddpm\""},
      {"analyze out/synthetic.csv --out out", "out/synthetic.csv", "also an input"},
      {"train one.csv -o out/model.churn", "one.csv", "needs both"},
      {"train t.csv -o nowhere/m", "nowhere", "Create it"},
      {"train t.csv -o out/model.churn --threads 0", "--threads", "from 1"},
      {"train t.csv", "--output", "train --help"},
      {"score out/model.churn ragged.csv -o out/scores.csv", "line 402", "cut short"},
      {"score t.csv t.csv -o out/scores.csv", "t.csv", "not a churnlab model"},
      {"score out/model.churn t.csv -o - --json", "--json", "Write to a file"},
      {"analyze t.csv --out out --score nope.csv", "nope.csv", "Check the path"},
      {"analyze t.csv --out out --value fee", "--value", "\"monthly_charge\""},
      {"score out/model.churn t.csv -o out/scores.csv --calls out/../out/scores.csv", "--calls",
       "of its own"},
      {"synth sample out/model.churn --rows 5 -o out/synthetic.csv", "out/model.churn",
       "synth fit"},
      {"synth sample out/model.churn --rows -5 -o out/synthetic.csv", "--rows", "whole number"},
      {"synth", "Name a command", "synth --help"}};
  for (const auto& [arguments, where, remedy] : cases) {
    const ShellResult outcome = Run(std::string("churnlab ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(where), HasSubstr(remedy))) << arguments;
    EXPECT_EQ(outcome.out + Run("diff -r before out").out, "") << arguments;
  }
}

}  // namespace
}  // namespace churnlab
