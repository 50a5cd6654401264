#include <fmt/format.h>

#include "data/table/cell_format.h"
#include "data/table/collector.h"
#include "support/support.h"

namespace churnlab {
namespace {

const TrainOptions kQuickTraining{.classifier = "logistic"};

class Time : public TableTest {
 protected:
  // Those who have not logged in for long tend to leave. `days` moves every date on.
  static std::string Logins(int days, size_t rows = 400) {
    return MakeCsv("id,last_login,churned", rows, [&](size_t row, Dice& dice) {
      const int idle = dice.Below(60);
      return fmt::format("K{},{},{}", row, FormatIsoDate((19'800 + days - idle) * kSecondsPerDay),
                         idle + 15 * dice.Normal() > 40 ? 1 : 0);
    });
  }

  enum class Labelling { kExitMonth, kEverLeft, kAfterExit, kOpenMonth };

  // 300 customers over 8 months. Of each ten, four leave in a month that varies, and one just
  // stops.
  static std::string Panel(Labelling labelling) {
    std::string text = "customer_id,month,logins,last_seen,churned\n";
    for (int customer = 0; customer < 300; ++customer) {
      const bool leaves = customer % 10 < 4;
      const int last = customer % 10 < 5 ? 2 + customer / 10 % 7 : 8;
      for (int month = 1; month <= (leaves && labelling == Labelling::kAfterExit ? 8 : last);
           ++month) {
        Dice dice(customer * 8 + month);
        const bool left = leaves && (month >= last || labelling == Labelling::kEverLeft) &&
                          !(month == 8 && labelling == Labelling::kOpenMonth);
        const int logins = dice.Below(left ? 20 : 30);
        text += fmt::format("K{0},2023-{1:02}-01,{2},2023-{1:02}-{3:02},{4}\n", customer, month,
                            logins, 1 + dice.Below(28), left ? 1 : 0);
      }
    }
    return text;
  }

  ScoringSummary Score(const ChurnModel& model, const std::string& text,
                       const CampaignOptions& options = {}) {
    scores_ = {};
    return model.Score(*OpenTable(scratch_.Write("today.csv", text), {}, context_), options,
                       scores_, context_);
  }

  TableCollector scores_;
};

TEST_F(Time, ALaterExportOfTheSameCustomersScoresTheSame) {
  const ChurnModel model = ChurnModel::Deserialize(
      Train(ReadText(Logins(0)), {}, kQuickTraining, context_).model.Serialize());
  Score(model, Logins(0));
  const Texts then = Lines(scores_.table);
  EXPECT_THAT(then, Contains(HasSubstr("last_login is 59 days ago (typical: ")));
  const ScoringSummary later = Score(model, Logins(182));
  EXPECT_EQ(Lines(scores_.table), then);
  EXPECT_EQ(later.as_of, FormatIsoDate(19'982 * kSecondsPerDay));
  EXPECT_TRUE(later.Passes());
  // A few rows need not have the latest date among them.
  Score(model, Logins(0, 3));
  EXPECT_EQ(Lines(scores_.table), Texts(then.begin(), then.begin() + 4));
  Score(model, Logins(182, 3), {.as_of = later.as_of});
  EXPECT_EQ(Lines(scores_.table), Texts(then.begin(), then.begin() + 4));
}

TEST_F(Time, APanelIsValidatedForwardAndOnlyThoseStillThereAreCalled) {
  const Training trained =
      Train(ReadText(Panel(Labelling::kExitMonth)), {}, kQuickTraining, context_);
  EXPECT_THAT(trained.summary.tested_from, testing::StartsWith("2023-0"));
  EXPECT_THAT(trained.summary.columns_used, ElementsAre("logins", "last_seen"));
  EXPECT_THAT(context_.warnings(), IsEmpty());
  const std::string came_back = "K0,2023-08-01,3,2023-08-02,0\n";
  const ScoringSummary scored =
      Score(trained.model, Panel(Labelling::kExitMonth) + came_back, {.top = 1000});
  // The 150 who stay, the 4 who stop only in the last month, and the one who came back.
  EXPECT_EQ(scored.campaign.contacts, 155);
  EXPECT_EQ(scored.campaign.absent, 26);
  EXPECT_EQ(scored.campaign.left, 119);
  EXPECT_TRUE(scored.Passes());
}

TEST_F(Time, APanelsLabelsAreMendedWithAWarning) {
  const auto inspect = [&](Labelling labelling) {
    Context context;
    return Inspect(ReadText(Panel(labelling)), {}, context);
  };
  const TableSummary clean = inspect(Labelling::kExitMonth);
  ASSERT_EQ(clean.positives, 120);
  for (const Labelling labelling : {Labelling::kEverLeft, Labelling::kAfterExit}) {
    const TableSummary mended = inspect(labelling);
    EXPECT_EQ(mended.positives, 120);
    EXPECT_EQ(mended.labelled, clean.labelled);
    EXPECT_THAT(mended.warnings, ElementsAre(HasSubstr("The target")));
  }
  const TableSummary open = inspect(Labelling::kOpenMonth);
  EXPECT_EQ(open.labelled, clean.labelled - 170);
  EXPECT_THAT(open.warnings, ElementsAre(HasSubstr("From 2023-08-01 on, nobody has left")));
}

TEST_F(Time, AnUnsettledDateOrderThatDecidesTheSplitsIsRefused) {
  const Table table = ReadText(MakeCsv("day,x,churned", 100, [](size_t row, Dice& dice) {
    return fmt::format("0{}/0{}/2023,{},{}", 2 + row % 3, 2 + row % 4, dice.Below(9), row % 2);
  }));
  EXPECT_THAT(Refusal([&] { Train(table, {.time = "day"}, kQuickTraining, context_); }),
              HasSubstr("--date-order"));
}

TEST_F(Time, AModelOfExitDatesCallsNobodyWhoHasOne) {
  for (const char* exit : {"2024-01-15", "2024"}) {
    const std::string text = MakeCsv("id,calls,cancel_date", 300, [&](size_t row, Dice& dice) {
      return fmt::format("K{},{},{}", row, dice.Below(row % 3 == 0 ? 9 : 6),
                         row % 3 == 0 ? exit : "");
    });
    const ChurnModel model = ChurnModel::Deserialize(
        Train(ReadText(text), {}, kQuickTraining, context_).model.Serialize());
    EXPECT_EQ(Score(model, text).campaign.left, 100) << exit;
  }
}

}  // namespace
}  // namespace churnlab
