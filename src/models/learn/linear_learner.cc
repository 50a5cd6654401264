#include "math/metrics/calibration.h"
#include "models/learn/learner.h"
#include "models/learn/linear_solver.h"
#include "models/predict/linear_classifier.h"

namespace churnlab {
namespace {

void Standardise(const FeatureMatrix& features, LinearClassifier& model) {
  for (size_t f = 0; f < features.width(); ++f) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (size_t row = 0; row < features.rows(); ++row) {
      const double value = features.Row(row)[f];
      if (std::isnan(value)) continue;
      ++count;
      sum += value;
      squares += value * value;
    }
    model.means.push_back(sum / std::max(count, 1.0));
    const double variance =
        (squares - sum * model.means.back()) / static_cast<double>(features.rows());
    model.scales.push_back(variance > 0 ? 1 / std::sqrt(variance) : 0);
  }
}

std::unique_ptr<Classifier> FitLinear(const LearningTask& task, const RowList& rows, double cost,
                                      bool squared_hinge) {
  auto model = std::make_unique<LinearClassifier>(FeatureEncoder(task.dataset.table, rows));
  const FeatureMatrix features = model->encoder.Encode(task.dataset.table, rows);
  const Labels labels = Take(task.dataset.outcome.labels, rows);
  Standardise(features, *model);
  model->weights.resize(model->FirstWeights().back());
  const SparseRows design = model->Design(features);
  model->design_means = design.Means(model->weights.size());
  SparseRows ridge;
  for (size_t weight = 1; weight < model->weights.size(); ++weight) {
    ridge.Add(weight, 1);
    ridge.EndRow();
  }
  SolveLinear(design, labels, ridge, 1 / cost, model->weights, task.context,
              {task.churner_weight, squared_hinge});
  if (!squared_hinge) return model;
  const Calibration line = FitCalibration(model->Scores(features), labels);
  for (double& weight : model->weights) weight *= line.slope;
  model->weights[0] += line.intercept + std::log(task.churner_weight);
  return model;
}

}  // namespace

// With an L2 penalty at C = 10.
FittedClassifier FitLogistic(const LearningTask& task) {
  return FitTwice(task, [&](const RowList& rows, double /*done*/) {
    return FitLinear(task, rows, 10, /*squared_hinge=*/false);
  });
}

// The squared hinge at C = 1. Platt's line, fitted on the same rows, makes its margins logits.
FittedClassifier FitSvm(const LearningTask& task) {
  return FitTwice(task, [&](const RowList& rows, double /*done*/) {
    return FitLinear(task, rows, 1, /*squared_hinge=*/true);
  });
}

}  // namespace churnlab
