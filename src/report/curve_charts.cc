#include "report/charts.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/plot.h"
#include "report/words.h"

namespace churnlab {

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
      Band(band) + Through("chance", plot.Point(0, 0) + plot.Point(plot.x.ticks().back(), 0)) +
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
