#include "analysis/lifetime/buyers.h"
#include "math/survival/cox.h"
#include "math/survival/kaplan_meier.h"
#include "math/survival/measures.h"
#include "support/support.h"

namespace churnlab {
namespace {

using enum Ending;

// Whole tenures, so that many tie; a third enter late.
std::vector<Stay> TiedStays(size_t count, uint64_t seed, std::vector<float>& design) {
  std::vector<Stay> stays;
  for (size_t i = 0; i < count; ++i) {
    Dice dice(i, seed);
    const double first = design.emplace_back(dice.Normal());
    design.push_back(static_cast<float>(dice.Below(2)));
    const double time = std::ceil(-6 * std::log(dice.Uniform()) * std::exp(-first / 2));
    stays.push_back({time, dice.Below(4) == 0 ? kNone : kLeft,
                     dice.Below(3) == 0 ? std::floor(time * dice.Uniform()) : Stay::kFromStart});
  }
  return stays;
}

// Efron's partial likelihood, as it is defined.
double EfronByDefinition(const std::vector<Stay>& stays, const std::vector<float>& design, double a,
                         double b) {
  const auto risk = [&](size_t i) { return std::exp(a * design[2 * i] + b * design[2 * i + 1]); };
  double log = 0;
  for (const double time : RiskSets(stays).times) {
    double at_risk = 0, leaving = 0;
    int leavers = 0;
    for (size_t i = 0; i < stays.size(); ++i) {
      if (stays[i].entry < time && time <= stays[i].time) at_risk += risk(i);
      if (stays[i].time != time || !stays[i].left()) continue;
      log += std::log(risk(i));
      leaving += risk(i);
      ++leavers;
    }
    for (int k = 0; k < leavers; ++k) log -= std::log(at_risk - leaving * k / leavers);
  }
  return log;
}

TEST(KaplanMeier, MatchesACaseWorkedByHand) {
  const std::vector<Stay> stays = {{1, kLeft},  {2, kNone}, {3, kLeft},
                                   {3, kOther}, {5, kNone}, {4, kLeft, 2}};
  const KaplanMeier curve(stays);
  EXPECT_EQ(curve.AtRisk(2), 4);
  EXPECT_EQ(curve.AtRisk(3), 4);
  EXPECT_DOUBLE_EQ(curve.Share(0.5).value, 1);
  EXPECT_DOUBLE_EQ(curve.Share(3).value, 0.8 * 0.5);
  EXPECT_DOUBLE_EQ(curve.ShareReaching(3), 0.8);
  EXPECT_NEAR(curve.Share(1).low, 0.2038, 1e-4);
  EXPECT_NEAR(curve.Share(1).high, 0.9692, 1e-4);
  EXPECT_DOUBLE_EQ(curve.Incidence(kOther, 4).value, 0.8 / 4);
  EXPECT_DOUBLE_EQ(curve.Incidence(kLeft, 4).value, 0.2 + 0.8 / 4 + 0.4 / 2);
  EXPECT_EQ(curve.Median(), 3);
}

TEST(KaplanMeier, WithOneEndingTheIncidenceHasGreenwoodsError) {
  std::vector<float> unused;
  const KaplanMeier curve(TiedStays(200, 1, unused));
  const auto error = [](const Estimate& share) {
    return std::log(std::log(share.low) / std::log(share.value)) * share.value *
           std::log(share.value);
  };
  EXPECT_NEAR(curve.Incidence(kLeft, 5).value, 1 - curve.Share(5).value, 1e-12);
  EXPECT_NEAR(error(curve.Incidence(kLeft, 5)), error(curve.Share(5)), 1e-9);
}

TEST(Cox, FindsThePeakAndTheCurvatureOfTheDefinedLikelihood) {
  for (const uint64_t seed : {1, 2, 3}) {
    std::vector<float> design;
    const std::vector<Stay> stays = TiedStays(150, seed, design);
    const CoxFit fit = FitCox(design, RiskSets(stays), Context());
    constexpr double kStep = 1e-3;
    const auto at = [&](int a, int b) {
      return EfronByDefinition(stays, design, fit.coefficients[0] + a * kStep,
                               fit.coefficients[1] + b * kStep);
    };
    EXPECT_NEAR(fit.log_likelihood, at(0, 0), 1e-8);
    EXPECT_NEAR(at(1, 0), at(-1, 0), 1e-6);
    EXPECT_NEAR(at(0, 1), at(0, -1), 1e-6);
    const double first = 2 * at(0, 0) - at(1, 0) - at(-1, 0);
    const double second = 2 * at(0, 0) - at(0, 1) - at(0, -1);
    const double both = (at(1, -1) + at(-1, 1) - at(1, 1) - at(-1, -1)) / 4;
    EXPECT_NEAR(fit.errors[0], kStep * std::sqrt(second / (first * second - both * both)), 1e-5);
  }
}

TEST(Cox, ConstantRepeatedAndSeparatingTermsDoNotStopIt) {
  std::vector<float> two;
  const std::vector<Stay> stays = TiedStays(300, 1, two);
  std::vector<float> design;
  for (size_t i = 0; i < stays.size(); ++i)
    design.insert(design.end(),
                  {two[2 * i], 1, 2 * two[2 * i], !stays[i].left() && i % 2 == 0 ? 1.0F : 0.0F});
  const CoxFit fit = FitCox(design, RiskSets(stays), Context());
  using enum CoxFit::Term;
  EXPECT_THAT(fit.terms, ElementsAre(kFree, kRedundant, kRedundant, kShrunk));
  EXPECT_NEAR(fit.coefficients[0], 0.5, 0.2);
  EXPECT_THAT(fit.coefficients[3], AllOf(testing::Lt(-1), testing::Gt(-5)));
}

TEST(SurvivalMeasures, ConcordanceCountsEveryPairThatCanBeCompared) {
  std::vector<float> design;
  const std::vector<Stay> stays = TiedStays(120, 4, design);
  std::vector<double> risks;
  for (size_t i = 0; i < stays.size(); ++i) risks.push_back(std::round(2 * design[2 * i]));
  double right = 0, pairs = 0;
  for (size_t i = 0; i < stays.size(); ++i) {
    for (size_t j = 0; j < stays.size() && stays[i].left(); ++j) {
      if (stays[j].time < stays[i].time || (stays[j].time == stays[i].time && stays[j].left()))
        continue;
      ++pairs;
      right += risks[i] == risks[j] ? 0.5 : risks[i] > risks[j] ? 1 : 0;
    }
  }
  EXPECT_DOUBLE_EQ(Concordance(stays, risks, AllRows(stays.size()), Context()).value,
                   right / pairs);
}

TEST(SurvivalMeasures, ThoseStillSeenStandInForTheCensored) {
  const std::vector<Stay> stays = {{1, kLeft}, {1, kNone}, {2, kLeft}, {3, kNone}};
  // A third of those who outlast the first leaver are lost, so the later two count 1.5 times.
  EXPECT_NEAR(IntegratedBrier(stays, std::vector{2.0}, std::vector{0.5F, 0.9F, 0.25F, 0.75F},
                              AllRows(4), Context())
                  .value,
              (0.25 + 1.5 * 0.0625 + 1.5 * 0.0625) / 4, 1e-12);
}

TEST(HazardCurve, ExpectedTimesAreThoseOfTheClosedForms) {
  const std::vector<double> knots = {0, 1, 2, 3};
  HazardCurve curve{knots, /*stepped=*/false, {0, 0.1, 0.2, 0.3}, 0.1};
  EXPECT_NEAR(curve.ExpectedTime(0.5, 10, 0.02).all, -std::expm1(-1.2) / 0.12, 1e-12);
  EXPECT_NEAR(curve.ExpectedTime(1, 10, 0).past_the_data, (std::exp(-0.2) - std::exp(-1)) / 0.1,
              1e-12);
  curve.stepped = true;
  EXPECT_NEAR(curve.ExpectedTime(1, 10, 0).all, std::expm1(-1) / std::expm1(-0.1), 1e-12);
  EXPECT_NEAR(curve.Share(2, 7), std::exp(-0.5), 1e-12);
}

TEST(BgNbd, ExpectsWhatThePapersExampleDoesAndNeverOverflows) {
  // Fader, Hardie and Lee (2005), in days: two repeats, the last at week 30.43 of 38.86.
  const BgNbd paper{0.2426, 7 * 4.4136, 0.7929, 2.4259};
  EXPECT_NEAR(ChanceAlive(paper, {2, 213, 272}) * PurchasesIfAlive(paper, 2, 272, 273), 1.226,
              1e-3);
  for (const double a : {0.5, 1.0, 3.0}) {
    const BgNbd model{0.5, 10, a, 2};
    EXPECT_THAT(PurchasesIfAlive(model, 3000, 3600, 365),
                AllOf(testing::Gt(250), testing::Lt(310)));
    EXPECT_EQ(ChanceAlive(model, {3000, 3000, 30'000}), 0);
  }
}

TEST(TimeUnits, AnAnniversaryIsAWholeNumberOfMonths) {
  const auto months = [](const char* from, const char* to) {
    return UnitsBetween(DayAt(ParseValue(from, true).value_or(0)),
                        DayAt(ParseValue(to, true).value_or(0)), TimeUnit::kMonth);
  };
  EXPECT_EQ(months("2023-02-01", "2023-03-01"), 1);
  EXPECT_EQ(months("2023-01-31", "2023-02-28"), 1);
  EXPECT_EQ(months("2023-02-28", "2024-03-31"), 13);
  EXPECT_NEAR(months("2023-01-20", "2023-02-05"), 0.5, 0.02);
}

}  // namespace
}  // namespace churnlab
