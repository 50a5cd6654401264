#include "models/predict/lifetime/hazard_curve.h"

#include <algorithm>
#include <cmath>

namespace churnlab {

double HazardCurve::Until(double tenure) const {
  if (tenure < 0) return 0;
  if (tenure >= knots.back()) return totals.back() + final_rate * (tenure - knots.back());
  const size_t next = std::ranges::upper_bound(knots, tenure) - knots.begin();
  return std::lerp(totals[next - 1], totals[next],
                   (tenure - knots[next - 1]) / (knots[next] - knots[next - 1]));
}

double HazardCurve::Share(double from, double to) const {
  return std::exp(std::min(Until(from) - Until(to), 0.0));
}

HazardCurve::Time HazardCurve::ExpectedTime(double from, double length, double discount) const {
  Time time;
  double weight = Share(from, std::max(from, 0.0));
  from = std::max(from, 0.0);
  for (size_t next = std::ranges::upper_bound(knots, from) - knots.begin(); length > 0; ++next) {
    const bool is_past = next == knots.size();
    const double piece = is_past ? length : std::min(length, knots[next] - from);
    const double hazard =
        is_past ? final_rate : (totals[next] - totals[next - 1]) / (knots[next] - knots[next - 1]);
    const double rate = std::max(hazard + discount, 1e-200);
    const double lost = -std::expm1(-rate * piece);
    const double stay = weight * (!stepped     ? lost / rate
                                  : piece <= 1 ? piece
                                               : lost / -std::expm1(-rate));
    time.all += stay;
    if (is_past) time.past_the_data = stay;
    weight *= 1 - lost;
    from += piece;
    length -= piece;
  }
  return time;
}

}  // namespace churnlab
