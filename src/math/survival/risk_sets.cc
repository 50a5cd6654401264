#include "math/survival/risk_sets.h"

#include <algorithm>

namespace churnlab {

RiskSets::RiskSets(Stays all) : stays(all) {
  for (const Stay& stay : stays) {
    if (stay.left()) times.push_back(stay.time);
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  leavers.resize(times.size());
  for (const Stay& stay : stays) {
    firsts.push_back(stay.entry < 0 ? 0 : CountUntil(stay.entry));
    ends.push_back(CountUntil(stay.time));
    if (stay.left()) ++leavers[ends.back() - 1];
  }
}

size_t RiskSets::CountUntil(double time) const {
  return std::ranges::upper_bound(times, time) - times.begin();
}

BaselineHazard::BaselineHazard(const RiskSets& sets, std::span<const double> risks)
    : sets_(sets),
      at_risk_(sets.times.size()),
      leaving_(at_risk_.size()),
      totals_(at_risk_.size() + 1),
      missed_(at_risk_.size()) {
  for (size_t i = 0; i < sets.stays.size(); ++i) {
    if (sets.firsts[i] == sets.ends[i]) continue;
    const double risk = risks.empty() ? 1 : risks[i];
    at_risk_[sets.ends[i] - 1] += risk;
    if (sets.firsts[i] > 0) at_risk_[sets.firsts[i] - 1] -= risk;
    if (sets.stays[i].left()) leaving_[sets.ends[i] - 1] += risk;
  }
  double running = 0;
  // Taking late entrants off again may round to less than the leavers' own risk.
  for (size_t t = at_risk_.size(); t-- > 0;)
    at_risk_[t] = std::max(running += at_risk_[t], leaving_[t]);
  for (size_t t = 0; t < at_risk_.size(); ++t) {
    totals_[t + 1] = totals_[t];
    for (uint32_t k = 0; k < sets.leavers[t]; ++k) {
      const double gone = static_cast<double>(k) / sets.leavers[t];
      const double step = 1 / (at_risk_[t] - gone * leaving_[t]);
      totals_[t + 1] += step;
      missed_[t] += gone * step;
    }
  }
}

double BaselineHazard::Exposure(size_t i, size_t first, size_t end) const {
  first = std::max<size_t>(first, sets_.firsts[i]);
  end = std::min<size_t>(end, sets_.ends[i]);
  if (first >= end) return 0;
  const bool leaves = sets_.stays[i].left() && end == sets_.ends[i];
  return std::max(totals_[end] - totals_[first] - (leaves ? missed_[end - 1] : 0), 0.0);
}

}  // namespace churnlab
