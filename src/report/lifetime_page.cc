#include "report/lifetime_page.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/analysis_page.h"
#include "report/charts.h"
#include "report/html.h"
#include "report/lifetime_findings.h"
#include "report/page.h"
#include "report/survival_charts.h"

namespace churnlab {
namespace {

std::string SegmentSection(const SurvivalCurves::Segments& segments, const std::string& unit) {
  std::vector<SurvivalCurve> curves = segments.curves;
  for (SurvivalCurve& curve : curves)
    curve.name =
        fmt::format("{} ({})", Shorten(Printable(curve.name), 28), Grouped(curve.customers));
  return Section("By " + Shorten(Printable(segments.column), 120), "In brackets are the customers.",
                 Figure(SurvivalChart(curves, unit)));
}

std::string TestChapter(const LifetimeSummary& summary) {
  const SurvivalMetrics& metrics = summary.metrics;
  const std::string& unit = summary.curves.unit;
  return Pair(
      Section("Is it better than one curve for all?",
              fmt::format(
                  "On {}, each scored by a model that never saw them. Concordance is how often it "
                  "tells which of two leaves first. The Brier score is the squared error of its "
                  "chances, up to {}; lower is better.",
                  Counted(metrics.customers, "customer"), Tenure(metrics.brier_until, unit)),
              HtmlTable(SurvivalMetricRows(metrics), "lrrr")) +
      Section(
          "Does a chance of 70% mean that 70% stay?",
          fmt::format("A dot is a group of like customers after {}, with its 95% interval. On the "
                      "dashes, their chances were right.",
                      Tenure(metrics.calibration_time, unit)),
          Figure(StayCalibrationChart(metrics))));
}

void AddValueCards(const Forecast& forecast, std::vector<Page::Card>& cards) {
  if (forecast.value.empty()) return;
  cards.push_back({Amount(forecast.mean_value),
                   "is a customer's mean value over the next " + forecast.horizon});
  cards.push_back({Percent(forecast.extrapolated), "of that value lies past the data"});
}

std::string FrequencyChart(const BuyingTest& test) {
  Distribution pairs;
  for (const auto& [repeats, customers, purchases] : test.by_frequency)
    pairs.bins.push_back({repeats, purchases.actual, purchases.predicted});
  return PairsChart(
      pairs, [](double mean) { return fmt::format("{:.3g}", mean); },
      "Actual and predicted purchases, by earlier repeat purchases", /*narrow=*/false);
}

}  // namespace

std::string CurvesChapter(const SurvivalCurves& curves) {
  std::string sections = Section(
      "How many are still customers?", "The band is the 95% interval. " + DescribeStays(curves),
      Figure(SurvivalChart({curves.all}, curves.unit)) + HtmlTable(SurvivalRows(curves), "lrrr"));
  if (!curves.hazards.empty()) {
    sections +=
        Section("When do they leave?",
                "A bar is the share who leave at that tenure, of those who reach it. A dot marks "
                "a clear peak. Late bars rest on few customers.",
                Figure(HazardChart(curves)));
  }
  if (!curves.incidence.empty()) {
    sections +=
        Section("How do their stays end?", "Each ending is counted as it competes with the other.",
                Figure(IncidenceChart(curves)));
  }
  for (const SurvivalCurves::Segments& segments : curves.segments)
    sections += SegmentSection(segments, curves.unit);
  if (curves.cohorts.empty()) return Pair(sections);
  return Pair(sections) +
         Section(
             "Are new cohorts worse?",
             fmt::format("The share who remain after so many {}s. Compare down a column. A cell is "
                         "blank where too few have been here so long.",
                         curves.unit),
             Wide(HtmlTable(CohortRows(curves),
                            'l' + std::string(1 + curves.cohort_times.size(), 'r'))));
}

std::string ToHtml(const LifetimeSummary& summary, const RunRecord& run) {
  constexpr size_t kMostRatios = 40;
  const SurvivalCurves& curves = summary.curves;
  std::vector<Page::Card> cards;
  for (const double time : curves.at) {
    if (const SurvivalCurve::Point* point = PointAt(curves.all, time))
      cards = {{Percent(point->share.value), "stay past " + Tenure(time, curves.unit)}};
  }
  cards.push_back({Tenure(summary.forecast.mean_periods, curves.unit),
                   "is the mean further stay, within " + summary.forecast.horizon});
  AddValueCards(summary.forecast, cards);
  const std::string ratios =
      Paragraph(
          "From the Cox model, with all else equal; the surest come first. Above 1 is worse. A "
          "ratio is an average over all tenures, and need not be a cause.",
          "how") +
      HtmlTable(RatioRows(summary.cox, kMostRatios), "llrr");
  return Render(
      {.kind = "Lifetime report",
       .table = summary.table.name,
       .subject = DescribeStays(curves),
       .cards = cards,
       .findings = Findings(summary),
       .warnings = run.warnings,
       .chapters = {{"Curves", "How long do customers stay?", CurvesChapter(curves)},
                    {"Drivers", "Who leaves sooner?", summary.cox.empty() ? "" : ratios},
                    {"The model", "Can each customer's curve be trusted?", TestChapter(summary)},
                    {"Set aside", "Which columns were not used to predict?",
                     SetAsideChapter(summary.table)}},
       .methods_body = Paragraph(fmt::format("The curves are Kaplan-Meier's. Each customer's "
                                             "hazard is {} that of a Cox model and {} that "
                                             "of boosted trees. Past the data, it goes on at its "
                                             "mean over their last third. A value is "
                                             "the payments expected within the horizon, "
                                             "discounted, at today's price and before costs.",
                                             Percent(1 - summary.trees_weight),
                                             Percent(summary.trees_weight)))},
      run);
}

std::string ToHtml(const BuyingSummary& summary, const RunRecord& run) {
  const Forecast& forecast = summary.forecast;
  std::vector<Page::Card> cards = {{Amount(std::round(forecast.purchases)),
                                    "purchases are expected in the next " + forecast.horizon}};
  AddValueCards(forecast, cards);
  std::string tests;
  if (const auto& test = summary.test) {
    tests = Pair(
        Section("Does it follow the weeks?",
                fmt::format(
                    "Purchases in each {} by the {} who had bought by {}. The model saw nothing to "
                    "the right of the dashes.",
                    Counted(test->tracking_days, "day"), Counted(test->customers, "customer"),
                    test->cut),
                Figure(TrackingChart(*test))) +
        Section(
            "Does it tell frequent buyers from rare ones?",
            "The mean purchases after that day, by the repeat purchases before it. A solid bar is "
            "actual, and an outlined one predicted.",
            Figure(FrequencyChart(*test))));
  }
  const auto [r, alpha, a, b] = summary.purchases;
  std::string methods = fmt::format(
      "A purchase is a day with at least one {}. Their number is BG/NBD's, with r = {:.4g}, α = "
      "{:.4g} "
      "weeks, a = {:.4g} and b = {:.4g}.",
      summary.event, r, alpha, a, b);
  if (const auto& spend = summary.spend) {
    methods += fmt::format(
        " The spend, less refunds, is Gamma-Gamma's, with p = {:.4g}, q = {:.4g} and v = {:.4g}. "
        "It takes "
        "spend and frequency to be unrelated; their rank correlation is {:.2f}.",
        spend->p, spend->q, spend->v, summary.spend_correlation);
  }
  return Render(
      {.kind = "Lifetime report",
       .table = forecast.name,
       .subject = fmt::format("{}, as of {}.", Counted(forecast.rows, "customer"), summary.as_of),
       .cards = cards,
       .findings = Findings(summary),
       .warnings = run.warnings,
       .chapters = {{"The model", "Can the forecast be trusted?", tests}},
       .methods_body = Paragraph(methods)},
      run);
}

}  // namespace churnlab
