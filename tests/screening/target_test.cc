#include <fmt/format.h>

#include "analysis/screening/screening.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Targets : public TableTest {
 protected:
  // The column takes the values in turn, between a number and an unrelated flag.
  Table WithColumn(const std::string& name, const Texts& values) {
    return ReadText(MakeCsv("fee," + name + ",auto_pay", 60, [&](size_t row, Dice& dice) {
      return fmt::format("{:.2f},{},{}", dice.Normal(), values[row % values.size()],
                         row % 7 == 0 ? "yes" : "no");
    }));
  }

  // Such as "lapse = 1: 20 of 60".
  std::string Found(const std::string& name, const Texts& values, const RoleOptions& options = {}) {
    const TableSummary summary =
        Screen(WithColumn(name, values), options, TargetNeed::kRequired, context_).summary;
    return fmt::format("{} = {}: {} of {}", summary.target, summary.positive, summary.positives,
                       summary.labelled);
  }
};

TEST_F(Targets, ANameThatMeansLeavingTakesYesEvenIfMostHaveLeft) {
  for (const std::string name : {"Churn", "ISCHURNED", "churned_in_90_days", "lapse", "is_deleted",
                                 "Termd", "LeaveOrNot", "cancelou", "baja", "Résilié", "gekündigt",
                                 "abbandono", "opgezegd", "Ayrıldı", "是否流失", "解約フラグ"})
    EXPECT_EQ(Found(name, {"1", "1", "0"}), name + " = 1: 40 of 60");
  EXPECT_EQ(Found("abandono", {"Sí", "No"}), "abandono = Sí: 30 of 60");
  EXPECT_EQ(Found("churn", {"1", "-1"}), "churn = 1: 30 of 60");
}

TEST_F(Targets, ANameThatMeansStayingTakesNo) {
  for (const std::string name : {"Subscriber", "retained", "is_active", "not_churned"}) {
    EXPECT_EQ(Found(name, {"NO", "NO", "YES"}), name + " = NO: 40 of 60");
    EXPECT_EQ(Found(name, {"NO", "NO", "YES"}, {.target = name}), name + " = NO: 40 of 60");
  }
}

TEST_F(Targets, AStatusIsReadByItsValues) {
  EXPECT_EQ(Found("estado", {"Cancelado", "Activo"}), "estado = Cancelado: 30 of 60");
  EXPECT_EQ(Found("x", {"Churned", "Churned", "Not churned"}), "x = Churned: 40 of 60");
  EXPECT_EQ(Found("Customer Status", {"Churned", "Stayed", "Joined"}),
            "Customer Status = Churned: 20 of 40");
  EXPECT_EQ(Found("status",
                  {"active", "past_due", "canceled", "canceled", "expired", "Likely to cancel"}),
            "status = canceled: 30 of 60");
}

TEST_F(Targets, AnExitDateSaysWhoLeftByTheAsOfDate) {
  const Texts dates = {"2024-01-15", "", "2024-06-20", "9999-12-31"};
  EXPECT_EQ(Found("canceled_at", dates), "canceled_at = a date: 30 of 60");
  EXPECT_EQ(Found("canceled_at", dates, {.as_of = "2024-03-01"}), "canceled_at = a date: 15 of 60");
  EXPECT_EQ(Found("x", dates, {.target = "x"}), "x = a date: 30 of 60");
  EXPECT_EQ(Found("a,Cancellation Year", {"1,2018", "2,", "3,2016", "4,"}),
            "Cancellation Year = a date: 30 of 60");
}

TEST_F(Targets, YesIsTheEventUnderANeutralNameThatTheUserGave) {
  EXPECT_EQ(Found("x", {"true", "true", "false"}, {.target = "x"}), "x = true: 40 of 60");
  EXPECT_EQ(Found("y", {"1", "0", "0"}), "y = 1: 20 of 60");
}

TEST_F(Targets, WithoutEvidenceTheCandidatesAreListed) {
  const auto refusal = [&](const std::string& name, const Texts& values,
                           const RoleOptions& options = {}) {
    return Refusal([&] { Found(name, values, options); });
  };
  for (const char* name : {"paid", "y", "IsActiveMember", "cancelled_orders", "churn_risk"})
    EXPECT_THAT(refusal(name, {"1", "1", "0"}), AllOf(HasSubstr(name), HasSubstr("--target")));
  EXPECT_THAT(refusal("last_order", {"delivered", "cancelled"}), HasSubstr("--target"));
  EXPECT_THAT(refusal("status", {"active"}), HasSubstr("Nobody"));
  EXPECT_THAT(refusal("churn", {"1", "1", "2"}), HasSubstr("--positive"));
  EXPECT_THAT(refusal("x", {"a", "a", "b"}, {.target = "x"}), HasSubstr("--positive"));
  EXPECT_THAT(refusal("churn_30d,churn_90d", {"0,0", "0,1", "1,1"}), HasSubstr("they differ"));
  EXPECT_EQ(Found("churn_last_year,Churned", {"0,0", "0,1", "1,1"}), "Churned = 1: 40 of 60");
}

}  // namespace
}  // namespace churnlab
