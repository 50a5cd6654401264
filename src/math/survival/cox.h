#pragma once

#include "churnlab/context.h"
#include "math/survival/risk_sets.h"

namespace churnlab {

struct CoxFit {
  enum class Term : uint8_t {
    kFree,
    // The data alone would leave it unbounded or nearly so, and a weak prior holds it.
    kShrunk,
    // It is constant, or follows from earlier terms. Its coefficient is 0.
    kRedundant
  };

  // By term.
  std::vector<double> coefficients, errors;
  std::vector<Term> terms;
  double log_likelihood = 0;
};

// Cox (1972), by Newton's method with Efron's ties. `design` is stays x terms, row-major. Each
// term's values should differ by about 1.
CoxFit FitCox(std::span<const float> design, const RiskSets& sets, const Context& context);

}  // namespace churnlab
