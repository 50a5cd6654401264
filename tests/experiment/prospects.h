#pragma once

#include <fmt/format.h>

#include "churnlab/campaign.h"
#include "math/metrics/logistic.h"
#include "support/support.h"

namespace churnlab {

// A customer whose risk rises with their calls to support, from about 15% to 65%.
struct Person {
  Person(size_t row, uint64_t seed) : dice(row, seed), id(fmt::format("C{}-{}", seed, row)) {}

  [[nodiscard]] double risk() const { return Sigmoid(-1.7 + 0.3 * calls + (plan == 0 ? 0.2 : 0)); }
  [[nodiscard]] std::string Columns() const {
    return fmt::format("{},{},{},{},{}", id, std::array{"basic", "plus", "max"}.at(plan), calls,
                       age, fee);
  }
  // The same luck whatever the offer.
  [[nodiscard]] bool Leaves(double effect) const { return luck < risk() - effect; }
  [[nodiscard]] std::string Row(bool offered, double effect) const {
    return fmt::format("{},{},{:d}", Columns(), offered ? "call" : "none",
                       Leaves(offered ? effect : 0));
  }

  Dice dice;
  std::string id;
  int plan = dice.Below(3);
  int calls = dice.Below(8);
  int age = 18 + dice.Below(60);
  int fee = 20 + dice.Below(60);
  double luck = dice.Uniform();
  bool heads = dice.Below(2) == 0;
};

inline constexpr const char* kPersonColumns = "customer_id,plan,calls,age,fee";

class CampaignTest : public TableTest {
 protected:
  // `more` names the columns after a person's own. An empty line leaves its person out.
  Table People(size_t count, uint64_t seed, const std::function<std::string(Person&)>& line,
               const std::string& more = ",offer,churned") {
    std::string text = kPersonColumns + more + '\n';
    for (size_t row = 0; row < count; ++row) {
      Person one(row, seed);
      if (const std::string cells = line(one); !cells.empty()) text += cells + '\n';
    }
    return ReadText(text);
  }
  Table ByLot(size_t count, uint64_t seed, double effect) {
    return People(count, seed, [&](const Person& one) { return one.Row(one.heads, effect); });
  }
  CampaignEffects Measured(Table table, const RoleOptions& roles = {.treatment = {"offer"}},
                           const MeasureOptions& options = {}) {
    return MeasureCampaign(std::move(table), roles, options, context_);
  }
  Training Learnt(Table table, const RoleOptions& roles = {.treatment = {"offer"}}) {
    return Train(std::move(table), roles, {.classifier = "logistic"}, context_);
  }
};

inline bool Covers(const Estimate& estimate, double truth) {
  return estimate.low <= truth && truth <= estimate.high;
}

}  // namespace churnlab
