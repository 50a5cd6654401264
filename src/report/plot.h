#pragma once

#include "report/svg.h"

namespace churnlab {

// The frame of a chart of curves. Across, it runs from 0.
class Plot {
 public:
  using Writer = std::string (*)(double);

  Plot(double most_across, double low, double high)
      : x(0, most_across, kLeft, kRight), y(low, high, kBottom, kTop, 6) {}

  // For Through and Band.
  [[nodiscard]] std::string Point(double across, double up) const;
  // Beside a point, on the side with more room.
  [[nodiscard]] std::string Note(double across, double up, double lower,
                                 std::string_view text) const;
  // `names` are those of the styles series0 to series3, and are listed below the chart.
  [[nodiscard]] std::string Draw(const std::string& across, const std::string& up, Writer write_up,
                                 const std::string& body, Writer write_across = Tick,
                                 const std::vector<std::string>& names = {}) const;

  // Of a share.
  static std::string Tick(double share);

  const Axis x;
  const Axis y;

 private:
  static constexpr double kLeft = 46;
  static constexpr double kRight = 362;
  static constexpr double kTop = 30;
  static constexpr double kBottom = 232;
};

std::string Through(std::string_view style, const std::string& points);
std::string Band(const std::string& points);
// The style of the line for one of a Plot's names.
std::string SeriesStyle(size_t place);
// Such as 1.5k.
std::string ShortAmount(double amount);

}  // namespace churnlab
