#include "models/synth/blurred_numbers.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace churnlab {
namespace {

// Where a few customers have each value, luck decides which values are common. Keeping just those
// exact would show who was in the table, so a value must stand out from its neighbours, or lie
// where nearly all are common.
bool KeepsItsShare(std::span<const Holding> holdings, size_t index, double step) {
  constexpr size_t kReach = 8;
  constexpr double kCrowded = 10;
  if (!holdings[index].IsCommon()) return false;
  const size_t first = index - std::min(index, kReach);
  const size_t last = std::min(index + kReach, holdings.size() - 1);
  if (first == last) return true;
  double nearby = 0;
  size_t common = 0;
  for (size_t i = first; i <= last; ++i) {
    if (i == index) continue;
    nearby += std::min(static_cast<double>(holdings[i].owners.size()), 2 * kCrowded);
    common += holdings[i].IsCommon() ? 1 : 0;
  }
  if (5 * common >= 4 * (last - first)) return true;
  // The customers that luck gives a value. Values may lie on a grid that their form does not show,
  // as logarithms of prices do; then only their repeats tell, by the zero-truncated Poisson law.
  const double each = nearby / static_cast<double>(last - first);
  const double usual =
      std::max(nearby / std::max((holdings[last].value - holdings[first].value) / step, 1.0),
               each - 1 / each);
  const auto own = static_cast<double>(holdings[index].owners.size());
  return own >= 2 * kCrowded || usual >= kCrowded || own > usual + 3 * std::sqrt(usual);
}

size_t RowsIn(std::span<const Holding> holdings) {
  size_t rows = 0;
  for (const Holding& holding : holdings) rows += holding.rows;
  return rows;
}

struct Knot {
  double probability;
  double value;
};

// The ends of the range, and between them the mean of each run of kFewestCustomers customers.
std::vector<Knot> MeansOfRuns(std::span<const Holding> holdings, const NumberForm& range) {
  const auto rows = static_cast<double>(RowsIn(holdings));
  std::vector<Knot> knots = {{0, range.low}};
  HolderCount run;
  double before = 0;
  double run_rows = 0;
  double mean = 0;
  for (const Holding& holding : holdings) {
    for (const size_t owner : holding.owners) run.Add(owner);
    run_rows += static_cast<double>(holding.rows);
    mean = std::lerp(mean, std::clamp(holding.value, range.low, range.high),
                     static_cast<double>(holding.rows) / run_rows);
    if (!run.IsCommon()) continue;
    if (mean > knots.back().value && mean < range.high)
      knots.push_back({(before + run_rows / 2) / rows, mean});
    before += std::exchange(run_rows, 0);
    run = {};
  }
  knots.push_back({1, range.high});
  return knots;
}

// Adds the last of the knots, after those at which the line from the first bends more than luck
// would bend it: the method of Douglas and Peucker (1973). `size` is the customers in all.
void AddBends(std::span<const Knot> knots, double size, QuantileMap& line) {
  constexpr double kLuck = 0.7;
  const Knot& first = knots.front();
  const Knot& last = knots.back();
  double widest = kLuck * std::sqrt((last.probability - first.probability) / size);
  size_t bend = 0;
  for (size_t i = 1; i + 1 < knots.size(); ++i) {
    // Halved, since the range itself may overflow.
    const double along =
        (knots[i].value / 2 - first.value / 2) / (last.value / 2 - first.value / 2);
    const double gap =
        std::abs(std::lerp(first.probability, last.probability, along) - knots[i].probability);
    if (gap > widest) std::tie(widest, bend) = std::pair(gap, i);
  }
  if (bend == 0) return line.AddKnot(last.probability, last.value);
  AddBends(knots.first(bend + 1), size, line);
  AddBends(knots.subspan(bend), size, line);
}

// A line through every run would be denser wherever a customer is. So it takes every run only in
// the tails, where values lie far apart, and at real bends, such as the edge of a price band.
QuantileMap LineThroughMeans(std::span<const Holding> holdings, const NumberForm& range) {
  const std::vector<Knot> knots = MeansOfRuns(holdings, range);
  double size = 0;
  for (const Holding& holding : holdings) size += static_cast<double>(holding.owners.size());
  const size_t longest = std::max<size_t>(6, knots.size() / 200);
  QuantileMap line;
  line.AddKnot(0, range.low);
  for (size_t at = 0; at + 1 < knots.size();) {
    const size_t runs = std::clamp<size_t>(std::min(at / 2, (knots.size() - at) / 3), 1, longest);
    AddBends(std::span(knots).subspan(at, runs + 1), size, line);
    at += runs;
  }
  return line;
}

}  // namespace

BlurredNumbers::BlurredNumbers(const ColumnSpec& spec, std::span<const double> values,
                               Owners owners)
    : spec_(spec) {
  const std::vector<Holding> holdings = HoldingsOf(values, owners);
  rows_ = RowsIn(holdings);
  form_ = SafeRange(spec, FindGrid(spec, values), holdings);
  const double step = std::max(form_.grid, Resolution(spec));
  std::vector<Holding> masses;
  std::vector<Holding> rest;
  for (size_t i = 0; i < holdings.size(); ++i)
    (KeepsItsShare(holdings, i, step) ? masses : rest).push_back(holdings[i]);

  // Too few to blur: each joins the nearest mass.
  std::vector<std::pair<double, double>> joined;
  if (!masses.empty() && CountCustomers(rest) < kFewestCustomers) {
    for (const Holding& stray : std::exchange(rest, {})) {
      Holding& nearest = *std::ranges::min_element(
          masses, {}, [&](const Holding& mass) { return std::abs(mass.value - stray.value); });
      nearest.rows += stray.rows;
      joined.emplace_back(stray.value, nearest.value);
    }
  }
  Combine(masses, rest);
  const auto by_value = [](const auto& a, const auto& b) { return a.first < b.first; };
  std::ranges::sort(intervals_, by_value);
  std::vector<std::pair<double, Interval>> strays;
  for (const auto& [value, mass] : joined) strays.emplace_back(value, IntervalOf(mass));
  intervals_.insert(intervals_.end(), strays.begin(), strays.end());
  std::ranges::sort(intervals_, by_value);
}

// Each mass is a flat stretch, let into the line of the rest at its own value.
void BlurredNumbers::Combine(std::span<const Holding> masses, std::span<const Holding> rest) {
  const auto share = [&](size_t rows) {
    return static_cast<double>(rows) / static_cast<double>(rows_);
  };
  const double rest_share = share(RowsIn(rest));
  QuantileMap line;
  if (!rest.empty()) {
    const NumberForm own = SafeRange(spec_, form_.grid, rest);
    line = LineThroughMeans(rest, {std::clamp(own.low, form_.low, form_.high),
                                   std::clamp(own.high, form_.low, form_.high)});
  }
  // By mass, the share of the table's rows that the line puts below it.
  std::vector<double> places;
  // The share of the masses before each, and then of all.
  std::vector<double> massed = {0};
  size_t knot = 0;
  const auto add_knots_below = [&](double value) {
    for (; knot < line.size() && line.values()[knot] < value; ++knot)
      quantiles_.AddKnot(line.probabilities()[knot] * rest_share + massed.back(),
                         line.values()[knot]);
  };
  for (const Holding& mass : masses) {
    add_knots_below(mass.value);
    places.push_back(rest.empty() ? 0 : line.Rank(mass.value) * rest_share);
    const double lower = places.back() + massed.back();
    massed.push_back(massed.back() + share(mass.rows));
    const double upper = std::min(places.back() + massed.back(), 1.0);
    intervals_.push_back({mass.value, {lower, upper}});
    quantiles_.AddKnot(lower, mass.value);
    quantiles_.AddKnot(upper, mass.value);
  }
  add_knots_below(INFINITY);

  size_t before = 0;
  for (const Holding& holding : rest) {
    const double middle = share(2 * before + holding.rows) / 2;
    const double below = massed[std::ranges::lower_bound(places, middle) - places.begin()];
    intervals_.push_back(
        {holding.value,
         {share(before) + below, std::min(share(before + holding.rows) + below, 1.0)}});
    before += holding.rows;
  }
}

BlurredNumbers::Interval BlurredNumbers::IntervalOf(double value) const {
  return std::partition_point(intervals_.begin(), intervals_.end() - 1,
                              [&](const auto& entry) { return entry.first < value; })
      ->second;
}

double BlurredNumbers::Blur(double value, double uniform) const {
  if (std::isnan(value)) return value;
  const auto [lower, upper] = IntervalOf(value);
  return form_.Nearest(spec_, quantiles_.Value(std::lerp(lower, upper, uniform)));
}

std::vector<double> BlurredNumbers::Sorted() const {
  std::vector<double> sorted;
  for (size_t i = 0; i < rows_; ++i) {
    const double probability = (static_cast<double>(i) + 0.5) / static_cast<double>(rows_);
    sorted.push_back(form_.Nearest(spec_, quantiles_.Value(probability)));
  }
  return sorted;
}

}  // namespace churnlab
