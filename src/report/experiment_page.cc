#include "report/experiment_page.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/analysis_page.h"
#include "report/experiment_findings.h"
#include "report/html.h"
#include "report/page.h"
#include "report/plot.h"

namespace churnlab {
namespace {

std::string QiniChart(const UpliftSummary& uplift) {
  const auto [least, most] = std::ranges::minmax(uplift.by_uplift);
  const auto [low, high] = std::ranges::minmax(uplift.by_risk);
  const Plot plot(1, 100 * std::min(least, low), 100 * std::max(most, high));
  const auto line = [&](const std::vector<double>& saved) {
    std::string points;
    for (size_t k = 0; k < saved.size(); ++k)
      points += plot.Point(static_cast<double>(k) / static_cast<double>(saved.size() - 1),
                           100 * saved[k]);
    return points;
  };
  return plot.Draw("Customers contacted", "Saved, of every 100 customers", ShortAmount,
                   Through(SeriesStyle(0), line(uplift.by_uplift)) +
                       Through(SeriesStyle(1), line(uplift.by_risk)) +
                       Through(SeriesStyle(2), line({0, uplift.by_uplift.back()})),
                   Plot::Tick, {"By uplift", "Riskiest first", "At random"});
}

// Each offer's effect, with its interval.
std::string EffectsChart(const CampaignEffects& effects) {
  constexpr double kWidth = 380;
  constexpr double kRowHeight = 36;
  double low = 0;
  double high = 0;
  for (const ArmEffect& arm : effects.arms)
    std::tie(low, high) = std::pair(std::min(low, arm.effect.low), std::max(high, arm.effect.high));
  const Axis x(100 * low, 100 * high, 20, kWidth - 20);
  const double bottom = kRowHeight * static_cast<double>(effects.arms.size());
  std::string body = Label(kWidth / 2, bottom + 32, "middle name", EffectHeading(effects.checks));
  for (const double tick : x.ticks())
    body += Line(tick == 0 ? "chance" : "grid", x(tick), 0, x(tick), bottom) +
            Label(x(tick), bottom + 14, "middle", x.Text(tick));
  double y = -10;
  for (const ArmEffect& arm : effects.arms) {
    y += kRowHeight;
    const char* style = arm.verdict == ArmEffect::Verdict::kCannotTell ? "unsure"
                        : arm.effect.value > 0                         ? "gain"
                                                                       : "loss";
    body += Label(20, y - 12, "strong", Shorten(Printable(arm.name), 40)) +
            Line(style, x(100 * arm.effect.low), y, x(100 * arm.effect.high), y) +
            Dot(style, x(100 * arm.effect.value), y);
  }
  return Svg(kWidth, bottom + 38, "Each offer's effect, with its 95% interval", body);
}

std::vector<Page::Card> EffectCards(const CampaignEffects& effects) {
  const ArmEffect best =
      std::ranges::max(effects.arms, {}, [](const ArmEffect& arm) { return arm.effect.value; });
  const std::string name = Shorten(Printable(best.name), 40);
  std::vector<Page::Card> cards = {
      {Points(best.effect.value),
       fmt::format("points is the effect of {}: {}", name, KeyOf(best.verdict))}};
  if (best.verdict != ArmEffect::Verdict::kHelped) return cards;
  cards.push_back({Amount(std::round(best.saved.value)), effects.checks.good_outcome.empty()
                                                             ? "customers were saved by it"
                                                             : "customers were won by it"});
  if (best.save_rate)
    cards.push_back({Percent(best.save_rate->value), "is its measured save rate"});
  if (best.profit)
    cards.push_back({Amount(best.profit->value),
                     effects.terms.cost ? "is its profit" : "is its worth, before costs"});
  return cards;
}

std::string ChecksChapter(const CampaignEffects& effects) {
  const ExperimentChecks& checks = effects.checks;
  TextRows rows = {{"Check", "Chance by luck"},
                   {"Balance\nWhether any earlier column, or the risk, differs between the groups",
                    fmt::format("{:.2g}", checks.balance_p_value)}};
  if (checks.sizes_p_value)
    rows.push_back({"Sizes\nWhether the groups are as large as was meant",
                    fmt::format("{:.2g}", *checks.sizes_p_value)});
  std::string plain;
  for (const ArmEffect& arm : effects.arms) {
    if (arm.adjusted)
      plain += Paragraph(fmt::format("With no adjustment, the effect of {} is {} points.",
                                     Quote(arm.name), Points(arm.unadjusted)));
  }
  return Paragraph("A chance under 0.01 means that something other than a lot made the groups.",
                   "how") +
         HtmlTable(rows, "lr") + plain;
}

}  // namespace

std::string UpliftChapter(const UpliftSummary& uplift) {
  return Pair(Section("How many does a call list save?",
                      "Go along to the share that you contact, and up to the customers saved. Each "
                      "was ranked by a model that never saw them.",
                      Figure(QiniChart(uplift))) +
              Section("Is it better than calling the riskiest?",
                      "Qini is a curve's mean height above that of calling at random. In brackets "
                      "are 95% intervals.",
                      HtmlTable(UpliftRows(uplift), "lrr")));
}

std::string ToHtml(const CampaignEffects& effects, const RunRecord& run) {
  constexpr size_t kMostSegments = 20;
  const std::string segments = Paragraph(
                                   "Only those that clearly differ from the other customers. The "
                                   "intervals hold for all that were looked at together.",
                                   "how") +
                               HtmlTable(SegmentEffectRows(effects, kMostSegments), "lrrr");
  return Render(
      {.kind = "Campaign report",
       .table = effects.table.name,
       .subject = fmt::format("{} against the untreated. The outcome is {}.",
                              Counted(effects.arms.size(), "offer"), Quote(effects.table.target)),
       .cards = EffectCards(effects),
       .findings = Findings(effects),
       .warnings = run.warnings,
       .chapters = {{"Effects", "Did it work?",
                     Paragraph("Above 0 is good. A line is the 95% interval.", "how") +
                         Figure(EffectsChart(effects)) +
                         Wide(HtmlTable(ArmRows(effects), "lrrrr"))},
                    {"Segments", "On whom did it work differently?",
                     effects.segments.empty() ? "" : segments},
                    {"Checks", "Can the groups be compared?", ChecksChapter(effects)},
                    {"Set aside", "Which columns were not adjusted for?",
                     SetAsideChapter(effects.table)}},
       .methods_body = Paragraph("An effect is the untreated churn rate less the offer's, with "
                                 "Newcombe's interval. Where the earlier columns explain "
                                 "5% of the outcome or more, or the offer was not random, it is "
                                 "doubly robust, by models that never saw the customer. "
                                 "The save rate is the effect over the untreated churn rate.")},
      run);
}

}  // namespace churnlab
