#include "report/charts.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "report/findings.h"
#include "report/svg.h"

namespace churnlab {
namespace {

// Charts of horizontal bars, with names on the left.
constexpr double kBarsLeft = 128;
constexpr double kBarsWidth = 280;

std::string Bar(double top, std::string_view style, double length) {
  return Box(style, kBarsLeft, top, length, 8);
}

std::string LabelledRow(double top, std::string_view name, const std::string& bars) {
  constexpr size_t kNameColumns = 19;
  const std::string label = Printable(name);
  return fmt::format("<g><title>{}</title>{}{}</g>", EscapeMarkup(Shorten(label, 200)),
                     Label(kBarsLeft - 6, top + 13, "end", Shorten(label, kNameColumns)), bars);
}

}  // namespace

std::string GainsChart(const Metrics& metrics) {
  constexpr double kLeft = 58;
  constexpr double kTop = 12;
  constexpr double kWidth = 380;
  constexpr double kHeight = 250;
  const auto x = [](double share) { return kLeft + share * kWidth; };
  const auto y = [](double share) { return kTop + (1 - share) * kHeight; };
  const auto point = [&](double across, double up) {
    return fmt::format("{:.1f},{:.1f} ", x(across), y(up));
  };
  const auto line = [](std::string_view style, const std::string& points) {
    return fmt::format(R"(<polyline class="{}" points="{}"/>)", style, points);
  };

  std::string body;
  for (const double tick : {0.0, 0.2, 0.4, 0.6, 0.8, 1.0}) {
    body += line("grid", point(0, tick) + point(1, tick)) +
            Label(kLeft - 6, y(tick) + 4, "end", Percent(tick)) +
            Label(x(tick), y(0) + 17, "middle", Percent(tick));
  }
  std::string curve;
  for (size_t percent = 0; percent < metrics.gains.size(); ++percent)
    curve += point(static_cast<double>(percent) / 100, metrics.gains[percent]);
  body += line("chance", point(0, 0) + point(1, 1)) + line("curve", curve);
  body += Dot("real", x(0.1), y(metrics.gains[10]));
  body += Label(x(0.1) + 9, y(metrics.gains[10]) + 12, "strong",
                Percent(metrics.gains[10]) + " in the top tenth");
  body += Label(x(0.72), y(0.64), "", "at random");
  body += Label(x(0.5), y(0) + 37, "middle", "Customers contacted, riskiest first");
  body += fmt::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                      Label(-y(0.5), 13, "middle", "Churners reached"));
  return Svg(kLeft + kWidth + 20, kTop + kHeight + 44,
             "Share of churners reached, by share of customers contacted", body);
}

std::string RatesChart(const Driver& driver, double average) {
  constexpr double kLongestBar = 84;
  constexpr double kRow = 20;
  constexpr size_t kMostLevels = 12;
  std::vector<Segment> levels = driver.levels;
  if (levels.size() > kMostLevels) {
    std::stable_sort(levels.begin(), levels.end(),
                     [](const Segment& a, const Segment& b) { return a.rows > b.rows; });
    Segment rest{fmt::format("({} more)", levels.size() - kMostLevels + 1)};
    for (; levels.size() >= kMostLevels; levels.pop_back()) {
      rest.rows += levels.back().rows;
      rest.positives += levels.back().positives;
    }
    levels.push_back(rest);
  }
  double largest = average;
  for (const Segment& level : levels) largest = std::max(largest, level.Rate());
  const double height = kRow * static_cast<double>(levels.size()) + 2;
  const double mark = kBarsLeft + average / largest * kLongestBar;
  std::string body = Line("chance", mark, 0, mark, height);
  double top = 2;
  for (const Segment& level : levels) {
    const double length = level.Rate() / largest * kLongestBar;
    body +=
        LabelledRow(top, level.description,
                    Bar(top + 5, "real", length) +
                        Label(std::max(kBarsLeft + length, mark) + 4, top + 13, "small",
                              fmt::format("{} ({})", Percent(level.Rate()), Grouped(level.rows))));
    top += kRow;
  }
  return Svg(kBarsWidth, height, "Churn rate by " + Printable(driver.column), body);
}

std::string PairsChart(const Distribution& pairs, std::string (*write)(double),
                       const std::string& description) {
  constexpr double kLongestBar = 112;
  constexpr double kRow = 24;
  double largest = 1e-12;
  for (const Distribution::Bin& bin : pairs.bins)
    largest = std::max({largest, bin.real, bin.synthetic});
  const auto bar = [&](double top, std::string_view style, double value) {
    const double length = value / largest * kLongestBar;
    return Bar(top, style, length) + Label(kBarsLeft + length + 4, top + 8, "small", write(value));
  };
  std::string body;
  double top = 2;
  for (const Distribution::Bin& bin : pairs.bins) {
    body += LabelledRow(top, bin.label,
                        bar(top, "real", bin.real) + bar(top + 10, "synthetic", bin.synthetic));
    top += kRow;
  }
  return Svg(kBarsWidth, top, description, body);
}

std::string DistributionChart(const Distribution& distribution) {
  return PairsChart(distribution, Percent,
                    "Real and synthetic shares of " + Printable(distribution.column));
}

std::string HeatMap(const std::vector<std::string>& names, const std::vector<double>& values,
                    double darkest) {
  constexpr double kMargin = 104;
  constexpr double kSide = 264;
  const double cell = kSide / static_cast<double>(names.size());
  const auto edge = [&](size_t index) { return kMargin + cell * static_cast<double>(index); };
  std::string body;
  std::string upright;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name = Shorten(Printable(names[i]), 18);
    body += Label(kMargin - 4, edge(i) + cell / 2 + 3, "end small", name);
    upright += Label(4 - kMargin, edge(i) + cell / 2 + 3, "small", name);
  }
  body += fmt::format(R"svg(<g transform="rotate(-90)">{}</g><g class="real">)svg", upright);
  for (size_t i = 0; i < values.size(); ++i) {
    body += fmt::format(
        R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{2:.1f}" opacity="{3:.2f}"/>)",
        edge(i % names.size()), edge(i / names.size()), cell - 1,
        std::clamp(values[i] / darkest, 0.04, 1.0));
  }
  return Svg(kMargin + kSide, kMargin + kSide, "Association gaps by pair of columns",
             body + "</g>");
}

}  // namespace churnlab
