#include "math/metrics/shift.h"

#include <boost/math/special_functions/gamma.hpp>
#include <numeric>

namespace churnlab {

Shift MeasureShift(std::span<const double> before, std::span<const double> after) {
  const double rows_before = std::accumulate(before.begin(), before.end(), 0.0);
  const double rows_after = std::accumulate(after.begin(), after.end(), 0.0);
  Shift shift;
  double half_g = 0;
  double bins = 0;
  for (size_t bin = 0; bin < before.size(); ++bin) {
    const double pooled = (before[bin] + after[bin]) / (rows_before + rows_after);
    if (pooled == 0) continue;
    ++bins;
    double was = before[bin] / rows_before;
    double is = after[bin] / rows_after;
    if (was > 0) half_g += before[bin] * std::log(was / pooled);
    if (is > 0) half_g += after[bin] * std::log(is / pooled);
    // An empty bin is given half a row, or less if the other sample would expect less.
    if (was == 0) was = std::min(0.5 / rows_before, is);
    if (is == 0) is = std::min(0.5 / rows_after, was);
    shift.psi += (is - was) * std::log(is / was);
  }
  if (bins > 1 && half_g > 0) shift.p_value = boost::math::gamma_q((bins - 1) / 2, half_g);
  return shift;
}

}  // namespace churnlab
