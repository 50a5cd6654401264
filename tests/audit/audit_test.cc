#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/support.h"

namespace churnlab {
namespace {

using testing::IsSupersetOf;

constexpr const char* kHeader = "months,fee,calls,usage,plan,region,router,churned";
constexpr size_t kAuditedRows = 1200;

struct Recipe {
  // Each seed is another set of customers.
  uint64_t seed = 1;
  // Added to the numbers, in standard deviations.
  double jitter = 0;
  // Whether each column comes from another customer.
  bool shuffled = false;
  double shift = 0;
};

Texts Customer(size_t row, const Recipe& recipe) {
  Dice dice(row, recipe.seed);
  Dice noise(row, 99);
  const auto number = [&](double value) {
    return fmt::format("{:.4f}", value + recipe.jitter * noise.Normal() + recipe.shift);
  };
  const double loyalty = dice.Normal();
  const int plan = dice.Below(4);
  return {number(loyalty),
          number(plan + 0.5 * dice.Normal()),
          number(0.7 * dice.Normal() - loyalty),
          number(dice.Normal()),
          fmt::format("p{}", plan),
          fmt::format("r{}", dice.Below(8)),
          plan == 0 ? "none" : "rented",
          loyalty + dice.Normal() < -0.8 ? "yes" : "no"};
}

std::string CustomersCsv(const Recipe& recipe, size_t rows = kAuditedRows) {
  return MakeCsv(kHeader, rows, [&](size_t row, Dice&) {
    std::string line;
    for (size_t c = 0; c < 8; ++c)
      line +=
          (c == 0 ? "" : ",") + Customer(recipe.shuffled ? (row + 37 * c) % rows : row, recipe)[c];
    return line;
  });
}

class AuditTest : public TableTest {
 protected:
  AuditSummary Judge(const std::string& synthetic) {
    return Audit(ReadText(CustomersCsv({})), ReadText(CustomersCsv({.seed = 2}, 600)),
                 ReadText(synthetic), {}, context_);
  }
};

TEST_F(AuditTest, OtherRealCustomersPassAndFireNoAttack) {
  const AuditSummary audit = Judge(CustomersCsv({.seed = 3}));
  EXPECT_EQ(audit.Outcome(), AuditOutcome::kPass);
  EXPECT_LT(audit.privacy.membership_tpr, 0.03);
  EXPECT_NEAR(audit.fidelity.detector_auc, 0.5, 0.05);
  EXPECT_GT(audit.fidelity.shape, 0.96);
  EXPECT_NEAR(audit.synthetic_auc.value_or(0), audit.real_auc.value_or(1), 0.03);
  EXPECT_EQ(audit.privacy.exact_copies, 0);
  EXPECT_NEAR(audit.privacy.closer_to_train, 0.5, 0.07);
  EXPECT_NEAR(audit.privacy.membership_auc, 0.5, 0.05);
  EXPECT_LT(audit.privacy.inference_risk, 0.1);
  EXPECT_LT(audit.privacy.singling_out_risk, 0.1);
  EXPECT_NEAR(audit.privacy.dcr.median / audit.holdout_privacy.dcr.median, 1, 0.15);
}

TEST_F(AuditTest, ACopyFailsEveryPrivacyCheckAndNoOther) {
  const AuditSummary audit = Judge(CustomersCsv({}));
  EXPECT_THAT(audit.failures, ElementsAre(AuditFailure::kExactCopies, AuditFailure::kExactValues,
                                          AuditFailure::kNearCopies, AuditFailure::kCloserToTrain,
                                          AuditFailure::kMembership, AuditFailure::kMostExposed,
                                          AuditFailure::kInference, AuditFailure::kSinglingOut));
  EXPECT_EQ(audit.privacy.membership_tpr, 1);
  EXPECT_THAT(audit.examples.columns, IsEmpty());
  EXPECT_EQ(audit.privacy.exact_copies, kAuditedRows);
  EXPECT_NEAR(audit.privacy.closer_to_train, 1, 1e-9);
  EXPECT_NEAR(audit.privacy.dcr.median, 0, 1e-6);
  EXPECT_NEAR(audit.fidelity.shape, 1, 1e-9);
  EXPECT_NEAR(audit.fidelity.trend, 1, 1e-9);
}

TEST_F(AuditTest, SlightNoiseDoesNotHideACopy) {
  const AuditSummary audit = Judge(CustomersCsv({.jitter = 0.03}));
  EXPECT_EQ(audit.privacy.exact_copies, 0);
  EXPECT_THAT(audit.failures,
              IsSupersetOf({AuditFailure::kCloserToTrain, AuditFailure::kMembership}));
}

TEST_F(AuditTest, ShuffledColumnsFailOnExactValuesAndFidelity) {
  const AuditSummary audit = Judge(CustomersCsv({.shuffled = true}));
  EXPECT_THAT(audit.failures, ElementsAre(AuditFailure::kExactValues, AuditFailure::kAssociations,
                                          AuditFailure::kChurnModel));
  EXPECT_THAT(audit.exact_value_columns, ElementsAre("months", "fee", "calls", "usage"));
  EXPECT_NEAR(audit.fidelity.shape, 1, 1e-9);
  EXPECT_GT(audit.fidelity.detector_auc, 0.85);
  EXPECT_LT(audit.synthetic_auc.value_or(1), 0.65);
}

TEST_F(AuditTest, ShiftedNumbersFailOnShapeByTheKolmogorovDistance) {
  const AuditSummary audit = Judge(CustomersCsv({.seed = 3, .shift = 2}));
  EXPECT_THAT(audit.failures, Contains(AuditFailure::kShape));
  // Two unit normals 2 apart differ most, by 0.683, midway.
  EXPECT_NEAR(audit.fidelity.shapes.at(0), 1 - 0.683, 0.04);
  EXPECT_LT(audit.detector_importance.at(5), audit.detector_importance.at(0));
}

TEST_F(AuditTest, AnEighthOfNearCopiesFails) {
  const std::string copies = CustomersCsv({.jitter = 0.001}, kAuditedRows / 8);
  const AuditSummary audit =
      Judge(CustomersCsv({.seed = 3}, kAuditedRows * 7 / 8) + copies.substr(copies.find('\n') + 1));
  EXPECT_THAT(audit.failures, Contains(AuditFailure::kNearCopies));
  EXPECT_NEAR(audit.privacy.near_copy_risk, 0.125, 0.02);
}

TEST_F(AuditTest, OneVerbatimRowFails) {
  const std::string copy = CustomersCsv({}, 1);
  const AuditSummary audit = Judge(CustomersCsv({.seed = 3}) + copy.substr(copy.find('\n') + 1));
  EXPECT_THAT(audit.failures, ElementsAre(AuditFailure::kExactCopies));
  EXPECT_EQ(audit.privacy.verbatim_customers, 1);
}

TEST_F(AuditTest, CoarseColumnsCopiedTogetherFail) {
  const auto people = [&](uint64_t known, uint64_t rest, size_t rows) {
    return ReadText(MakeCsv("age,sex,district,health,a,b,c,d,e,f", rows, [&](size_t row, Dice&) {
      Dice own(row, known);
      Dice other(row, rest + 10);
      std::string line = std::to_string(20 + own.Below(50));
      for (const int levels : {2, 20, 4}) line += fmt::format(",k{}", own.Below(levels));
      for (const int levels : {3, 9, 30, 40, 2, 5})
        line += fmt::format(",v{}", other.Below(levels));
      return line;
    }));
  };
  const auto audit = [&](uint64_t known) {
    return Audit(people(1, 1, 1200), people(2, 2, 400), people(known, 3, 1200), {}, context_);
  };
  EXPECT_THAT(audit(1).copied_together, ElementsAre("age", "sex", "district", "health"));
  EXPECT_THAT(audit(3).failures, IsEmpty());
}

TEST_F(AuditTest, CustomersAreCountedAndNotTheirRows) {
  const auto panel = [&](uint64_t seed, size_t customers) {
    return ReadText(
        MakeCsv("customer_id,salary,score,usage", customers * 10, [&](size_t row, Dice& dice) {
          Dice own(row / 10, seed);
          const double salary = 50'000 + 9000 * own.Normal();
          return fmt::format("C{}-{},{:.2f},{:.3f},{}", seed, row / 10, salary, own.Normal(),
                             dice.Below(20));
        }));
  };
  const AuditSummary audit = Audit(panel(1, 120), panel(2, 30), panel(3, 120), {}, context_);
  EXPECT_THAT(audit.failures, IsEmpty());
  EXPECT_EQ(audit.train_customers, 120);
  EXPECT_EQ(audit.holdout_customers, 30);
  EXPECT_GT(audit.rows_needed, 120);
}

TEST_F(AuditTest, AFewExactValuesOfASparseColumnOrRenamedPhonesFail) {
  const auto people = [&](const char* phone_heading, const char* phone, uint64_t phones,
                          uint64_t bonuses, size_t rows) {
    return ReadText(MakeCsv(fmt::format("{},bonus,x", phone_heading), rows, [&](size_t row, Dice&) {
      return fmt::format(fmt::runtime(phone), Dice(row, phones).Below(9'000'000)) +
             (row % 40 == 0 ? fmt::format(",{:.2f}", 9000 * Dice(row, bonuses).Uniform()) : ",") +
             fmt::format(",{:.3f}", Dice(row, 10 + rows + phones + bonuses).Normal());
    }));
  };
  const auto audit = [&](const Table& synthetic) {
    return Audit(people("phone", "+49 30 {:07}", 1, 1, 800),
                 people("phone", "+49 30 {:07}", 2, 2, 120), synthetic, {}, context_);
  };
  EXPECT_THAT(audit(people("phone", "+49 30 {:07}", 3, 1, 800)).exact_value_columns,
              ElementsAre("bonus"));
  EXPECT_THAT(audit(people("contact", "+49-30-{:07}", 1, 4, 800)).copied_columns,
              ElementsAre("phone"));
}

TEST_F(AuditTest, ColumnsThatFollowFromOneAreNotMistakenForCopying) {
  const auto bills = [&](uint64_t seed, size_t rows) {
    return ReadText(MakeCsv("months,start,price,total,region", rows, [&](size_t row, Dice&) {
      Dice dice(row, seed);
      const int months = 1 + dice.Below(72);
      const int price = 17 + 14 * dice.Below(3);
      return fmt::format("{},{},{},{},r{}", months, 5000 - 30 * months, price, months * price,
                         dice.Below(4));
    }));
  };
  for (uint64_t seed = 3; seed < 7; ++seed)
    EXPECT_THAT(Audit(bills(1, 500), bills(2, 150), bills(seed, 500), {}, context_).failures,
                IsEmpty())
        << seed;
}

TEST_F(AuditTest, SwappedLabelsFail) {
  Table swapped = ReadText(CustomersCsv({.seed = 3}));
  std::swap(swapped.columns.back().spec.levels.at(0), swapped.columns.back().spec.levels.at(1));
  EXPECT_THAT(Audit(ReadText(CustomersCsv({})), ReadText(CustomersCsv({.seed = 2}, 600)), swapped,
                    {}, context_)
                  .failures,
              Contains(AuditFailure::kChurnModel));
}

TEST_F(AuditTest, AHoldoutThatWasTrainedOnIsRefused) {
  const Table train = ReadText(CustomersCsv({}, 300));
  EXPECT_THAT(Refusal([&] { Audit(train, train, train, {}, context_); }), HasSubstr("--holdout"));
}

TEST_F(AuditTest, RealAddressesFailAndSerialNumbersDoNot) {
  const auto people = [&](uint64_t seed, size_t first_address) {
    return ReadText(MakeCsv("id,email,x", 300, [&](size_t row, Dice&) {
      return fmt::format("{},u{}@example.com,{:.4f}", row + (seed == 2 ? 300 : 0),
                         first_address + row, Dice(row, seed).Normal());
    }));
  };
  const AuditSummary copied = Audit(people(1, 0), people(2, 300), people(3, 0), {}, context_);
  EXPECT_THAT(copied.failures, ElementsAre(AuditFailure::kPersonalValues));
  EXPECT_THAT(copied.copied_columns, ElementsAre("email"));
  Table one_real = people(3, 600);
  one_real.columns[1].texts[0] = "U7@example.com";
  EXPECT_THAT(Audit(people(1, 0), people(2, 300), one_real, {}, context_).copied_columns,
              ElementsAre("email"));
  EXPECT_THAT(Audit(people(1, 0), people(2, 300), people(3, 600), {}, context_).failures,
              IsEmpty());
}

TEST_F(AuditTest, DriftOverTimeIsNotMistakenForCopying) {
  const Table table = ReadText(MakeCsv("period,x,y,churned", 1500, [](size_t row, Dice& dice) {
    const double x = dice.Normal();
    const size_t period = row / 300;
    const double y = dice.Normal() + static_cast<double>(period);
    return fmt::format("{},{:.3f},{:.3f},{}", period, x, y, x + dice.Normal() > 1 ? "yes" : "no");
  }));
  const StudySummary study = Study(table, {.time = "period"},
                                   {.generators = {"diffusion"},
                                    .strategies = {"fake"},
                                    .classifiers = {"logistic"},
                                    .scales = {1},
                                    .repeats = 1,
                                    .generator = {.steps = 300, .layers = {32}}},
                                   context_);
  EXPECT_NEAR(study.audits.at(0).privacy.membership_auc, 0.5, 0.07);
}

TEST_F(AuditTest, FewPatternsAreNotMistakenForCopying) {
  const auto flags = [&](uint64_t seed) {
    return ReadText(MakeCsv("a,b,c", 600, [&](size_t row, Dice&) {
      Dice dice(row, seed);
      return fmt::format("a{},b{},c{}", dice.Below(3), dice.Below(3), dice.Below(4));
    }));
  };
  const AuditSummary audit = Audit(flags(1), flags(2), flags(3), {}, context_);
  EXPECT_EQ(audit.privacy.exact_copies, 600);
  EXPECT_NEAR(audit.privacy.closer_to_train, 0.5, 0.03);
  EXPECT_THAT(audit.failures, IsEmpty());
}

TEST_F(AuditTest, TheCommandWritesBothFilesAndChecksCopying) {
  scratch_.Write("train.csv", CustomersCsv({}, 400));
  scratch_.Write("holdout.csv", CustomersCsv({.seed = 2}, 400));
  scratch_.Write("fresh.csv", CustomersCsv({.seed = 3}, 400));
  scratch_.Write("narrow.csv",
                 MakeCsv("months", 400, [](size_t row, Dice&) { return std::to_string(row); }));
  const auto run = [&](const std::string& options) {
    return RunShell(
        scratch_,
        "churnlab synth audit --train train.csv --holdout holdout.csv --out out --synthetic " +
            options);
  };
  EXPECT_EQ(run("fresh.csv --check").status, 0);
  EXPECT_EQ(run("train.csv").status, 0);
  EXPECT_EQ(run("train.csv --check").status, 3);
  EXPECT_THAT(scratch_.List("out"), ElementsAre("audit.html", "audit.json"));
  const auto document = nlohmann::json::parse(scratch_.Read("out/audit.json"));
  EXPECT_EQ(document.at("passed"), false);
  EXPECT_EQ(document.at("outcome"), "fail");
  EXPECT_EQ(document.at("privacy").at("exact_copies"), 400);
  scratch_.Write("few.csv", CustomersCsv({.seed = 3}, 35));
  const ShellResult few = run("few.csv --check --json");
  EXPECT_EQ(few.status, 3);
  const auto doubt = nlohmann::json::parse(few.out);
  EXPECT_EQ(doubt.at("outcome"), "inconclusive");
  EXPECT_EQ(doubt.at("passed"), false);
  EXPECT_GT(doubt.at("rows_needed"), 35);
  scratch_.Write("other.csv",
                 MakeCsv("x", 400, [](size_t row, Dice&) { return std::to_string(row); }));
  EXPECT_EQ(run("other.csv").status, 2);
  // A tool may leave columns out.
  const ShellResult narrow = run("narrow.csv");
  EXPECT_EQ(narrow.status, 0);
  EXPECT_THAT(narrow.err, AllOf(HasSubstr("narrow.csv"), HasSubstr("\"fee\"")));
}

}  // namespace
}  // namespace churnlab
