#include "report/charts.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/svg.h"
#include "report/words.h"

namespace churnlab {
namespace {

// Shares run across, and any figure up.
class Plot {
 public:
  Plot(double most_share, double low, double high)
      : x(0, most_share, kLeft, kRight), y(low, high, kBottom, kTop, 6) {}

  [[nodiscard]] std::string Point(double across, double up) const {
    return fmt::format("{:.1f},{:.1f} ", x(across), y(up));
  }

  // Beside a point, on the side with more room.
  [[nodiscard]] std::string Note(double across, double up, double lower,
                                 std::string_view text) const {
    const bool leftwards = x(across) > (kLeft + kRight) / 2 + 20;
    return Label(x(across) + (leftwards ? -9 : 9), y(up) + lower,
                 leftwards ? "strong end" : "strong", text);
  }

  [[nodiscard]] std::string Draw(const std::string& across, const std::string& up,
                                 std::string (*write)(double), const std::string& body) const {
    std::string grid =
        Label(0, 11, "name", up) + Label((kLeft + kRight) / 2, kBottom + 33, "middle name", across);
    for (const double tick : y.ticks())
      grid += Line("grid", kLeft, y(tick), kRight, y(tick)) +
              Label(kLeft - 6, y(tick) + 4, "end", write(tick));
    for (const double tick : x.ticks()) grid += Label(x(tick), kBottom + 16, "middle", Tick(tick));
    return Svg(kRight + 18, kBottom + 38, up + ", against: " + across, grid + body);
  }

  static std::string Tick(double share) { return fmt::format("{:.3g}%", 100 * share); }

  const Axis x;
  const Axis y;

 private:
  static constexpr double kLeft = 46;
  static constexpr double kRight = 362;
  static constexpr double kTop = 30;
  static constexpr double kBottom = 232;
};

std::string Through(std::string_view style, const std::string& points) {
  return fmt::format(R"(<polyline class="{}" points="{}"/>)", style, points);
}

std::string ShortAmount(double amount) {
  for (const auto& [unit, letter] : {std::pair(1e12, "tn"), {1e9, "bn"}, {1e6, "m"}, {1e3, "k"}}) {
    if (std::abs(amount) >= unit) return fmt::format("{:.4g}{}", amount / unit, letter);
  }
  return fmt::format("{:.4g}", amount);
}

}  // namespace

std::string ProfitChart(const Profit& profit) {
  const double chosen = static_cast<double>(profit.contacts) / static_cast<double>(profit.rows);
  // Deep losses far along the list would flatten the peak.
  size_t end = 20;
  const double floor = -0.5 * profit.best_earned.high;
  while (end < 100 && (floor == 0 || profit.curve[end].value > floor ||
                       static_cast<double>(end) < 100 * std::max(chosen, profit.best_share.value)))
    end += 20;
  double low = 0;
  double high = std::max(profit.earned.high, profit.best_earned.high);
  for (size_t k = 0; k <= end; ++k) {
    low = std::min(low, profit.curve[k].low);
    high = std::max(high, profit.curve[k].high);
  }
  const Plot plot(std::min(1.0, static_cast<double>(end) / 100), low, high);
  std::string curve;
  std::string band;
  for (size_t k = 0; k <= end; ++k) {
    const double share = static_cast<double>(k) / 100;
    curve += plot.Point(share, profit.curve[k].value);
    band = plot.Point(share, profit.curve[k].low) + band + plot.Point(share, profit.curve[k].high);
  }
  return plot.Draw(
      "Customers contacted, best first", "Profit after costs", ShortAmount,
      fmt::format(R"(<polygon class="band" points="{}"/>)", band) +
          Through("chance", plot.Point(0, 0) + plot.Point(plot.x.ticks().back(), 0)) +
          Through("curve", curve) +
          Dot("ring", plot.x(profit.best_share.value), plot.y(profit.best_earned.value)) +
          Dot("real", plot.x(chosen), plot.y(profit.earned.value)) +
          plot.Note(
              chosen, profit.earned.value, -11,
              fmt::format("{} from the first {}", Amount(profit.earned.value), Percent(chosen))));
}

std::string GainsChart(const Metrics& metrics) {
  const Plot plot(1, 0, 1);
  std::string curve;
  for (size_t percent = 0; percent < metrics.gains.size(); ++percent)
    curve += plot.Point(static_cast<double>(percent) / 100, metrics.gains[percent]);
  return plot.Draw(
      "Customers contacted, riskiest first", "Leavers reached", Plot::Tick,
      Through("chance", plot.Point(0, 0) + plot.Point(1, 1)) + Through("curve", curve) +
          Dot("real", plot.x(0.1), plot.y(metrics.gains[10])) +
          plot.Note(0.1, metrics.gains[10], 13, Percent(metrics.gains[10]) + " in the top tenth") +
          Label(plot.x(0.72), plot.y(0.64), "", "at random"));
}

std::string ReliabilityChart(const Metrics& metrics) {
  double most = 0;
  for (const Decile& decile : metrics.deciles)
    most = std::max({most, decile.mean_risk, decile.churn_rate});
  most = Axis(0, most, 0, 1).ticks().back();
  const Plot plot(most, 0, most);
  std::string curve;
  std::string dots;
  for (const Decile& decile : metrics.deciles) {
    curve += plot.Point(decile.mean_risk, decile.churn_rate);
    dots += Dot("real", plot.x(decile.mean_risk), plot.y(decile.churn_rate));
  }
  return plot.Draw("Predicted risk", "Share who left", Plot::Tick,
                   Through("chance", plot.Point(0, 0) + plot.Point(most, most)) +
                       Through("curve", curve) + dots);
}

}  // namespace churnlab
