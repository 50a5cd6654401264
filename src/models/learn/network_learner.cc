// Classifiers that learn a Bayesian network, and predict from the target's blanket alone.

#include <cmath>

#include "models/bayes/learning/learner.h"
#include "models/learn/learner.h"
#include "models/predict/network_classifier.h"

namespace churnlab {
namespace {

FittedClassifier FitNetwork(const LearningTask& task, const std::string& structure) {
  NetworkOptions options = task.network;
  options.structure = structure;
  const Column labels = LabelColumn(task.dataset.table, task.dataset.outcome.labels);
  return FitTwice(task, [&](const RowList& rows, double done) {
    const NetworkLearner learner(NetworkColumns(task.dataset.table, &labels), rows,
                                 task.dataset.customers.groups, options, task.context);
    const Dag dag = learner
                        .FindStructure(learner.data(), /*only_to_predict=*/true,
                                       [&](double share) { task.progress(done + share / 2); })
                        .dag;
    // Blanks in the blanket are summed out through its ancestors. Nothing else matters.
    const size_t target = learner.target().value_or(0);
    return MakeNetworkClassifier(
        learner.Estimate(dag).Select(dag.Ancestry(With(dag.Blanket(target), target))),
        std::log(task.churner_weight));
  });
}

}  // namespace

FittedClassifier FitBlanket(const LearningTask& task) {
  return FitNetwork(task, task.network.structure);
}
FittedClassifier FitTan(const LearningTask& task) { return FitNetwork(task, "tan"); }
FittedClassifier FitNaiveBayes(const LearningTask& task) { return FitNetwork(task, "naive"); }

}  // namespace churnlab
