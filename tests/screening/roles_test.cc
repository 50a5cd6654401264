#include <fmt/format.h>

#include "analysis/screening/screening.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Roles : public TableTest {
 protected:
  using Maker = std::function<std::string(size_t row, bool left, Dice&)>;

  // Screens one more column beside an honest feature and a target, and returns its role.
  std::string RoleOf(const std::string& name, const Maker& cell, const RoleOptions& options = {},
                     size_t rows = 400) {
    const Table table = ReadText(MakeCsv(name + "\tfee\tchurn", rows, [&](size_t row, Dice& dice) {
      const bool left = dice.Below(4) == 0;
      const double fee = dice.Normal() + (left ? 1 : 0);
      return fmt::format("{}\t{:.3f}\t{}", cell(row, left, dice), fee, left ? "yes" : "no");
    }));
    const TableSummary summary = Inspect(table, options, context_);
    EXPECT_EQ(summary.columns[1].role, Role::kFeature);
    return std::string(Name(summary.columns[0].role));
  }

  // Fills `pattern` with a number below `bound`.
  static Maker Drawn(const std::string& pattern, int bound) {
    return [=](size_t, bool, Dice& dice) {
      return fmt::format(fmt::runtime(pattern), dice.Below(bound));
    };
  }

  TableSummary Summary(const std::string& text, const RoleOptions& options = {}) {
    return Screen(ReadText(text), options, TargetNeed::kRequired, context_).summary;
  }
};

TEST_F(Roles, TheTargetIgnoresLetterCaseAndBlanksAreNotStayers) {
  const TableSummary summary =
      Summary("x,churn\n1,Yes\n2,YES\n3,no\n4,No\n5,NO\n6,\n7,NA\n", {.positive = "yes"});
  EXPECT_EQ(summary.positives, 2);
  EXPECT_EQ(summary.labelled, 5);
}

TEST_F(Roles, ATargetWithoutTwoClassesIsRefusedWithItsValues) {
  EXPECT_THAT(Refusal([&] { Summary("churn,paid\nno,0\nno,1\n"); }),
              AllOf(HasSubstr("\"churn\""), HasSubstr("\"no\"")));
  const std::string three = "x,status\n1,green\n2,amber\n3,closed\n";
  EXPECT_THAT(
      Refusal([&] { Summary("x,status\n1,green\n2,amber\n3,red\n", {.target = "status"}); }),
      AllOf(HasSubstr("\"amber\", \"green\" and \"red\""), HasSubstr("--positive")));
  EXPECT_EQ(Summary(three, {.target = "status", .positive = "closed"}).positives, 1);
  EXPECT_THAT(Refusal([&] { Summary(three, {.target = "status", .positive = "gone"}); }),
              HasSubstr("no row has the value \"gone\""));
}

TEST_F(Roles, SpellingsOfOneLevelAreMergedUnlessKept) {
  const Table table = ReadText(
      "city,churn\nSão Paulo,0\nSÃO  PAULO,1\nSa\u0303o\u00a0Paulo.,0\nSão Paulo,1\n07,0\n7,0\n");
  const auto cities = [&](const RoleOptions& options) {
    return Screen(table, options, TargetNeed::kRequired, context_).table.Get("city").spec.levels;
  };
  EXPECT_THAT(cities({}), ElementsAre("07", "7", "São Paulo"));
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("2 other spellings")));
  EXPECT_EQ(cities({.keep = {"city"}}).size(), 5);
}

TEST_F(Roles, Identifiers) {
  EXPECT_EQ(RoleOf("x", Drawn("K{}", 8'000'000)), "id");
  EXPECT_EQ(RoleOf("x", [](size_t row, bool, Dice&) { return std::to_string(5000 + row); }), "id");
  EXPECT_EQ(RoleOf("Unnamed: 0", [](size_t row, bool, Dice&) { return std::to_string(9 * row); }),
            "id");
  EXPECT_EQ(RoleOf("CLIENTNUM", Drawn("{}", 8'000'000)), "id");
  EXPECT_EQ(RoleOf("customerID", Drawn("{}", 100)), "id");
  EXPECT_EQ(RoleOf("x", Drawn("{}", 8'000'000), {.id = "x"}), "id");
}

TEST_F(Roles, PersonalColumns) {
  EXPECT_EQ(RoleOf("x", Drawn("u{}@example.com", 9000)), "personal");
  EXPECT_EQ(RoleOf("x", Drawn("+1 555 010 {:04}", 9000)), "personal");
  EXPECT_EQ(RoleOf("x", Drawn("{} Sample Street", 9000)), "personal");
  EXPECT_EQ(RoleOf("Surname", Drawn("N{}", 60)), "personal");
  EXPECT_EQ(RoleOf("姓名", Drawn("客{}", 9000)), "personal");
  EXPECT_EQ(RoleOf("Phone Number", Drawn("555{:07}", 900'000)), "personal");
  EXPECT_EQ(RoleOf("home_phone_2", Drawn("555{:07}", 900'000)), "personal");
  EXPECT_EQ(RoleOf("Account Holder", Drawn("N{}", 90)), "personal");
  EXPECT_EQ(RoleOf("password", Drawn("pw{}", 9000)), "personal");
}

TEST_F(Roles, HonestColumnsWithSuspiciousNamesOrShapesStayFeatures) {
  EXPECT_EQ(RoleOf("income", Drawn("{}", 8'000'000)), "feature");
  EXPECT_EQ(RoleOf("amount_paid", Drawn("{}", 8'000'000)), "feature");
  EXPECT_EQ(RoleOf("address", Drawn("{}", 50)), "feature");
  EXPECT_EQ(RoleOf("PhoneService", Drawn("v{}", 2)), "feature");
  EXPECT_EQ(RoleOf("mobile_minutes", Drawn("{}", 9000)), "feature");
  EXPECT_EQ(RoleOf("plan_name", Drawn("plan {}", 30)), "feature");
  for (const char* name : {"billing_plan_name", "partner_name", "store_address"})
    EXPECT_EQ(RoleOf(name, Drawn("v{}", 15)), "feature") << name;
  for (const char* name : {"account_manager_id", "account_code", "Member"})
    EXPECT_EQ(RoleOf(name, Drawn("{}", 30)), "feature") << name;
  EXPECT_EQ(RoleOf("months_as_customer", Drawn("{}", 200)), "feature");
  EXPECT_EQ(RoleOf("bytes_mobile",
                   [](size_t, bool, Dice& dice) {
                     return fmt::format("{:.0f}", std::exp(20 + 2 * dice.Normal()));
                   }),
            "feature");
  EXPECT_EQ(RoleOf("store_id", Drawn("{}", 40)), "feature");
  EXPECT_EQ(RoleOf(
                "x",
                [](size_t, bool, Dice& dice) {
                  return std::to_string(dice.Below(2) * dice.Below(90'000));
                },
                {}, 5000),
            "feature");
  // An AUC of about 0.86.
  EXPECT_EQ(
      RoleOf("x", [](size_t, bool left,
                     Dice& dice) { return std::to_string(dice.Normal() + (left ? 1.5 : 0)); }),
      "feature");
}

TEST_F(Roles, LeaksAreSetAsideUnlessKept) {
  const Maker flag = [](size_t row, bool left, Dice&) { return left != (row == 7) ? "1" : "0"; };
  EXPECT_EQ(RoleOf("returned", flag), "leak");
  EXPECT_THAT(context_.warnings(),
              ElementsAre(AllOf(HasSubstr("\"returned\""), HasSubstr("AUC"), HasSubstr("--keep"))));
  EXPECT_EQ(RoleOf("returned", flag, {.keep = {"returned"}}), "feature");
  EXPECT_EQ(
      RoleOf("note", [](size_t row, bool left,
                        Dice&) { return left ? fmt::format("said goodbye on call {}", row) : ""; }),
      "leak");
  EXPECT_EQ(RoleOf("ended",
                   [](size_t row, bool left, Dice&) {
                     return left && row % 2 == 0 ? fmt::format("2023-01-{:02}", 1 + row % 28) : "";
                   }),
            "leak");
}

TEST_F(Roles, AMarkThatOnlyChurnersHaveIsALeakWhateverStayersHold) {
  const auto marking = [](const std::string& mark, const std::string& usual,
                          size_t tenths) -> Maker {
    return [=](size_t row, bool left, Dice& dice) {
      return fmt::format(fmt::runtime(left && row % 10 < tenths ? mark : usual),
                         1 + dice.Below(80));
    };
  };
  EXPECT_EQ(RoleOf("reason", marking("r{}", "None", 7)), "leak");
  EXPECT_EQ(RoleOf("closing_fee", marking("{}", "0", 7)), "leak");
  EXPECT_EQ(RoleOf("next_bill", marking("", "{}", 7)), "leak");
  EXPECT_EQ(RoleOf("rare_fee", marking("{}", "0", 3)), "feature");
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("\"rare_fee\" may be a leak")));
}

TEST_F(Roles, ARangeThatOnlyChurnersHaveIsALeakAndAStrongDriverIsNot) {
  EXPECT_EQ(RoleOf("days", [](size_t, bool left,
                              Dice& dice) { return std::to_string(dice.Below(left ? 90 : 30)); }),
            "leak");
  const Maker visits = [](size_t, bool left, Dice& dice) {
    return fmt::format("{:.1f}", dice.Normal() - (left ? 2.1 : 0));
  };
  EXPECT_EQ(RoleOf("visits", visits, {}, 3000), "feature");
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("\"visits\" may be a leak")));
}

TEST_F(Roles, AStartDateThatGivesTheExitDateWithTheTenureIsALeak) {
  const TableSummary summary =
      Summary(MakeCsv("start,months,churn", 600, [](size_t row, Dice& dice) {
        // Slips must not hide it.
        if (row < 2) return std::string(row == 0 ? "1899-12-30,1445,0" : "2023-01-01,-10,1");
        const int age = 2 + dice.Below(48);
        const bool left = dice.Below(3) == 0;
        const int start = 2024 * 12 - age;
        return fmt::format("{}-{:02}-01,{},{}", start / 12, 1 + start % 12,
                           left ? dice.Below(age - 1) : age, left ? 1 : 0);
      }));
  EXPECT_EQ(summary.columns[0].role, Role::kLeak);
  EXPECT_THAT(summary.columns[0].reason, HasSubstr("\"months\""));
  EXPECT_EQ(summary.columns[1].role, Role::kFeature);
}

TEST_F(Roles, ConstantsFreeTextAndDroppedColumnsAreNotFeatures) {
  EXPECT_EQ(RoleOf("x", Drawn("v{}", 1)), "constant");
  EXPECT_EQ(RoleOf("x", Drawn("asked about the bill for order {}", 9000)), "dropped");
  EXPECT_EQ(RoleOf("x", Drawn("{}.5 GB", 900'000)), "dropped");
  EXPECT_EQ(RoleOf("x", Drawn("v{}", 3), {.drop = {"x"}}), "dropped");
  EXPECT_THAT(Refusal([&] { RoleOf("x", Drawn("v{}", 3), {.drop = {"y"}}); }),
              HasSubstr("no column \"y\" for --drop"));
  EXPECT_THAT(Refusal([&] { RoleOf("x", Drawn("v{}", 3), {.drop = {"x"}, .keep = {"x"}}); }),
              HasSubstr("one role"));
}

}  // namespace
}  // namespace churnlab
