#include "models/synth/coarse_bins.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "models/synth/blurred_numbers.h"
#include "models/synth/level_codec.h"

namespace churnlab {

CoarseBins::CoarseBins(const ColumnSpec& spec, std::span<const double> values, Owners owners,
                       size_t count) {
  const BlurredNumbers blurred(spec, values, owners);
  const NumberForm& form = blurred.form();
  quantiles_ = blurred.quantiles();
  step_ = std::max({form.grid, Resolution(spec), 1e-300});
  const double even = 1 / static_cast<double>(count);
  for (size_t i = 1; i < count; ++i) {
    const double place = static_cast<double>(i) * even;
    const double value =
        form.Nearest(spec, quantiles_.Value((1 - std::cos(std::numbers::pi * place)) / 2));
    // A very common value has a range to itself.
    if (Rank(value + step_ / 2) - Rank(value - step_ / 2) > even)
      edges_.push_back(value - step_ / 2);
    edges_.push_back(value + step_ / 2);
  }
  std::ranges::sort(edges_);
  edges_.erase(std::unique(edges_.begin(), edges_.end(),
                           [&](double a, double b) { return b - a < step_ / 2; }),
               edges_.end());
  std::erase_if(edges_, [&](double edge) { return edge <= form.low || edge >= form.high; });
}

CoarseBins::CoarseBins(const ModelReader& in)
    : quantiles_(QuantileMap::Load(in)),
      step_(in.Get<double>("step")),
      edges_(in.GetArray<double>("edges")) {
  in.Require(step_ > 0 && AllFinite(edges_) && std::ranges::is_sorted(edges_) &&
                 edges_.size() + 2 <= LevelCodec::kMostSlots,
             "edges");
}

void CoarseBins::Save(ModelWriter out) const {
  quantiles_.Save(out);
  out.Put("step", step_);
  out.PutArray("edges", edges_);
}

int32_t CoarseBins::SlotOf(double value) const {
  if (std::isnan(value)) return slots() - 1;
  return static_cast<int32_t>(std::ranges::lower_bound(edges_, value) - edges_.begin());
}

std::pair<double, double> CoarseBins::RanksOf(int32_t slot) const {
  return {slot == 0 ? 0 : Rank(edges_[slot - 1]),
          slot == std::ssize(edges_) ? 1 : Rank(edges_[slot])};
}

std::pair<double, double> CoarseBins::RanksOf(int32_t slot, const RowCondition& condition) const {
  const auto [low, high] = RanksOf(slot);
  return {std::max(low, Rank(condition.low - step_ / 2)),
          std::min(high, Rank(condition.high + step_ / 2))};
}

double CoarseBins::ShareMeeting(int32_t slot, const RowCondition& condition) const {
  // One value may lie where the distribution has a gap, or be finer than a double tells apart.
  if (SameValue(condition.low, condition.high)) return slot == SlotOf(condition.low) ? 1 : 0;
  if (slot < SlotOf(condition.low) || slot > SlotOf(condition.high)) return 0;
  const auto [low, high] = RanksOf(slot);
  const auto [from, to] = RanksOf(slot, condition);
  return to > from ? (to - from) / (high - low) : 0;
}

double CoarseBins::DrawMeeting(int32_t slot, const RowCondition& condition, double uniform) const {
  const auto [from, to] = RanksOf(slot, condition);
  return std::clamp(quantiles_.Value(std::lerp(from, to, uniform)), condition.low, condition.high);
}

}  // namespace churnlab
