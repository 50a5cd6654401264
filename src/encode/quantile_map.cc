#include "encode/quantile_map.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

double Interpolate(const std::vector<double>& xs, const std::vector<double>& ys, double x) {
  const auto [first, last] = std::equal_range(xs.begin(), xs.end(), x);
  const size_t right = first - xs.begin();
  if (first != last) return std::lerp(ys[right], ys[last - xs.begin() - 1], 0.5);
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

QuantileMap QuantileMap::OfDistribution(std::span<const double> sorted) {
  constexpr size_t kKnotBudget = 4096;
  constexpr size_t kLeastFrequent = 3;
  const size_t size = sorted.size();
  const size_t stride = 1 + size / kKnotBudget;
  const auto share = [&](size_t rows) {
    return static_cast<double>(rows) / static_cast<double>(size);
  };
  QuantileMap map;
  size_t next_knot = 0;
  for (size_t begin = 0, end = 0; begin < size; begin = end) {
    while (end < size && sorted[end] == sorted[begin]) ++end;
    // Values lie far apart in the tails, so none is skipped there.
    const bool in_tail = std::min(begin, size - end) < 8 * stride;
    if (end - begin >= std::max(kLeastFrequent, stride)) {
      map.AddKnot(share(begin), sorted[begin]);
      map.AddKnot(share(end), sorted[begin]);
      next_knot = end;
    } else if (begin >= next_knot || in_tail) {
      map.AddKnot(share(begin + end) / 2, sorted[begin]);
      next_knot = begin + stride;
    }
  }
  return map;
}

void QuantileMap::AddKnot(double probability, double value) {
  probabilities_.push_back(probability);
  values_.push_back(value);
}

QuantileMap QuantileMap::Load(const ModelReader& in) {
  QuantileMap map;
  map.probabilities_ = in.GetArray<double>("probabilities");
  map.values_ = in.GetArray<double>("values");
  in.Require(!map.values_.empty() && map.values_.size() == map.probabilities_.size() &&
                 AllFinite(map.values_) && AllFinite(map.probabilities_) &&
                 std::is_sorted(map.values_.begin(), map.values_.end()) &&
                 std::is_sorted(map.probabilities_.begin(), map.probabilities_.end()) &&
                 map.probabilities_.front() >= 0 && map.probabilities_.back() <= 1,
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
  const auto knot = std::lower_bound(probabilities_.begin(), probabilities_.end(), probability);
  if (knot != probabilities_.end() && *knot == probability)
    return values_[knot - probabilities_.begin()];
  return Interpolate(probabilities_, values_, probability);
}

}  // namespace churnlab
