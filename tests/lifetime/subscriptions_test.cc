#include "data/table/collector.h"
#include "data/table/columns.h"
#include "lifetime/subscribers.h"

namespace churnlab {
namespace {

class Subscriptions : public TableTest {
 protected:
  using Fitted = Lifetimes<LifetimeSummary>;

  Fitted Fit(const std::string& text, const LifetimeOptions& options = {},
             const RoleOptions& roles = {}) {
    return FitLifetimes(ReadText(text), roles, options, context_);
  }
  Table Rescore(const Fitted& fitted, const std::string& text,
                const ForecastOptions& options = {}) {
    TableCollector rows;
    LifetimeModel::Deserialize(fitted.model.Serialize())
        .Score(*OpenTable(scratch_.Write("again.csv", text), {}, context_), options, rows,
               context_);
    return rows.table;
  }
  static std::string Tenures(size_t count = 400) {
    return SubscribersCsv(kTenureHeader, count, &Subscriber::Tenure);
  }
  static std::string Dates(size_t count = 400) {
    return SubscribersCsv(kDatesHeader, count, &Subscriber::Dates);
  }
  // The last twelve months of those who were there in any.
  static std::string Panel(bool with_tenure) {
    return SubscribersCsv(
        fmt::format("customer_id,plan,monthly_fee,month,{}churned", with_tenure ? "tenure," : ""),
        700, [&](Subscriber& one) {
          std::string rows;
          const int joined = 1 + one.dice.Below(60);
          const int length = static_cast<int>(std::ceil(std::min(one.months / 4, 99.0)));
          for (int month = std::max(joined, 49); month <= std::min(60, joined + length - 1);
               ++month)
            rows +=
                fmt::format("{}{},2022-{:02}-01,{}{:d}", rows.empty() ? "" : "\n", one.Columns(),
                            month - 48, with_tenure ? fmt::format("{},", month - joined + 1) : "",
                            month == joined + length - 1);
          return rows;
        });
  }
  static Role RoleOf(const Fitted& fitted, const std::string& name) {
    return std::ranges::find(fitted.summary.table.columns, name, &ColumnSummary::name)->role;
  }
};

TEST_F(Subscriptions, ASavedModelScoresEachKindOfTableAsTheFitDid) {
  for (const std::string& text : {Tenures(), Dates(), Panel(true), Panel(false)}) {
    const Fitted fitted = Fit(text);
    EXPECT_THAT(ColumnNames(fitted.lifetimes),
                ElementsAre("customer_id", "expected_periods", "stay_3", "stay_6", "stay_12",
                            "lifetime_value", "extrapolated", "has_left"));
    EXPECT_EQ(Lines(Rescore(fitted, text)), Lines(fitted.lifetimes));
    EXPECT_EQ(FindDistinct(fitted.lifetimes.columns[0]).size(), fitted.lifetimes.rows());
    for (size_t row = 0; row < fitted.lifetimes.rows(); ++row) {
      const auto cell = [&](const char* name) { return fitted.lifetimes.Get(name).numbers[row]; };
      EXPECT_TRUE(1 >= cell("stay_3") && cell("stay_3") >= cell("stay_6") && cell("stay_12") >= 0);
      EXPECT_EQ(cell("lifetime_value") > 0, cell("has_left") == 0);
    }
  }
}

TEST_F(Subscriptions, OneSeedGivesOneModelOnAnyThreadCount) {
  Context alone(0, 1);
  EXPECT_EQ(Lines(FitLifetimes(ReadText(Tenures()), {}, {}, alone).lifetimes),
            Lines(Fit(Tenures()).lifetimes));
}

TEST_F(Subscriptions, APanelsOlderCustomersEnterLate) {
  const SurvivalCurves curves = Fit(Panel(true)).summary.curves;
  EXPECT_GT(curves.late_entries, curves.all.customers / 2);
  EXPECT_NEAR(ShareAt(curves.all, 24).value,
              (Subscriber::TrueShare(true, 96) + Subscriber::TrueShare(false, 96)) / 2, 0.1);
  EXPECT_LT(Fit(Panel(false)).summary.curves.all.customers, curves.all.customers / 2);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("Nothing says when")));
}

TEST_F(Subscriptions, DaysAndMonthsGiveTheSameValue) {
  const std::string in_days =
      SubscribersCsv("customer_id,plan,monthly_fee,tenure_days,churned", 400, [](Subscriber& one) {
        return fmt::format("{},{},{:d}", one.Columns(),
                           std::min(one.exit, kFirstTestDay) - one.start, one.left());
      });
  const LifetimeOptions options{.forecast = {"2y"}};
  const LifetimeSummary days = Fit(in_days, options).summary;
  EXPECT_EQ(days.curves.unit, "day");
  EXPECT_NEAR(days.forecast.mean_value / Fit(Dates(), options).summary.forecast.mean_value, 1,
              0.005);
}

TEST_F(Subscriptions, CompletedYearsGiveTheValueThatDatesDo) {
  const std::string in_years = SubscribersCsv(
      "customer_id,plan,monthly_fee,tenure_years,churned", 1200, [](Subscriber& one) {
        return fmt::format("{},{},{:d}", one.Columns(),
                           (std::min(one.exit, kFirstTestDay) - one.start) / 365, one.left());
      });
  const LifetimeOptions options{.forecast = {"2y"}};
  const LifetimeSummary years = Fit(in_years, options).summary;
  EXPECT_TRUE(years.curves.rounded_down);
  EXPECT_NEAR(years.forecast.mean_value / Fit(Dates(1200), options).summary.forecast.mean_value, 1,
              0.02);
}

TEST_F(Subscriptions, ATenureBesideTheDatesPredictsNothing) {
  const Fitted fitted =
      Fit(SubscribersCsv(kDatesHeader + std::string(",tenure"), 400, [](Subscriber& one) {
        return fmt::format("{},{}", one.Dates(), one.tenure());
      }));
  EXPECT_EQ(RoleOf(fitted, "tenure"), Role::kTime);
}

TEST_F(Subscriptions, AValueNeedsAUnitThatSomethingShows) {
  const std::string text =
      SubscribersCsv("customer_id,plan,fee,tenure,churned", 400, [](Subscriber& one) {
        return fmt::format("{},{},{:d}", one.Columns(), one.tenure() / 6, one.left());
      });
  EXPECT_EQ(Fit(text).summary.curves.unit, "period");
  EXPECT_THAT(Refusal([&] { Fit(text, {.value = "fee"}); }), HasSubstr("--tenure-unit"));
  EXPECT_EQ(Fit(text, {{.unit = "years"}, "fee"}).summary.forecast.paid_each, "year");
}

TEST_F(Subscriptions, WhatIsMadeFromTheTenureIsSetAsideAndAStrongDriverIsNot) {
  const Fitted fitted = Fit(SubscribersCsv(
      kTenureHeader + std::string(",paid,calls,band,fresh,score,twice,same,gappy"), 800,
      [](Subscriber& one) {
        int calls = 0;
        for (int month = 0; month < one.tenure(); ++month) calls += one.dice.Below(12) == 0 ? 1 : 0;
        const double score = one.dice.Normal() + (one.premium ? 2 : 0);
        return fmt::format("{},{},{},y{},{:d},{:.2f},{},7,{}", one.Tenure(), one.fee * one.tenure(),
                           calls, one.tenure() / 12, one.tenure() < 6, score, 2 * one.fee,
                           one.dice.Below(3) == 0 ? "" : std::to_string(one.dice.Below(9)));
      }));
  for (const char* name : {"paid", "calls", "band", "fresh"})
    EXPECT_EQ(RoleOf(fitted, name), Role::kLeak) << name;
  Texts terms;
  for (const HazardRatio& ratio : fitted.summary.cox) terms.push_back(ratio.column);
  EXPECT_THAT(terms, ElementsAre("plan", "monthly_fee", "score", "gappy", "gappy"));
}

TEST_F(Subscriptions, AFewSenselessRowsAreLeftOutAndManyAreRefused) {
  const Fitted fitted =
      Fit(Tenures() + "X1,basic,20,-3,1\nX2,basic,20,0,0\nX3,basic,20,,0\nX4,basic,20,999,0\n");
  EXPECT_EQ(fitted.summary.curves.all.customers, 401);
  EXPECT_TRUE(fitted.lifetimes.Get("stay_3").IsMissing(402));
  Fit(Dates() + "X1,basic,20,2022-05-01,2022-03-01\n");
  EXPECT_THAT(context_.warnings(),
              AllOf(Contains(HasSubstr("1 customer with a negative")),
                    Contains(HasSubstr("1 customer with an exit before the start"))));
  EXPECT_THAT(Refusal([&] { Fit(Dates(), {{.start = "cancel_date", .end = "signup_date"}}); }),
              HasSubstr("too many"));
  EXPECT_THAT(Refusal([&] { Fit(Tenures(), {}, {.drop = {"tenure_months"}}); }),
              HasSubstr("--tenure"));
}

TEST_F(Subscriptions, ADoubledExportAndNoticesDatedAheadChangeNothing) {
  const std::string clean = Dates();
  const Estimate share = ShareAt(Fit(clean).summary.curves.all, 24);
  const std::string with_notices = SubscribersCsv(kDatesHeader, 400, [](Subscriber& one) {
    return one.Dates() +
           (!one.left() && one.dice.Below(80) == 0 ? FormatDay(kFirstTestDay + 200) : "");
  });
  for (const std::string& text : {clean + clean.substr(clean.find('\n') + 1), with_notices,
                                  clean + "X1,basic,20,2023-09-01,\n"})
    EXPECT_NEAR(ShareAt(Fit(text).summary.curves.all, 24).low, share.low, 1e-3);
}

TEST_F(Subscriptions, NothingAfterTheAsOfDateIsUsed) {
  constexpr Day kThen = kFirstTestDay - 400;
  const std::string then = SubscribersCsv(kDatesHeader, 500, [](Subscriber& one) {
    if (one.exit > kThen) one.exit = kNeverDay;
    return one.start > kThen ? "" : one.Dates();
  });
  const RoleOptions roles{.as_of = FormatDay(kThen)};
  const LifetimeSummary now = Fit(Dates(500), {}, roles).summary;
  const LifetimeSummary before = Fit(then, {}, roles).summary;
  EXPECT_EQ(ShareAt(now.curves.all, 24).low, ShareAt(before.curves.all, 24).low);
  EXPECT_EQ(now.forecast.current, before.forecast.current);
}

TEST_F(Subscriptions, OtherEndingsCompeteWithLeaving) {
  const std::string text =
      SubscribersCsv("customer_id,plan,monthly_fee,tenure_months,status", 600, [](Subscriber& one) {
        return fmt::format("{},{},{}", one.Columns(), one.tenure(),
                           !one.left()              ? "Active"
                           : one.dice.Below(3) == 0 ? "Died"
                                                    : "Churned");
      });
  const Fitted fitted = Fit(text);
  EXPECT_THAT(Refusal([&] { Fit(text, {{.other_endings = {"gone"}}}); }), HasSubstr("Died"));
  const SurvivalCurves& curves = fitted.summary.curves;
  const auto [time, left, other] = curves.incidence.at(36);
  EXPECT_NEAR(left.value + other.value + ShareAt(curves.all, time).value, 1, 1e-12);
  EXPECT_NEAR(other.value / left.value, 0.5, 0.2);
  EXPECT_EQ(Lines(Rescore(fitted, text)), Lines(fitted.lifetimes));
  EXPECT_NEAR(fitted.summary.forecast.mean_value / Fit(Tenures(600)).summary.forecast.mean_value, 1,
              0.03);
}

TEST_F(Subscriptions, ItFindsARenewalPeakAndWorseCohortsOnlyWhereTheyAre) {
  const auto peaks = [](const SurvivalCurves& curves) {
    std::vector<double> times;
    for (const SurvivalCurves::Hazard& hazard : curves.hazards) {
      if (hazard.peak && hazard.to > 1) times.push_back(hazard.to);
    }
    return times;
  };
  const SurvivalCurves plain = Fit(Dates(900)).summary.curves;
  EXPECT_THAT(peaks(plain), IsEmpty());
  EXPECT_LT(plain.newer_hazard_ratio.value_or(Estimate{2, 2, 2}).low, 1);
  const SurvivalCurves planted = Fit(SubscribersCsv(kDatesHeader, 900, [](Subscriber& one) {
                                   if (one.start > kFirstTestDay - 900 && one.dice.Below(3) == 0)
                                     one.exit = std::min(one.exit, one.start + 360);
                                   return one.Dates();
                                 })).summary.curves;
  EXPECT_THAT(peaks(planted), ElementsAre(12));
  EXPECT_GT(planted.newer_hazard_ratio.value_or(Estimate()).low, 1);
  EXPECT_EQ(planted.segments.size(), 2);
  EXPECT_EQ(planted.cohorts.at(0).name, "2018-Q1");
}

TEST_F(Subscriptions, WhatLiesPastTheDataIsSaid) {
  const Fitted fitted = Fit(Tenures(), {.forecast = {.horizon = "12m", .at = {6, 90}}});
  EXPECT_LE(fitted.summary.curves.all.points.back().time, 60);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("stay_90 is extrapolated")));
  const Table two =
      Rescore(fitted, "customer_id,plan,monthly_fee,tenure_months\nA,basic,10,1\nB,basic,10,80\n",
              {.discount_rate = 0});
  EXPECT_THAT(two.Get("extrapolated").numbers, ElementsAre(0, 1));
  EXPECT_NEAR(two.Get("lifetime_value").numbers[0], 10 * two.Get("expected_periods").numbers[0],
              1e-2);
}

TEST_F(Subscriptions, TheCallListRanksByTheValueAtRisk) {
  scratch_.Write("t.csv", Tenures());
  const ShellResult outcome =
      RunShell(scratch_,
               "churnlab lifetime t.csv -o . && churnlab train t.csv --classifier logistic -o m && "
               "churnlab score m t.csv --value lifetime.churn --save-rate 0.5 --cost 2 -o s.csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Table scores = ReadTable(scratch_.Path("s.csv"), {}, context_);
  const std::vector<double> values =
      ReadTable(scratch_.Path("lifetimes.csv"), {}, context_).Get("lifetime_value").numbers;
  for (size_t row = 0; row < scores.rows(); ++row) {
    if (values[row] == 0) continue;
    EXPECT_NEAR(scores.Get("expected_gain").numbers[row],
                scores.Get("churn_probability").numbers[row] * values[row] / 2 - 2, 1e-3);
  }
  for (const char* words : {"m t.csv --value lifetime.churn -o lifetime.churn",
                            "lifetime.churn t.csv --top 5 -o s.csv", "m t.csv --value m -o s.csv"})
    EXPECT_EQ(RunShell(scratch_, std::string("churnlab score ") + words).status, 2) << words;
}

}  // namespace
}  // namespace churnlab
