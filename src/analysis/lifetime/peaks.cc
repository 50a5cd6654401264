#include "analysis/lifetime/curves.h"
#include "base/limits.h"
#include "math/metrics/normal.h"
#include "math/survival/kaplan_meier.h"

namespace churnlab {
namespace {

struct Period {
  double leavers = 0;
  double at_risk = 0;
};

// Whether the rate is well above that of the periods from `first` to `last`, if there are any.
bool StandsAbove(const std::vector<Period>& periods, ptrdiff_t own, ptrdiff_t first,
                 ptrdiff_t last) {
  constexpr double kLeastRatio = 1.3;
  Period others;
  for (ptrdiff_t i = std::max<ptrdiff_t>(first, 0); i <= last && i < std::ssize(periods); ++i)
    others = {others.leavers + periods[i].leavers, others.at_risk + periods[i].at_risk};
  if (others.at_risk == 0) return true;
  const auto [leavers, at_risk] = periods[own];
  if (leavers / at_risk < kLeastRatio * others.leavers / others.at_risk) return false;
  // Poisson's likelihood ratio holds for small counts, where a normal test finds false peaks.
  const double rate = (leavers + others.leavers) / (at_risk + others.at_risk);
  const auto deviance = [&](double count, double among) {
    return count == 0 ? 0 : 2 * count * std::log(count / (rate * among));
  };
  const double evidence = deviance(leavers, at_risk) + deviance(others.leavers, others.at_risk);
  return NormalTail(std::sqrt(evidence)) * static_cast<double>(periods.size()) < 0.05;
}

}  // namespace

std::vector<SurvivalCurves::Hazard> FindHazards(Stays stays, const std::vector<double>& times) {
  std::vector<Stay> by_churn(stays.begin(), stays.end());
  std::vector<double> leavers(times.size() + 1);
  for (Stay& stay : by_churn) {
    if (!stay.left()) stay.ending = Ending::kNone;
    const auto end = std::ranges::lower_bound(times, stay.time) - times.begin();
    leavers[std::max<ptrdiff_t>(end, 1)] += stay.left() ? 1 : 0;
  }
  const KaplanMeier curve(by_churn);
  std::vector<SurvivalCurves::Hazard> hazards;
  std::vector<Period> periods;
  for (size_t k = 1; k < times.size(); ++k) {
    const double before = k == 1 ? 1 : curve.Share(times[k - 1]).value;
    const size_t at_risk = curve.AtRisk(times[k]);
    if (at_risk < kFewestCustomers || before == 0) continue;
    const double rate = 1 - curve.Share(times[k]).value / before;
    hazards.push_back({times[k - 1], times[k], rate});
    periods.push_back({leavers[k], rate > 0 ? leavers[k] / rate : static_cast<double>(at_risk)});
  }
  // A peak may spill into the periods next to it, so it is set against those beyond them.
  const ptrdiff_t count = std::ssize(hazards);
  for (ptrdiff_t i = 0; i < count && count > 3; ++i) {
    hazards[i].peak = periods[i].leavers >= kFewestCustomers &&
                      (i == 0 || hazards[i].rate > hazards[i - 1].rate) &&
                      (i + 1 == count || hazards[i].rate >= hazards[i + 1].rate) &&
                      StandsAbove(periods, i, i - 4, i - 2) &&
                      StandsAbove(periods, i, i + 2, i + 4);
  }
  return hazards;
}

}  // namespace churnlab
