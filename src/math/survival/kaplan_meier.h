#pragma once

#include <array>
#include <optional>

#include "churnlab/estimate.h"
#include "math/survival/stay.h"

namespace churnlab {

// Kaplan and Meier (1958), for endings of any kind.
class KaplanMeier {
 public:
  explicit KaplanMeier(Stays stays);

  // Who stay longer than `time`. The interval is Greenwood's, on the log(-log) scale.
  [[nodiscard]] Estimate Share(double time) const;
  // Who stay at least until `time`.
  [[nodiscard]] double ShareReaching(double time) const;
  // Who have had that ending by `time`: Aalen and Johansen (1978).
  [[nodiscard]] Estimate Incidence(Ending ending, double time) const;

  [[nodiscard]] size_t AtRisk(double time) const;
  // The last time with so many at risk; nothing if there is none.
  [[nodiscard]] std::optional<double> LastWith(size_t at_risk) const;
  [[nodiscard]] std::optional<double> Median() const;

 private:
  struct Step {
    double time;
    double at_risk;
    // By Ending.
    std::array<double, 3> endings;
    double share;
    double greenwood;
  };

  // The steps up to and at `time`.
  [[nodiscard]] std::span<const Step> Until(double time) const;

  std::vector<double> times_, entries_;
  std::vector<Step> steps_;
};

}  // namespace churnlab
