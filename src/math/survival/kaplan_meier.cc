#include "math/survival/kaplan_meier.h"

#include <algorithm>
#include <cmath>

#include "math/metrics/normal.h"

namespace churnlab {
namespace {

Estimate OnLogLogScale(double share, double relative_error) {
  if (share <= 0 || share >= 1) return {share, share, share};
  const double power = std::exp(kErrorsIn95 * relative_error / -std::log(share));
  return {share, std::pow(share, power), std::pow(share, 1 / power)};
}

}  // namespace

KaplanMeier::KaplanMeier(Stays stays) {
  std::vector<std::pair<double, Ending>> ended;
  for (const Stay& stay : stays) {
    times_.push_back(stay.time);
    entries_.push_back(stay.entry);
    if (stay.ending != Ending::kNone) ended.emplace_back(stay.time, stay.ending);
  }
  std::ranges::sort(times_);
  std::ranges::sort(entries_);
  std::ranges::sort(ended);
  for (const auto& [time, ending] : ended) {
    if (steps_.empty() || steps_.back().time != time)
      steps_.push_back({time, static_cast<double>(AtRisk(time)), {}, 0, 0});
    ++steps_.back().endings.at(static_cast<size_t>(ending));
  }
  double share = 1;
  double greenwood = 0;
  for (Step& step : steps_) {
    const double gone = step.endings[1] + step.endings[2];
    step.share = share *= 1 - gone / step.at_risk;
    step.greenwood = greenwood += gone / (step.at_risk * std::max(step.at_risk - gone, 1.0));
  }
}

std::span<const KaplanMeier::Step> KaplanMeier::Until(double time) const {
  return std::span(steps_).first(std::ranges::upper_bound(steps_, time, {}, &Step::time) -
                                 steps_.begin());
}

Estimate KaplanMeier::Share(double time) const {
  const std::span steps = Until(time);
  if (steps.empty()) return {1, 1, 1};
  return OnLogLogScale(steps.back().share, std::sqrt(steps.back().greenwood));
}

double KaplanMeier::ShareReaching(double time) const {
  const auto next = std::ranges::lower_bound(steps_, time, {}, &Step::time);
  return next == steps_.begin() ? 1 : next[-1].share;
}

// The variance is by the delta method (Marubini and Valsecchi, 1995).
Estimate KaplanMeier::Incidence(Ending ending, double time) const {
  const auto kind = static_cast<size_t>(ending);
  double total = 0;
  double before = 1;
  for (const Step& step : Until(time)) {
    total += before * step.endings.at(kind) / step.at_risk;
    before = step.share;
  }
  double variance = 0;
  double later = total;
  before = 1;
  for (const Step& step : Until(time)) {
    const double n = step.at_risk;
    const double own = step.endings.at(kind);
    const double gone = step.endings[1] + step.endings[2];
    later -= before * own / n;
    variance += later * later * gone / (n * std::max(n - gone, 1.0)) +
                before * before * own * (n - own) / (n * n * n) -
                2 * later * before * own / (n * n);
    before = step.share;
  }
  total = std::min(total, 1.0);
  return OnLogLogScale(total, total > 0 ? std::sqrt(std::max(variance, 0.0)) / total : 0);
}

size_t KaplanMeier::AtRisk(double time) const {
  return (std::ranges::lower_bound(entries_, time) - entries_.begin()) -
         (std::ranges::lower_bound(times_, time) - times_.begin());
}

std::optional<double> KaplanMeier::LastWith(size_t at_risk) const {
  const auto last = std::find_if(times_.rbegin(), times_.rend(),
                                 [&](double time) { return AtRisk(time) >= at_risk; });
  return last == times_.rend() ? std::nullopt : std::optional(*last);
}

std::optional<double> KaplanMeier::Median() const {
  const auto half =
      std::ranges::find_if(steps_, [](const Step& step) { return step.share <= 0.5 + 1e-12; });
  return half == steps_.end() ? std::nullopt : std::optional(half->time);
}

}  // namespace churnlab
