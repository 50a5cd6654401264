#pragma once

#include <algorithm>
#include <vector>

#include "base/random/stream.h"
#include "churnlab/results.h"

namespace churnlab {

// A large table's intervals are narrow, so their ends need fewer resamples.
constexpr size_t ResamplesFor(size_t rows) { return rows <= 100'000 ? 1000 : 200; }

// How often a customer is drawn into a resample. Independent Poisson counts of mean 1 stand in for
// the multinomial (Hanley and MacGibbon 2006), and need no list of the customers.
inline double TimesDrawn(uint64_t seed, size_t resample, size_t customer) {
  double uniform =
      RandomStream{seed, Purpose::kBootstrap, static_cast<uint32_t>(resample)}.Uniform(customer);
  double count = 0;
  double mass = 0.36787944117144233;
  while (uniform >= mass) {
    uniform -= mass;
    mass /= ++count;
  }
  return count;
}

// The middle 95% of the resamples, widened to hold the value.
inline Estimate PercentileInterval(double value, std::vector<double> resamples) {
  std::ranges::sort(resamples);
  const size_t tail = resamples.size() / 40;
  return {value, std::min(value, resamples.at(tail)),
          std::max(value, resamples.at(resamples.size() - 1 - tail))};
}

}  // namespace churnlab
