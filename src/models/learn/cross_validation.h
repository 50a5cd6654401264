#pragma once

#include "data/dataset/validation_plan.h"
#include "models/learn/candidate.h"

namespace churnlab {

// Fits a model on one fold, on at most `threads`, and reports the share of the work done.
using FoldLearner = std::function<Candidate(const TrainingFold& fold, int threads,
                                            const std::function<void(double)>& progress)>;

// One of the named classifiers, on real rows. If `weighted`, the two classes count alike.
FoldLearner OnRealRows(const std::string& classifier, bool weighted, const NetworkOptions& network,
                       const Context& context);

struct CrossValidation {
  ValidationPlan plan;
  // By row, from a model that never saw its customer.
  std::vector<double> risks{};
  // By split of the plan.
  std::vector<Candidate> models{};
  // On every labelled row, if asked for.
  Candidate whole{};
};

class Stage;

// Fits the plan's splits side by side, and shows their progress on `stage`.
CrossValidation CrossValidate(const Dataset& dataset, ValidationPlan plan, const FoldLearner& learn,
                              bool with_whole, const Stage& stage, const Context& context);

// The metrics of some labelled rows. `risks` is by row of the table.
Metrics MeasureRows(const Dataset& dataset, const RowList& rows, const std::vector<double>& risks,
                    const Context& context);

}  // namespace churnlab
