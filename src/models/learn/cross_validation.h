#pragma once

#include "data/dataset/validation_plan.h"
#include "models/learn/candidate.h"

namespace churnlab {

// Fits a model on one fold, on at most `threads`, and reports the share of the work done.
using FoldLearner = std::function<Candidate(const TrainingFold& fold, int threads,
                                            const std::function<void(double)>& progress)>;

// Fits the named classifier on real rows alone. If `weighted`, the two classes count alike.
FoldLearner OnRealRows(const std::string& classifier, bool weighted, const NetworkOptions& network,
                       const Context& context);

struct CrossValidation {
  ValidationPlan plan;
  // By row of the table, its risk from a model that never saw its customer; 0 if never held out.
  std::vector<double> risks{};
  // By split of the plan.
  std::vector<Candidate> models{};
  // The model fitted on every labelled row, if `with_whole` asked for it.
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
