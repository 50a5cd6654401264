#include "report/charts.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>

#include "base/text.h"
#include "report/study_findings.h"
#include "report/svg.h"

namespace churnlab {
namespace {

constexpr double kRow = 17;

// Upright lines from the top down to `bottom`, with their values underneath.
std::string Grid(const Axis& x, double bottom) {
  std::string svg;
  for (const double tick : x.ticks())
    svg += Line("grid", x(tick), 0, x(tick), bottom) +
           Label(x(tick), bottom + 13, "middle", x.Text(tick));
  return svg;
}

}  // namespace

std::string ForestPlot(std::span<const StudyResult> results) {
  constexpr double kLeft = 160;
  constexpr double kRight = 340;
  double low = 0;
  double high = 0;
  for (const StudyResult& result : results) {
    low = std::min(low, result.auc_gain.low);
    high = std::max(high, result.auc_gain.high);
  }
  // One ruinous strategy must not squash the rest.
  const Axis x(std::max(low, -std::max(0.04, 2 * high)), high, kLeft, kRight, /*most_steps=*/3);
  const double edge = x.ticks().front();
  std::string rows;
  std::string generator;
  double y = 0;
  for (const StudyResult& result : results.subspan(1)) {
    if (result.trial.generator != generator)
      rows += Label(0, (y += kRow + 3) - 4, "strong", generator = result.trial.generator);
    y += kRow;
    const Estimate& gain = result.auc_gain;
    const char* style = result.clear_gain ? "gain" : result.clear_loss ? "loss" : "unsure";
    rows += fmt::format(
        "<g><title>{}</title>{}{}{}{}</g>", DescribeGain(gain),
        Label(kLeft - 10, y - 4, "end", NameStrategy(result.trial)),
        Line(style, x(std::max(gain.low, edge)), y - 8, x(std::max(gain.high, edge)), y - 8),
        gain.value < edge ? Label(kLeft, y - 4, fmt::format("middle {}", style), "←")
                          : Dot(style, x(gain.value), y - 8),
        Label(kRight + 56, y - 4, "end", fmt::format("{:+.4f}", gain.value)));
  }
  return Svg(kRight + 60, y + 34, "Change in AUC by strategy",
             Grid(x, y) + Line("chance", x(0), 0, x(0), y) + rows +
                 Label((kLeft + kRight) / 2, y + 29, "middle", "Change in AUC from the real rows"));
}

std::string ScaleChart(std::span<const StudyResult> results) {
  constexpr double kLeft = 44;
  constexpr double kRight = 330;
  constexpr double kBottom = 190;
  constexpr std::array kMarkers = {"●", "■", "▲", "◆"};
  std::vector<StudyResult> fakes(results.begin(), results.end());
  std::erase_if(fakes, [](const StudyResult& result) { return result.trial.strategy != "fake"; });
  const double real = results.front().auc.value;
  std::set<int> scales;
  std::set<double> aucs = {real};
  for (const StudyResult& fake : fakes) {
    scales.insert(fake.trial.scale);
    aucs.insert(fake.auc.value);
  }
  if (scales.size() < 2) return "";
  const Axis y(*aucs.begin(), *aucs.rbegin(), kBottom, 8);
  const auto x = [&](int scale) {
    const auto place = static_cast<double>(std::distance(scales.begin(), scales.find(scale)));
    return std::lerp(kLeft + 10, kRight - 10, place / static_cast<double>(scales.size() - 1));
  };
  std::string body;
  for (const double tick : y.ticks())
    body += Line("grid", kLeft, y(tick), kRight, y(tick)) +
            Label(kLeft - 5, y(tick) + 4, "end", y.Text(tick));
  for (const int scale : scales)
    body += Label(x(scale), kBottom + 15, "middle", fmt::format("{}×", scale));
  body += Line("chance", kLeft, y(real), kRight, y(real)) +
          Line("chance", kRight + 8, 12, kRight + 22, 12) + Label(kRight + 26, 16, "", "real");
  int series = -1;
  for (size_t i = 0; i < fakes.size(); ++i) {
    const StudyResult& fake = fakes[i];
    const bool starts = i == 0 || fakes[i - 1].trial.generator != fake.trial.generator;
    const std::string style = fmt::format("series{}", starts ? ++series : series);
    const auto marker = [&](double across, double up) {
      return Label(across, up + 4, "middle " + style, kMarkers.at(series % kMarkers.size()));
    };
    if (starts) {
      const double top = 12 + kRow * (series + 1);
      body += marker(kRight + 15, top) + Label(kRight + 26, top + 4, "", fake.trial.generator);
    } else {
      body += Line(style, x(fakes[i - 1].trial.scale), y(fakes[i - 1].auc.value),
                   x(fake.trial.scale), y(fake.auc.value));
    }
    body += marker(x(fake.trial.scale), y(fake.auc.value));
  }
  return Svg(kRight + 84, kBottom + 20, "AUC by the number of synthetic rows", body);
}

std::string WaterfallChart(const Waterfall& waterfall) {
  constexpr size_t kMostSteps = 9;
  constexpr double kLeft = 205;
  constexpr double kRight = 375;
  std::vector<std::pair<std::string, double>> steps;
  for (const auto& [column, value, contribution] : waterfall.steps) {
    if (steps.size() < kMostSteps) {
      steps.emplace_back(Shorten(Printable(column), 17) + ": " +
                             (value.empty() ? "blank" : Shorten(Printable(value), 15)),
                         contribution);
      continue;
    }
    steps.resize(kMostSteps + 1, {Counted(waterfall.steps.size() - kMostSteps, "other column"), 0});
    steps.back().second += contribution;
  }
  std::set<double> reached = {waterfall.base};
  double total = waterfall.base;
  for (const auto& [name, contribution] : steps) reached.insert(total += contribution);
  const Axis x(*reached.begin(), *reached.rbegin(), kLeft, kRight);
  double y = 0;
  const auto row = [&](const std::string& name, const std::string& mark,
                       const std::string& figure) {
    y += kRow;
    return Label(kLeft - 8, y - 4, "end", name) + mark + Label(kRight + 42, y - 4, "end", figure);
  };
  const auto level = [&](const std::string& name, double logit) {
    return row(name, Dot("unsure", x(logit), y + kRow / 2), fmt::format("{:.2f}", logit));
  };
  std::string rows = level("The average customer", total = waterfall.base);
  for (const auto& [name, contribution] : steps) {
    const double left = x(std::min(total, total + contribution));
    const double right = x(std::max(total, total + contribution));
    rows += row(name, Box(contribution > 0 ? "loss" : "gain", left, y + 4, right - left, 9),
                fmt::format("{:+.2f}", contribution));
    total += contribution;
  }
  rows += level("This one", total);
  return Svg(kRight + 46, y + 18, "What makes up one customer's log-odds", Grid(x, y) + rows);
}

}  // namespace churnlab
