#include <fmt/format.h>

#include <numeric>

#include "analysis/screening/screening.h"
#include "base/text.h"
#include "data/table/collector.h"
#include "jobs/train.h"
#include "models/predict/churn_model.h"
#include "support/support.h"

namespace churnlab {
namespace {

using testing::StartsWith;
using testing::UnorderedElementsAreArray;

const MoneyOptions kMoney = {"monthly_charge", 6, 0.25, 1};

class Campaigns : public TableTest {
 protected:
  struct Result {
    Table scores, calls;
    CampaignSummary summary;
  };

  Result Run(const CampaignOptions& options, uint64_t seed = 0) {
    Context context(seed, 2);
    TableCollector scores;
    TableCollector calls;
    const CampaignSummary summary =
        trained_.training.model.Score(*OpenTable(today_, context), options, scores, context, &calls)
            .campaign;
    warnings_ = context.warnings();
    return {scores.table, calls.table, summary};
  }
  Texts Called(const CampaignOptions& options) {
    return Cells(Run(options).calls.Get("customer_id"));
  }
  Table List(const std::string& text) {
    return ReadList(scratch_.Write("list.csv", text), {}, context_);
  }
  void AddText(const std::string& name, const std::function<std::string(size_t)>& cell) {
    Column column{{.name = name, .type = ColumnType::kText}};
    for (size_t row = 0; row < today_.rows(); ++row) column.texts.push_back(cell(row));
    today_.columns.push_back(column);
  }

  ValidatedTraining trained_ = TrainDataset(
      Screen(SimulateCustomers(500, 1), {}, TargetNeed::kRequired, context_), {}, context_);
  Table today_ = SimulateCustomers(400, 2);
  Texts warnings_;
};

TEST_F(Campaigns, TheListIsThoseWhomItPaysToContactBestFirst) {
  today_.columns[8].numbers[0] = NAN;
  today_.columns.back().codes[0] = 0;
  const auto [scores, calls, summary] = Run({kMoney});
  std::vector<std::pair<double, std::string>> paying;
  double total = 0;
  for (size_t row = 0; row < 400; ++row) {
    const double gain =
        scores.Get("churn_probability").numbers[row] * 0.25 * today_.columns[8].numbers[row] - 6;
    const bool pays = gain > 0 && today_.columns.back().Text(row) == "No";
    EXPECT_EQ(scores.Get("contact").numbers[row], pays) << row;
    if (!pays) continue;
    paying.emplace_back(gain, today_.columns[0].Text(row));
    total += gain;
  }
  std::sort(paying.rbegin(), paying.rend());
  ASSERT_GT(paying.size(), 20);
  ASSERT_EQ(calls.rows(), paying.size());
  for (size_t i = 0; i < paying.size(); ++i) {
    EXPECT_EQ(calls.Get("rank").numbers[i], i + 1);
    EXPECT_EQ(calls.Get("customer_id").Text(i), paying[i].second);
    EXPECT_NEAR(calls.Get("expected_gain").numbers[i], paying[i].first, 1e-4);
  }
  EXPECT_NEAR(summary.expected_gain.value, total, 0.01);
  EXPECT_EQ(summary.without_value, 1);

  TableCollector streamed;
  trained_.training.model.Score(*OpenTable(today_, context_), {kMoney}, streamed, context_);
  EXPECT_EQ(streamed.table.Get("contact").numbers, scores.Get("contact").numbers);
  EXPECT_EQ(Run({{"1", 6}}).calls.rows(), 0);
}

TEST_F(Campaigns, TopCapsTheListAndWithoutMoneyReplacesTheTenth) {
  const Texts all = Called({kMoney});
  EXPECT_EQ(Called({.money = kMoney, .top = 7}), Texts(all.begin(), all.begin() + 7));
  EXPECT_EQ(Called({.money = kMoney, .top = 1000}), all);
  const Result tenth = Run({});
  EXPECT_EQ(tenth.calls.rows(), (tenth.summary.Remaining() + 9) / 10);
  const std::vector<double> risks = Run({.top = 100}).calls.Get("churn_probability").numbers;
  EXPECT_EQ(risks.size(), 100);
  EXPECT_TRUE(std::is_sorted(risks.rbegin(), risks.rend()));
}

TEST_F(Campaigns, TheExcludedGiveTheirPlacesToOthersHoweverTheListIsSaved) {
  const Texts first = Called({.top = 12});
  const Texts rest(first.begin() + 2, first.end());
  for (const char* form :
       {"customer_id\n{}\n{}\n", "{}\n{}", "Do not call\r\n {}\r\n\r\n\"{}\"\r\n",
        "why;Customer_ID\nasked;{}\n;{}\n", "{},\n{},\n", "Opt-outs\ncustomer_id\n'{}\n'{}\n"}) {
    EXPECT_EQ(
        Called({.top = 10, .exclude = List(fmt::format(fmt::runtime(form), first[0], first[1]))}),
        rest)
        << form;
  }
  EXPECT_EQ(Called({.top = 12, .exclude = List("customer_id\n")}), first);
  EXPECT_EQ(Called({.top = 12, .exclude = List("customer_id\nSIM-99999\n")}), first);
  EXPECT_THAT(warnings_, Contains(HasSubstr("Nobody in")));
  Run({.exclude = List("nobody\n")});
  EXPECT_THAT(warnings_, Contains(HasSubstr("Nobody in")));
  Run({.exclude = List("customer_id,phone\nSIM-00001,1\n,2\n")});
  EXPECT_THAT(warnings_, Contains(HasSubstr("1 row with no \"customer_id\"")));
  EXPECT_THAT(Refusal([&] { Run({.exclude = List("a,b\n1,2\n")}); }),
              HasSubstr("keep only the column"));
}

TEST_F(Campaigns, AListOfPhonesMatchesWhateverTheirPunctuation) {
  today_.columns.pop_back();
  AddText("phone", [](size_t row) { return fmt::format("0170 555-{:04}", row); });
  const Result result =
      Run({.top = 400,
           .exclude = List("Opt-outs\nphone\n1705550003\n(0170) 5550004\n001705550005\n"
                           "+49 170 5550006\n0170‑555–0007\n")});
  EXPECT_EQ(result.summary.excluded, 4);
  EXPECT_THAT(Cells(result.calls.Get("customer_id")),
              AllOf(Not(Contains("SIM-00004")), Not(Contains("SIM-00005"))));
}

TEST_F(Campaigns, TheControlIsAnExactSeededShareWhateverTheRowOrder) {
  const auto held_back = [&](uint64_t seed) {
    const Table calls = Run({.top = 200, .control = 0.25}, seed).calls;
    EXPECT_EQ(Cells(calls.Get("customer_id")), Called({.top = 200}));
    RowList rows = AllRows(calls.rows());
    for (const size_t row : rows)
      EXPECT_EQ(calls.Get("contact").numbers[row], 1 - calls.Get("control").numbers[row]);
    std::erase_if(rows, [&](size_t row) { return calls.Get("control").numbers[row] == 0; });
    return rows;
  };
  const RowList rows = held_back(0);
  EXPECT_EQ(rows.size(), 50);
  EXPECT_NEAR(std::accumulate(rows.begin(), rows.end(), 0.0) / 50, 100, 25);
  EXPECT_NE(held_back(1), rows);
  RowList reversed = AllRows(400);
  std::reverse(reversed.begin(), reversed.end());
  today_ = Take(today_, reversed);
  EXPECT_EQ(held_back(0), rows);
}

TEST_F(Campaigns, CarriedColumnsComeThroughAsWritten) {
  AddText("contact", [](size_t row) { return fmt::format("00{}.50", row); });
  const auto [scores, calls, summary] =
      Run({.carry = {"contact", "tenure_months", "contact", "customer_id"}});
  EXPECT_THAT(ColumnNames(calls),
              ElementsAre("rank", "customer_id", "churn_probability", "expected_gain", "contact",
                          "reason_1", "reason_2", "reason_3", "contact_original", "tenure_months"));
  EXPECT_EQ(Cells(scores.Get("contact_original")), Cells(today_.Get("contact")));
  EXPECT_EQ(Cells(scores.Get("tenure_months")), Cells(today_.Get("tenure_months")));
  const size_t best = std::stoul(calls.Get("customer_id").Text(0).substr(4)) - 1;
  EXPECT_EQ(calls.Get("contact_original").Text(0), today_.Get("contact").Text(best));
  EXPECT_THAT(Refusal([&] { Run({.carry = {"fax"}}); }), HasSubstr("\"fax\" for --carry"));
}

TEST_F(Campaigns, ReasonsAreTheLargestPositiveShapValuesThatAreNotHidden) {
  const Table past = SimulateCustomers(500, 1);
  const Explanations values = trained_.parts->risk.classifier->Explain(today_, AllRows(400));
  for (const Texts& hidden : {Texts{}, Texts{"contract", "age"}}) {
    const Table scores = Run({.reasons = 5, .hide_reason = hidden}).scores;
    for (size_t row = 0; row < 400; ++row) {
      std::map<double, std::string, std::greater<>> raising;
      for (const auto& [name, by_row] : values) {
        if (by_row[row] <= 0 || FindName(hidden, name)) continue;
        const Column& column = today_.Get(name);
        std::string& text = raising[by_row[row]] =
            name + " is " + (column.IsMissing(row) ? "missing" : column.Text(row));
        if (!column.IsNumeric() || column.IsMissing(row)) continue;
        const std::vector<double> sorted = SortedNumbers(past.Get(name), AllRows(500));
        const double median = sorted[(sorted.size() - 1) / 2];
        text = fmt::format("{} is {:g}", name, column.numbers[row]);
        if (column.numbers[row] != median) text += fmt::format(" (typical: {:g})", median);
      }
      auto reason = raising.begin();
      for (int place = 1; place <= 5; ++place)
        ASSERT_EQ(scores.Get(fmt::format("reason_{}", place)).Text(row),
                  reason == raising.end() ? "" : (reason++)->second);
    }
  }
  EXPECT_THAT(ColumnNames(Run({.reasons = 0}).scores),
              ElementsAre("customer_id", "churn_probability", "contact"));
  EXPECT_THAT(Refusal([&] { Run({.hide_reason = {"agee"}}); }), HasSubstr("--hide-reason"));
}

TEST_F(Campaigns, ACustomerIsListedOnceAcrossBatchesAndNeverAfterLeaving) {
  const Result once = Run({.money = kMoney, .reasons = 1});
  RowList rows;
  for (size_t i = 0; i < 250 * 400; ++i) rows.push_back(i % 400);
  today_ = Take(today_, rows);
  const Result repeated = Run({.money = kMoney, .reasons = 1});
  EXPECT_EQ(Lines(repeated.calls), Lines(once.calls));
  EXPECT_EQ(Cells(repeated.scores.Get("reason_1")), Take(Cells(once.scores.Get("reason_1")), rows));
  const std::string best = once.calls.Get("customer_id").Text(0);
  today_.columns.back().codes[std::stoul(best.substr(4)) - 1] = 1;
  EXPECT_THAT(Called({.money = kMoney, .reasons = 0}), Not(Contains(best)));
}

TEST_F(Campaigns, TermsThatMakeNoSenseAreRefused) {
  const std::vector<std::pair<CampaignOptions, const char*>> cases = {
      {{{"", 5}}, "need --value"},
      {{{"0", 5}}, "above 0"},
      {{{"9", -1}}, "--cost"},
      {{{"9", 1, 30}}, "0.3 for 30%"},
      {{{"fee", 1}}, "\"fee\" for --value"},
      {{{"50%"}}, "an amount"},
      {{{"contract", 1}}, "No customer has a number"},
      {{.control = 10}, "0.1 for 10%"}};
  for (const auto& one : cases)
    EXPECT_THAT(Refusal([&] { Run(one.first); }), HasSubstr(one.second));
}

TEST_F(Campaigns, AnalyzeKeepsOffThoseWhomEitherTableShowsToHaveLeft) {
  Table past = SimulateCustomers(400, 2);
  past.columns[0].spec.name = today_.columns[0].spec.name = "subscriber";
  for (std::string& id : today_.columns[0].texts) id = Fold(id);
  today_.columns.pop_back();
  AddText("worth", [](size_t) { return "100"; });
  const Analysis analysis = Analyze(past,
                                    {.train = {.generator = {.steps = 1, .layers = {8}}},
                                     .campaign = {.money = {"worth", 0}, .carry = {"worth"}}},
                                    context_, OpenTable(today_, context_).get());
  Texts stayers;
  for (size_t row = 0; row < 400; ++row) {
    if (past.columns.back().Text(row) == "No") stayers.push_back(today_.columns[0].Text(row));
  }
  EXPECT_THAT(Cells(analysis.calls.Get("subscriber")), UnorderedElementsAreArray(stayers));
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("cannot be tested on past customers")));
}

TEST_F(Campaigns, EvaluateGivesTheTrainingMetricsSegmentsAndProfit) {
  trained_.training.model.Save(scratch_.Path("m"));
  AddText("score", [](size_t row) { return std::to_string(row); });
  const Evaluation evaluation =
      ChurnModel::Load(scratch_.Path("m"))
          .Evaluate(*OpenTable(today_, context_), {kMoney, {"contract", "score"}}, context_);
  EXPECT_EQ(evaluation.training.auc.low, trained_.training.summary.metrics.auc.low);
  Texts levels;
  for (const SegmentMetrics& segment : evaluation.segments) levels.push_back(segment.level);
  EXPECT_THAT(levels, ElementsAre("Monthly", "One year", "Two years", "under 100",
                                  StartsWith("100"), StartsWith("200"), "300 or more"));
  const Table scores = Run({kMoney}).scores;
  double earned = 0;
  size_t monthly_leavers = 0;
  for (size_t row = 0; row < 400; ++row) {
    const int left = today_.Get("churned").codes[row];
    if (scores.Get("expected_gain").numbers[row] > 0)
      earned += left * 0.25 * today_.columns[8].numbers[row] - 6;
    if (today_.Get("contract").Text(row) == "Monthly") monthly_leavers += left;
  }
  EXPECT_NEAR(evaluation.earnings.profit.value().earned.value, earned, 0.01);
  EXPECT_EQ(evaluation.segments[0].positives, monthly_leavers);
}

}  // namespace
}  // namespace churnlab
