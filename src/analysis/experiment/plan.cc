#include "base/fail.h"
#include "churnlab/campaign.h"
#include "math/metrics/proportions.h"

namespace churnlab {
namespace {

constexpr size_t kLargestGroup = 1'000'000'000'000;

// The least size for which `suffices` holds, as it does for all larger ones; nothing if none does.
template <typename Test>
std::optional<size_t> LeastSize(const Test& suffices) {
  size_t low = 1;
  size_t high = kLargestGroup;
  if (!suffices(high)) return std::nullopt;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    (suffices(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

CampaignPlan PlanCampaign(const PlanOptions& options) {
  if (!(options.churn_rate > 0 && options.churn_rate < 1))
    Fail("[[churn-rate]] is a share between 0 and 1, such as 0.25 for 25%, not {}.",
         options.churn_rate);
  if (!(options.save_rate > 0 && options.save_rate <= 1))
    Fail("[[save-rate]] is a share above 0 and at most 1, such as 0.3 for 30%, not {}.",
         options.save_rate);
  if (!(options.power >= 0.5 && options.power < 1))
    Fail("[[power]] is a chance from 0.5 to below 1, not {}.", options.power);
  if (options.contacts == 0 || options.controls == 0)
    Fail("[[contacts]] and [[controls]] must be at least 1.");
  const auto power = [&](size_t contacts, size_t controls) {
    return PowerToTell(options.churn_rate, static_cast<double>(controls),
                       options.churn_rate * (1 - options.save_rate), static_cast<double>(contacts));
  };
  const std::optional<size_t> each =
      LeastSize([&](size_t size) { return power(size, size) >= options.power; });
  if (!each)
    Fail(
        "No campaign is large enough to show so small an effect. Check [[churn-rate]] and "
        "[[save-rate]].");
  // If no second group is large enough, it is as large as the first, and the power falls short.
  const auto other_than = [&](size_t given) {
    return LeastSize([&](size_t size) {
             return (options.contacts ? power(given, size) : power(size, given)) >= options.power;
           })
        .value_or(given);
  };
  const size_t contacts = options.contacts   ? *options.contacts
                          : options.controls ? other_than(*options.controls)
                                             : *each;
  const size_t controls = options.controls   ? *options.controls
                          : options.contacts ? other_than(contacts)
                                             : *each;
  return {options, contacts, controls, power(contacts, controls), *each};
}

}  // namespace churnlab
