#include "analysis/lifetime/curves.h"

#include <set>

#include "base/limits.h"
#include "base/parallel.h"
#include "math/metrics/normal.h"
#include "math/survival/kaplan_meier.h"
#include "math/survival/risk_sets.h"
#include "models/encode/parts.h"

namespace churnlab {
namespace {

std::vector<int> UsualTimes(TimeUnit unit, double last) {
  if (unit == TimeUnit::kDay) return {90, 180, 365};
  if (unit == TimeUnit::kWeek) return {13, 26, 52};
  if (unit == TimeUnit::kQuarter) return {1, 2, 4};
  if (unit == TimeUnit::kMonth || (unit == TimeUnit::kUnknown && last > 15)) return {3, 6, 12};
  return {1, 2, 3};
}

std::vector<double> Joined(std::vector<double> times, const std::vector<double>& more) {
  times.insert(times.end(), more.begin(), more.end());
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

// The few largest parts, as places among the stays.
std::vector<NamedRows> LargestParts(const Column& column, const RowList& rows) {
  constexpr size_t kMostParts = 4;
  std::vector<NamedRows> parts = DivideRows(Take(column, rows), kMostParts);
  const size_t fewest = std::max(4 * kFewestCustomers, rows.size() / 100);
  const auto size = [](const NamedRows& part) { return part.rows.size(); };
  std::erase_if(parts, [&](const NamedRows& part) {
    // A weighted row has several stays, and is one customer.
    const RowList own = Take(rows, part.rows);
    return size(part) < fewest || std::set(own.begin(), own.end()).size() < kFewestCustomers;
  });
  while (parts.size() > kMostParts) parts.erase(std::ranges::min_element(parts, {}, size));
  return parts;
}

// The log-rank statistic in its simple form, as a normal deviate (Wilson and Hilferty, 1931).
double Difference(const std::vector<NamedRows>& parts, Stays stays, const BaselineHazard& pooled) {
  std::vector<std::pair<double, double>> counts;
  double all_left = 0;
  double all_expected = 0;
  for (const NamedRows& part : parts) {
    auto& [left, expected] = counts.emplace_back();
    for (const size_t i : part.rows) {
      left += stays[i].left() ? 1 : 0;
      expected += pooled.Exposure(i);
    }
    all_left += left;
    all_expected += expected;
  }
  if (parts.size() < 2 || all_left == 0) return 0;
  double statistic = 0;
  for (const auto& [left, expected] : counts) {
    const double fair = expected * all_left / all_expected;
    statistic += std::pow(left - fair, 2) / std::max(fair, 1.0);
  }
  const auto freedom = static_cast<double>(parts.size() - 1);
  const double variance = 2 / (9 * freedom);
  return (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
}

void AddSegments(const Table& table, const CustomerStays& found, const std::vector<double>& times,
                 SurvivalCurves& curves, const Context& context) {
  constexpr size_t kMostColumns = 3;
  RowList columns = AllRows(table.columns.size());
  std::erase_if(columns, [&](size_t i) { return table.columns[i].spec.role != Role::kFeature; });
  for (const auto& [i, reason] : found.telling) std::erase(columns, i);
  const RiskSets sets(found.stays);
  const BaselineHazard pooled(sets);
  std::vector<std::pair<double, size_t>> ranked(columns.size());
  ParallelFor(context, columns.size(), [&](size_t c) {
    const std::vector<NamedRows> parts = LargestParts(table.columns[columns[c]], found.rows);
    ranked[c] = {-Difference(parts, found.stays, pooled), columns[c]};
  });
  std::ranges::sort(ranked);
  for (const auto& [lowered, i] : ranked) {
    if (curves.segments.size() == kMostColumns ||
        NormalTail(-lowered) * static_cast<double>(columns.size()) > 0.05)
      break;
    curves.segments.push_back({table.columns[i].spec.name, {}});
    for (const NamedRows& part : LargestParts(table.columns[i], found.rows))
      curves.segments.back().curves.push_back(
          CurveAt(part.name, Take(found.stays, part.rows), times));
  }
}

}  // namespace

std::vector<double> RoundTimes(double last, size_t most, TimeUnit unit, Stays stays) {
  const double least = last / static_cast<double>(most);
  const bool whole = std::ranges::all_of(
      stays, [](const Stay& stay) { return !stay.left() || stay.time == std::floor(stay.time); });
  std::vector<double> steps = {1, 2, 5, 10, 20, 50};
  if (unit == TimeUnit::kDay) steps = {1, 7, 30, 90, 180, 365};
  if (unit == TimeUnit::kWeek) steps = {1, 2, 4, 13, 26, 52};
  if (unit == TimeUnit::kMonth) steps = {1, 3, 6, 12, 24, 60};
  if (!whole && last < 6) steps.insert(steps.begin(), {0.25, 0.5});
  const auto fits = std::ranges::lower_bound(steps, least);
  const double step = fits != steps.end() ? *fits : std::pow(10, std::ceil(std::log10(least)));
  std::vector<double> times;
  for (int i = 0; i * step <= last; ++i) times.push_back(i * step);
  return times;
}

SurvivalCurve CurveAt(std::string name, Stays stays, const std::vector<double>& times) {
  const KaplanMeier estimate(stays);
  SurvivalCurve curve{std::move(name), stays.size(),
                      static_cast<size_t>(std::ranges::count_if(stays, &Stay::left))};
  for (const double time : times) {
    if (const size_t at_risk = estimate.AtRisk(time); at_risk >= kFewestCustomers)
      curve.points.push_back({time, at_risk, estimate.Share(time)});
  }
  const std::optional<double> median = estimate.Median();
  if (median && estimate.AtRisk(*median) >= kFewestCustomers) curve.median = median;
  return curve;
}

SurvivalCurves DrawCurves(const Table& table, const CustomerStays& found, std::vector<int> at,
                          const Context& context) {
  constexpr size_t kMostPoints = 4000;
  constexpr size_t kChartPoints = 130;
  const Clock& clock = found.clock;
  const KaplanMeier all(found.stays);
  const double last = all.LastWith(kFewestCustomers).value_or(0);
  if (at.empty()) at = UsualTimes(clock.unit, last);
  SurvivalCurves curves{.unit = UnitName(clock.unit),
                        .tenure = clock.tenure,
                        .start = clock.start,
                        .end = clock.end,
                        .period = clock.period,
                        .as_of = clock.end.empty() ? "" : FormatDay(clock.today),
                        .late_entries = static_cast<size_t>(std::ranges::count_if(
                            found.stays, [](const Stay& stay) { return stay.entry >= 0; })),
                        .from = found.from,
                        .rounded_down = found.rounded_down,
                        .at = {at.begin(), at.end()}};
  const auto times = [&](size_t most) { return RoundTimes(last, most, clock.unit, found.stays); };
  curves.all = CurveAt("All", found.stays, Joined(times(kMostPoints), curves.at));
  const std::vector<double> charted = Joined(times(kChartPoints), curves.at);
  AddSegments(table, found, charted, curves, context);
  AddCohorts(found, curves, context);
  // Those who complete no period leave in the first.
  std::vector<Stay> begun = found.stays;
  for (Stay& stay : begun) {
    if (found.rounded_down)
      stay = {stay.time + 1, stay.ending, stay.entry < 0 ? stay.entry : stay.entry + 1};
  }
  curves.hazards = FindHazards(begun, times(kChartPoints));
  for (const double time : clock.ending.empty() ? std::vector<double>() : charted) {
    if (all.AtRisk(time) >= kFewestCustomers)
      curves.incidence.push_back(
          {time, all.Incidence(Ending::kLeft, time), all.Incidence(Ending::kOther, time)});
  }
  return curves;
}

}  // namespace churnlab
