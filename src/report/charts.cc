#include "report/charts.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/svg.h"
#include "report/words.h"

namespace churnlab {
namespace {

// Rows of bars. Names stand to their left or, if one is too long for that, above them.
class BarRows {
 public:
  // `text_columns` is the longest text that follows a bar.
  BarRows(const std::vector<std::string>& names, size_t text_columns, bool narrow)
      : width_(narrow ? 280 : 380) {
    size_t longest = 0;
    for (const std::string& name : names)
      longest = std::max(longest, DisplayWidth(Printable(name)));
    left_ = kColumnWidth * static_cast<double>(longest) + 12;
    if (left_ > 0.48 * width_) left_ = 0;
    room_ = width_ - left_ - kColumnWidth * static_cast<double>(text_columns) - 6;
  }

  // Starts a row with room for bars of that height, and returns their top.
  double Start(const std::string& name, double height) {
    const std::string label = Printable(name);
    const std::string shown = Shorten(label, static_cast<size_t>(width_ / kColumnWidth));
    const std::string text = left_ == 0
                                 ? Label(0, (bottom_ += 15) - 4, "name", shown)
                                 : Label(left_ - 7, bottom_ + height / 2 + 7, "end name", shown);
    body_ += shown == label ? text
                            : fmt::format("<g><title>{}</title>{}</g>",
                                          EscapeMarkup(Shorten(label, 200)), text);
    bottom_ += height + (left_ == 0 ? 5 : 8);
    return bottom_ - height - 5;
  }

  [[nodiscard]] double At(double share) const { return left_ + share * room_; }
  [[nodiscard]] bool stacked() const { return left_ == 0; }
  void Add(const std::string& svg) { body_ += svg; }
  [[nodiscard]] std::string Draw(const std::string& description) const {
    return Svg(width_, bottom_, description, body_);
  }

 private:
  // Of a letter, in a wide font.
  static constexpr double kColumnWidth = 6.6;

  double width_;
  double left_;
  double room_;
  double bottom_ = 0;
  std::string body_;
};

}  // namespace

std::string BarChart(const std::vector<Bar>& bars, const std::string& description, bool narrow,
                     std::optional<double> mark) {
  constexpr double kThickness = 11;
  std::vector<std::string> names;
  size_t text_columns = 0;
  double largest = std::max(1e-12, mark.value_or(0));
  for (const Bar& bar : bars) {
    names.push_back(bar.name);
    text_columns = std::max(text_columns, bar.text.size());
    largest = std::max(largest, bar.value);
  }
  BarRows rows(names, text_columns, narrow);
  const double marked = rows.At(mark.value_or(0) / largest);
  for (const Bar& bar : bars) {
    const double top = rows.Start(bar.name, kThickness);
    const double end = rows.At(bar.value / largest);
    rows.Add(Box("real", rows.At(0), top, end - rows.At(0), kThickness) +
             Label(std::max(end, marked) + 5, top + 9, "", bar.text));
    if (mark)
      rows.Add(Line("mark", marked, top - (rows.stacked() ? 2 : 4), marked, top + kThickness + 4));
  }
  return rows.Draw(description);
}

std::string RatesChart(const Driver& driver, double average) {
  constexpr size_t kMostLevels = 12;
  std::vector<Segment> levels = driver.levels;
  if (levels.size() > kMostLevels) {
    std::ranges::stable_sort(levels, std::greater(), &Segment::rows);
    Segment rest{fmt::format("({} more)", levels.size() - kMostLevels + 1)};
    for (; levels.size() >= kMostLevels; levels.pop_back()) {
      rest.rows += levels.back().rows;
      rest.positives += levels.back().positives;
    }
    levels.push_back(rest);
  }
  std::vector<Bar> bars;
  for (const Segment& level : levels)
    bars.push_back({level.description, level.Rate(),
                    fmt::format("{} of {}", Percent(level.Rate()), Grouped(level.rows))});
  return BarChart(bars, "Churn rate by " + Shorten(Printable(driver.column), 120), /*narrow=*/true,
                  average);
}

std::string PairsChart(const Distribution& pairs, std::string (*write)(double),
                       const std::string& description, bool narrow) {
  std::vector<std::string> names;
  double largest = 1e-12;
  for (const Distribution::Bin& bin : pairs.bins) {
    names.push_back(bin.label);
    largest = std::max({largest, bin.real, bin.synthetic});
  }
  BarRows rows(names, /*text_columns=*/5, narrow);
  const auto bar = [&](double top, std::string_view style, double value) {
    const double end = rows.At(value / largest);
    return Box(style, rows.At(0), top, end - rows.At(0), 8) +
           Label(end + 4, top + 8, "small", write(value));
  };
  for (const Distribution::Bin& bin : pairs.bins) {
    const double top = rows.Start(bin.label, 18);
    rows.Add(bar(top, "real", bin.real) + bar(top + 10, "synthetic", bin.synthetic));
  }
  return rows.Draw(description);
}

std::string DistributionChart(const Distribution& distribution) {
  return PairsChart(distribution, Percent,
                    "Real and synthetic shares of " + Shorten(Printable(distribution.column), 120),
                    /*narrow=*/true);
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
