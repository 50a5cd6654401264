#include "models/encode/quantile_map.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

double Interpolate(const std::vector<double>& xs, const std::vector<double>& ys, double x) {
  // std::lower_bound, without its mispredicted branches.
  size_t right = 0;
  for (size_t span = xs.size(); span > 1; span -= span / 2)
    right += span / 2 * static_cast<size_t>(xs[right + span / 2 - 1] < x);
  right += xs[right] < x ? 1 : 0;
  if (right < xs.size() && !(x < xs[right]))
    return std::lerp(ys[right], ys[std::ranges::upper_bound(xs, x) - xs.begin() - 1], 0.5);
  if (right == 0) return ys.front();
  if (right == xs.size()) return ys.back();
  return std::lerp(ys[right - 1], ys[right], (x - xs[right - 1]) / (xs[right] - xs[right - 1]));
}

}  // namespace

QuantileMap QuantileMap::OfQuantiles(std::span<const double> sorted, size_t knots) {
  QuantileMap map;
  for (size_t k = 0; k < knots; ++k) {
    const double probability = static_cast<double>(k) / static_cast<double>(knots - 1);
    const double place = probability * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<size_t>(place);
    map.AddKnot(probability,
                std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                          place - std::floor(place)));
  }
  return map;
}

void QuantileMap::AddKnot(double probability, double value) {
  probabilities_.push_back(std::clamp(probability, size() == 0 ? 0 : probabilities_.back(), 1.0));
  values_.push_back(size() == 0 ? value : std::max(value, values_.back()));
}

QuantileMap QuantileMap::Load(const ModelReader& in) {
  QuantileMap map;
  map.probabilities_ = in.GetArray<double>("probabilities");
  map.values_ = in.GetArray<double>("values");
  in.Require(!map.values_.empty() && map.values_.size() == map.probabilities_.size() &&
                 AllFinite(map.values_) && AllFinite(map.probabilities_) &&
                 std::ranges::is_sorted(map.values_) &&
                 std::ranges::is_sorted(map.probabilities_) && map.probabilities_.front() >= 0 &&
                 map.probabilities_.back() <= 1,
             "quantiles");
  return map;
}

void QuantileMap::Save(ModelWriter out) const {
  out.PutArray("probabilities", probabilities_);
  out.PutArray("values", values_);
}

double QuantileMap::Rank(double value) const { return Interpolate(values_, probabilities_, value); }

double QuantileMap::Value(double probability) const {
  // At a jump, the middle would be a value that no row has.
  const auto knot = std::ranges::lower_bound(probabilities_, probability);
  if (knot != probabilities_.end() && *knot == probability)
    return values_[knot - probabilities_.begin()];
  return Interpolate(probabilities_, values_, probability);
}

}  // namespace churnlab
