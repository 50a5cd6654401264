#pragma once

#include <fmt/format.h>

#include "churnlab/lifetime.h"
#include "events/logs.h"

namespace churnlab {

// Joins within five years before kFirstTestDay, and stays for a time that follows Weibull's law.
struct Subscriber {
  static constexpr double kDaysInAMonth = 365.25 / 12;
  static constexpr double kShape = 0.8;

  Subscriber(size_t row, uint64_t seed) : dice(row, seed), id(fmt::format("C{}", 10'000 + row)) {}

  static double TrueShare(bool premium, double months) {
    return std::exp(-std::pow(months / 100, kShape) * (premium ? 0.5 : 1.5));
  }
  [[nodiscard]] bool left() const { return exit <= kFirstTestDay; }
  [[nodiscard]] int tenure() const {
    return static_cast<int>(std::ceil((std::min(exit, kFirstTestDay) - start) / kDaysInAMonth));
  }
  [[nodiscard]] std::string Columns() const {
    return fmt::format("{},{},{}", id, premium ? "premium" : "basic", fee);
  }
  [[nodiscard]] std::string Dates() const {
    return fmt::format("{},{},{}", Columns(), FormatDay(start), left() ? FormatDay(exit) : "");
  }
  [[nodiscard]] std::string Tenure() const {
    return fmt::format("{},{},{:d}", Columns(), tenure(), left());
  }

  Dice dice;
  std::string id;
  bool premium = dice.Below(2) == 0;
  int fee = (premium ? 40 : 15) + dice.Below(20);
  Day start = kFirstTestDay - dice.Below(1826);
  double months = 100 * std::pow(-std::log(dice.Uniform()) / (premium ? 0.5 : 1.5), 1 / kShape);
  Day exit = start + static_cast<Day>(std::ceil(std::min(months, 1e4) * kDaysInAMonth));
};

inline constexpr const char* kDatesHeader = "customer_id,plan,monthly_fee,signup_date,cancel_date";
inline constexpr const char* kTenureHeader = "customer_id,plan,monthly_fee,tenure_months,churned";

// An empty line leaves its subscriber out.
inline std::string SubscribersCsv(const std::string& header, size_t count,
                                  const std::function<std::string(Subscriber&)>& line,
                                  uint64_t seed = 1) {
  std::string text = header + '\n';
  for (size_t row = 0; row < count; ++row) {
    Subscriber one(row, seed);
    if (const std::string cells = line(one); !cells.empty()) text += cells + '\n';
  }
  return text;
}

inline Estimate ShareAt(const SurvivalCurve& curve, double time) {
  const auto point = std::ranges::find(curve.points, time, &SurvivalCurve::Point::time);
  return curve.points.at(point - curve.points.begin()).share;
}

}  // namespace churnlab
