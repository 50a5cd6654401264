#include "report/lifetime_findings.h"

#include <fmt/format.h>

#include <cmath>

#include "base/remedy.h"
#include "base/text.h"

namespace churnlab {
namespace {

// The last of the times to report on, or a later one if hardly anyone has left by then; as far as
// all the curves reach.
std::optional<double> SharedTime(const std::vector<SurvivalCurve>& curves,
                                 const std::vector<double>& at) {
  std::optional<double> shared;
  double least_share = 1;
  double enough = 0.98;
  for (const SurvivalCurve::Point& point : curves.front().points) {
    const auto reaches = [&](const SurvivalCurve& curve) { return PointAt(curve, point.time); };
    if (!std::ranges::all_of(curves, reaches)) continue;
    if (point.time > at.back() && least_share < enough) break;
    if (point.time > at.back()) enough = 0.9;
    shared = point.time;
    for (const SurvivalCurve& curve : curves)
      least_share = std::min(least_share, reaches(curve)->share.value);
  }
  return shared;
}

void AddSegmentFinding(const SurvivalCurves& curves, std::vector<Finding>& findings) {
  if (curves.segments.empty()) return;
  const auto& [column, parts] = curves.segments.front();
  const std::optional<double> time = SharedTime(parts, curves.at);
  if (!time) return;
  const auto share = [&](const SurvivalCurve& curve) { return PointAt(curve, *time)->share.value; };
  const auto [worst, best] = std::ranges::minmax(parts, {}, share);
  findings.push_back(
      {"Segments",
       fmt::format(
           "{} divides them most: after {}, {} remain where it is {}, and {} where it is {}.",
           Printable(column), Tenure(*time, curves.unit), Percent(share(worst)),
           Printable(worst.name), Percent(share(best)), Printable(best.name))});
}

Finding Peaks(const SurvivalCurves& curves) {
  std::vector<std::string> peaks;
  for (const auto& [from, to, rate, peak] : curves.hazards) {
    if (!peak) continue;
    peaks.push_back(to - from == 1 ? fmt::format("{} {:g} ({})", curves.unit, to, Percent(rate))
                                   : fmt::format("{}s {:g} to {:g} ({})", curves.unit, from, to,
                                                 Percent(rate)));
  }
  return {"Peaks", peaks.empty()
                       ? "The rate of leaving has no clear peak at any tenure."
                       : fmt::format("The share who leave peaks in {}.", Listed(peaks, 5))};
}

std::string TimesAsFast(const Estimate& ratio) {
  return fmt::format("{:.3g} times as fast (95% interval {:.3g} to {:.3g})", ratio.value, ratio.low,
                     ratio.high);
}

std::string WhoHas(const HazardRatio& ratio) {
  return ratio.level.empty()
             ? fmt::format("{} higher by {:g}", Printable(ratio.column), ratio.step)
             : fmt::format("{} {}", Printable(ratio.column), Printable(ratio.level));
}

std::vector<HazardRatio> SurestFirst(std::vector<HazardRatio> ratios) {
  std::ranges::stable_sort(ratios, std::greater(), [](const HazardRatio& ratio) {
    return std::abs(ratio.coefficient) / ratio.standard_error;
  });
  return ratios;
}

Finding RatioFinding(const std::vector<HazardRatio>& ratios) {
  constexpr size_t kMost = 3;
  std::string text;
  size_t count = 0;
  for (const HazardRatio& ratio : SurestFirst(ratios)) {
    if ((ratio.ratio.low > 1 || ratio.ratio.high < 1) && count++ < kMost)
      text += DescribeRatio(ratio) + ' ';
  }
  return {"Drivers", text.empty() ? "No column clearly changes the rate of leaving."
                                  : text + "That is with all else equal, and need not be a cause."};
}

Finding TrackRecord(const SurvivalMetrics& metrics) {
  const Metric& concordance = metrics.concordance;
  const bool has_skill = concordance.low > concordance.baseline;
  return {"Track record",
          fmt::format(
              "{} In tests it told which of two leaves first {} of the time, against {} for the "
              "pooled curve; its Brier score was {:.3f}, against {:.3f}.",
              has_skill ? "The model tells customers apart."
                        : "The model shows no clear skill at telling customers apart.",
              Percent(concordance.value), Percent(concordance.baseline),
              metrics.integrated_brier.value, metrics.integrated_brier.baseline),
          !has_skill};
}

Finding HeldOut(const BuyingTest& test) {
  const auto [actual, predicted] = test.purchases;
  const bool is_off = std::abs(predicted - actual) > 0.2 * actual + 3 * std::sqrt(predicted) ||
                      (test.spend && std::abs(test.spend->predicted - test.spend->actual) >
                                         test.spend->actual * (0.3 + 6 / std::sqrt(actual + 1)));
  return {
      "Track record",
      fmt::format(
          "Fitted up to {}, it expected {} purchases in the next {}, and there were {}{}. Its "
          "error for one customer was {:.3g}, against {:.3g} for carrying their past rate on.{}",
          test.cut, Amount(std::round(predicted)), Counted(test.days, "day"), Amount(actual),
          test.spend ? fmt::format("; and a spend of {}, against {}", Amount(test.spend->predicted),
                                   Amount(test.spend->actual))
                     : "",
          test.rmse, test.past_rate_rmse,
          is_off ? " That is far off: the model knows no seasons and no trend, and trusts every "
                   "amount."
                 : ""),
      is_off};
}

void Append(const std::vector<Finding>& more, std::vector<Finding>& findings) {
  findings.insert(findings.end(), more.begin(), more.end());
}

}  // namespace

std::string Tenure(double time, const std::string& unit) {
  return fmt::format("{:g} {}{}", std::round(10 * time) / 10, unit, time == 1 ? "" : "s");
}

const SurvivalCurve::Point* PointAt(const SurvivalCurve& curve, double time) {
  const auto point = std::ranges::find(curve.points, time, &SurvivalCurve::Point::time);
  return point == curve.points.end() ? nullptr : &*point;
}

Finding HowLongTheyStay(const SurvivalCurves& curves) {
  const SurvivalCurve& all = curves.all;
  const std::optional<double> time = SharedTime({all}, curves.at);
  if (!time) return {"Stays", "Too few customers were seen together to draw a curve.", true};
  const Estimate share = PointAt(all, *time)->share;
  return {"Stays",
          fmt::format(
              "{} of {} stay past {} (95% interval {} to {}). {}", Percent(share.value),
              curves.from > 0 ? "those who reach " + Tenure(curves.from, curves.unit) : "customers",
              Tenure(*time, curves.unit), Percent(share.low), Percent(share.high),
              all.median ? fmt::format("Half are gone by {}.", Tenure(*all.median, curves.unit))
                         : fmt::format("Over half remain at {}, where the data end.",
                                       Tenure(all.points.back().time, curves.unit))) +
              (curves.rounded_down
                   ? fmt::format(
                         " The tenure counts completed {0}s, so to stay past 1 is to complete 2.",
                         curves.unit)
                   : "")};
}

std::string DescribeStays(const SurvivalCurves& curves) {
  std::string text =
      fmt::format("{}, of whom {} left. The others count for as long as they were seen{}.",
                  Counted(curves.all.customers, "customer"), Grouped(curves.all.leavers),
                  curves.as_of.empty() ? "" : ", up to " + curves.as_of);
  if (curves.late_entries > 0)
    text += fmt::format(" {} were first seen after their start.", Grouped(curves.late_entries));
  return text;
}

std::string DescribeRatio(const HazardRatio& ratio) {
  if (ratio.level.empty())
    return fmt::format("With {}, customers leave {}.", WhoHas(ratio),
                       TimesAsFast(ratio.step_ratio));
  return fmt::format("Where {} is {} and not {}, customers leave {}.", Printable(ratio.column),
                     Printable(ratio.level), Printable(ratio.against),
                     TimesAsFast(ratio.step_ratio));
}

std::vector<Finding> Findings(const SurvivalCurves& curves) {
  std::vector<Finding> findings = {HowLongTheyStay(curves)};
  AddSegmentFinding(curves, findings);
  findings.push_back(Peaks(curves));
  if (const auto& ratio = curves.newer_hazard_ratio) {
    findings.push_back(
        {"Cohorts",
         fmt::format("Newer cohorts are {}: at equal tenure, those from {} on leave {}.",
                     ratio->low > 1    ? "worse"
                     : ratio->high < 1 ? "better"
                                       : "not clearly different",
                     curves.newer_from, TimesAsFast(*ratio)),
         ratio->low > 1});
  }
  const auto by = std::find_if(curves.incidence.rbegin(), curves.incidence.rend(),
                               [&](const auto& point) { return point.time <= curves.at.back(); });
  if (by != curves.incidence.rend()) {
    findings.push_back(
        {"Other endings", fmt::format("By {}, {} have left and {} have had another ending.",
                                      Tenure(by->time, curves.unit), Percent(by->left.value),
                                      Percent(by->other.value))});
  }
  return findings;
}

std::vector<Finding> Findings(const Forecast& forecast) {
  const bool of_shop = forecast.unit.empty();
  if (forecast.current == 0)
    return {{"Ahead", fmt::format("{} has no current customer.", FileName(forecast.name)), true}};
  std::vector<Finding> findings = {
      {"Ahead",
       of_shop
           ? fmt::format(
                 "Of {}, about {} are still active. They should make {} purchases in the next {}.",
                 Counted(forecast.rows, "customer"), Amount(std::round(forecast.alive)),
                 Amount(std::round(forecast.purchases)), forecast.horizon)
           : fmt::format("The {} should stay for {} of the next {}, on average.",
                         Counted(forecast.current, "current customer"),
                         Tenure(forecast.mean_periods, forecast.unit), forecast.horizon)}};
  findings.push_back(
      {"Value",
       forecast.value.empty()
           ? Message("No money was counted: `lifetime` takes [[value]], {}.",
                     of_shop ? "the log's amount" : "what a customer pays each month")
           : fmt::format("In that time they are worth {}, or {} each: from {}{}, discounted at "
                         "{:g}% a year.",
                         Amount(forecast.total_value), Amount(forecast.mean_value),
                         Printable(forecast.value), of_shop ? "" : " each " + forecast.paid_each,
                         100 * forecast.discount_rate)});
  findings.back().text +=
      forecast.extrapolated < 0.0005
          ? " None of that lies past the data."
          : fmt::format(
                " {} of the {} is extrapolated: it lies at tenures longer than any in the data.",
                Percent(forecast.extrapolated), forecast.value.empty() ? "forecast" : "value");
  return findings;
}

std::vector<Finding> Findings(const LifetimeSummary& summary) {
  std::vector<Finding> findings = Findings(summary.curves);
  findings.push_back(RatioFinding(summary.cox));
  Append(Findings(summary.forecast), findings);
  if (summary.new_customer_value)
    findings.back().text +=
        fmt::format(" A new customer is worth {} over their first {}.",
                    Amount(*summary.new_customer_value), summary.forecast.horizon);
  findings.push_back(TrackRecord(summary.metrics));
  std::vector<std::string> leaks;
  for (const ColumnSummary& column : summary.table.columns) {
    if (column.role == Role::kLeak) leaks.push_back(column.name);
  }
  if (!leaks.empty())
    findings.push_back(
        {"Set aside", fmt::format("Not used, for giving the answer away: {}.", Listed(leaks, 4))});
  if (summary.curves.period.empty()) {
    findings.push_back(
        {"Limits",
         Message("One export has each customer's columns as they stood at the end, so the curves "
                 "describe the past; a test ahead needs a panel.{}",
                 summary.curves.late_entries > 0
                     ? ""
                     : Message(" If it lacks those who left long ago, they are too hopeful: pass "
                               "[[entry]]."))});
  }
  return findings;
}

std::vector<Finding> Findings(const BuyingSummary& summary) {
  std::vector<Finding> findings = Findings(summary.forecast);
  findings.push_back(
      summary.test ? HeldOut(*summary.test)
                   : Finding{"Track record",
                             "The log is too short or too small to test the model on.", true});
  if (summary.repeat_buyers == summary.forecast.rows) return findings;
  findings.push_back(
      {"One-time buyers",
       fmt::format(
           "{} have bought on one day only. The model takes them all to be active, so rank by "
           "the expected purchases.",
           Percent(summary.forecast.rows - summary.repeat_buyers, summary.forecast.rows))});
  return findings;
}

TextRows SurvivalRows(const SurvivalCurves& curves) {
  constexpr size_t kMostLater = 6;
  std::vector<double> times = curves.at;
  const double last = curves.all.points.empty() ? 0 : curves.all.points.back().time;
  const double step = times.back() * std::ceil(last / times.back() / kMostLater);
  for (size_t k = 1; k <= kMostLater; ++k) {
    if (const double time = step * static_cast<double>(k); time > times.back())
      times.push_back(time);
  }
  TextRows rows = {{"After", "At risk", "Remain", "95% interval"}};
  for (const double time : times) {
    if (const SurvivalCurve::Point* point = PointAt(curves.all, time)) {
      rows.push_back(
          {Tenure(time, curves.unit), Grouped(point->at_risk),
           fmt::format("{:.1f}%", 100 * point->share.value),
           fmt::format("{:.1f}% to {:.1f}%", 100 * point->share.low, 100 * point->share.high)});
    }
  }
  return rows;
}

TextRows CohortRows(const SurvivalCurves& curves) {
  TextRows rows = {{"Joined", "Customers"}};
  for (const double time : curves.cohort_times) rows[0].push_back(fmt::format("{:g}", time));
  for (const SurvivalCurve& cohort : curves.cohorts) {
    rows.push_back({cohort.name, Grouped(cohort.customers)});
    for (const double time : curves.cohort_times) {
      const SurvivalCurve::Point* point = PointAt(cohort, time);
      rows.back().push_back(point == nullptr ? "" : Percent(point->share.value));
    }
  }
  return rows;
}

TextRows RatioRows(const std::vector<HazardRatio>& ratios, size_t most) {
  TextRows rows = {{"Customers with", "Against", "Leave so many times as fast", "95% interval"}};
  for (const HazardRatio& ratio : SurestFirst(ratios)) {
    if (rows.size() > most) break;
    const auto [value, low, high] = ratio.step_ratio;
    rows.push_back({Shorten(WhoHas(ratio), 120), Shorten(Printable(ratio.against), 60),
                    fmt::format("{:.3g}{}", value, ratio.shrunk ? " (shrunk)" : ""),
                    fmt::format("{:.3g} to {:.3g}", low, high)});
  }
  return rows;
}

TextRows SurvivalMetricRows(const SurvivalMetrics& metrics) {
  TextRows rows = {{"", "Model", "95% interval", "Pooled curve"}};
  for (const auto& [title, metric] : {std::pair("Concordance", metrics.concordance),
                                      {"Integrated Brier score", metrics.integrated_brier}}) {
    rows.push_back({title, fmt::format("{:.3f}", metric.value),
                    fmt::format("{:.3f} to {:.3f}", metric.low, metric.high),
                    fmt::format("{:.3f}", metric.baseline)});
  }
  return rows;
}

TextRows FrequencyRows(const BuyingTest& test) {
  TextRows rows = {{"Repeat purchases before", "Customers", "Predicted", "Actual"}};
  for (const auto& [repeats, customers, purchases] : test.by_frequency) {
    rows.push_back({repeats, Grouped(customers), fmt::format("{:.2f}", purchases.predicted),
                    fmt::format("{:.2f}", purchases.actual)});
  }
  return rows;
}

}  // namespace churnlab
