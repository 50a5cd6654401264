#pragma once

namespace churnlab {

// A value and its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Metric : Estimate {
  // What treating every customer as the average one would score.
  double baseline = 0;
};

}  // namespace churnlab
