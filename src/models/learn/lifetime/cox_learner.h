#pragma once

#include "churnlab/context.h"
#include "data/dataset/dataset.h"
#include "math/survival/cox.h"
#include "models/predict/lifetime/hazard_model.h"

namespace churnlab {

// One number, one level or the blanks of a feature.
struct CoxTerm {
  const Column* column;
  // Both are empty for a number.
  std::string level{}, against{};
  // For a level, by code, whether it has that one.
  std::vector<bool> codes{};
  // A number's value is its distance from `centre`, in units of `spread`.
  double centre = 0, spread = 1;
  // A number that is 0 or 1.
  bool is_flag = false;

  // For a value of 1.
  double coefficient = 0, error = 0;
  CoxFit::Term state = CoxFit::Term::kFree;
};

struct CoxModel {
  // By feature.
  std::vector<CoxEffect> effects{};
  std::vector<CoxTerm> terms{};
  double log_likelihood = 0;
};

// `rows` is by stay. A blank number is its median, with a term of its own if enough have one. The
// terms point into the dataset.
CoxModel LearnCox(const Dataset& dataset, const RowList& rows, const RiskSets& sets,
                  const Context& context);

}  // namespace churnlab
