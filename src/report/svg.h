#pragma once

#include <string>
#include <string_view>
#include <vector>

// The parts of a chart, with y running downwards. Styles are classes of the page's style sheet. A
// `body` is SVG; all other text is plain, and is escaped here.
namespace churnlab {

std::string Svg(double width, double height, std::string_view description, const std::string& body);
std::string Label(double x, double y, std::string_view style, std::string_view text);
std::string Line(std::string_view style, double x1, double y1, double x2, double y2);
std::string Dot(std::string_view style, double x, double y);
std::string Box(std::string_view style, double x, double y, double width, double height);

// Widens the range from `low` to `high` to round ticks, and maps it to coordinates `from` to `to`.
class Axis {
 public:
  Axis(double low, double high, double from, double to, int most_steps = 5);

  [[nodiscard]] double operator()(double value) const;
  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] std::string Text(double tick) const;

 private:
  double from_;
  double to_;
  std::vector<double> ticks_;
  int decimals_;
};

}  // namespace churnlab
