#pragma once

#include "analysis/audit/compared.h"
#include "churnlab/results.h"

// How columns, and pairs of them, are distributed. Shape and trend are SDMetrics' scores.
namespace churnlab {

// Of each of the two parts against the training rows, less the detector's AUC.
struct Likenesses {
  Fidelity synthetic;
  Fidelity holdout;
  // The sum of the training rows' squared associations.
  double strength = 0;
  // The most rows of a part on which pairs were measured.
  size_t pair_sample = 0;
};

Likenesses MeasureLikeness(const Compared& compared, const Context& context);

}  // namespace churnlab
