#include "report/plot.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"

namespace churnlab {

std::string Plot::Point(double across, double up) const {
  return fmt::format("{:.1f},{:.1f} ", x(across), y(up));
}

std::string Plot::Note(double across, double up, double lower, std::string_view text) const {
  const bool leftwards = x(across) > (kLeft + kRight) / 2 + 20;
  return Label(x(across) + (leftwards ? -9 : 9), y(up) + lower, leftwards ? "strong end" : "strong",
               text);
}

std::string Plot::Draw(const std::string& across, const std::string& up, Writer write_up,
                       const std::string& body, Writer write_across,
                       const std::vector<std::string>& names) const {
  constexpr size_t kNameColumns = 42;
  std::string frame =
      Label(0, 11, "name", up) + Label((kLeft + kRight) / 2, kBottom + 33, "middle name", across);
  for (const double tick : y.ticks())
    frame += Line("grid", kLeft, y(tick), kRight, y(tick)) +
             Label(kLeft - 6, y(tick) + 4, "end", write_up(tick));
  for (const double tick : x.ticks())
    frame += Label(x(tick), kBottom + 16, "middle", write_across(tick));
  double bottom = kBottom + 38;
  for (size_t i = 0; i < names.size(); ++i) {
    bottom += 16;
    frame += Line(SeriesStyle(i), kLeft, bottom - 8, kLeft + 26, bottom - 8) +
             Label(kLeft + 32, bottom - 4, "name", Shorten(Printable(names[i]), kNameColumns));
  }
  return Svg(kRight + 18, bottom, up + ", against: " + across, frame + body);
}

std::string Plot::Tick(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::string Through(std::string_view style, const std::string& points) {
  return fmt::format(R"(<polyline class="{}" points="{}"/>)", style, points);
}

std::string Band(const std::string& points) {
  return fmt::format(R"(<polygon class="band" points="{}"/>)", points);
}

std::string SeriesStyle(size_t place) { return fmt::format("series{0} dashes{0}", place); }

std::string ShortAmount(double amount) {
  for (const auto& [unit, letter] : {std::pair(1e12, "tn"), {1e9, "bn"}, {1e6, "m"}, {1e3, "k"}}) {
    if (std::abs(amount) >= unit) return fmt::format("{:.4g}{}", amount / unit, letter);
  }
  return fmt::format("{:.4g}", amount);
}

}  // namespace churnlab
