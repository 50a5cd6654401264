#include "models/learn/cross_validation.h"

#include <atomic>
#include <numeric>

#include "base/parallel.h"
#include "base/stage.h"
#include "math/metrics/metrics.h"
#include "models/predict/risk_model.h"

namespace churnlab {

FoldLearner OnRealRows(const std::string& classifier, bool weighted, const NetworkOptions& network,
                       const Context& context) {
  return [=, &context](const TrainingFold& fold, int /*threads*/, const auto& progress) {
    const LearningTask task = RealRowsTask(fold, weighted, network, context, progress);
    return MakeCandidate(fold, FitClassifier(classifier, task), task.shift,
                         weighted ? "weighted" : "real", {}, context);
  };
}

CrossValidation CrossValidate(const Dataset& dataset, ValidationPlan plan, const FoldLearner& learn,
                              bool with_whole, const Stage& stage, const Context& context) {
  CrossValidation result{std::move(plan), std::vector<double>(dataset.table.rows())};
  result.models.resize(result.plan.splits.size());
  // The whole is the largest fit, so it starts first.
  const size_t first_split = with_whole ? 1 : 0;
  std::vector<std::atomic<double>> done(first_split + result.models.size());
  const int threads = std::max(1, context.threads() / static_cast<int>(done.size()));
  ParallelFor(context, done.size(), [&](size_t fit) {
    const auto learn_from = [&](const RowList& rows) {
      return learn({dataset, rows, context.seed()}, threads, [&](double fraction) {
        done[fit] = fraction;
        stage.Advance(std::accumulate(done.begin(), done.end(), 0.0) /
                      static_cast<double>(done.size()));
      });
    };
    if (fit < first_split) {
      result.whole = learn_from(dataset.Weighted(LabelledRows(dataset.outcome.labels)));
    } else {
      const Split& split = result.plan.splits[fit - first_split];
      const Candidate& model = result.models[fit - first_split] = learn_from(split.train);
      const std::vector<double> risks = RiskModel{model.classifier, model.calibration}.Risks(
          dataset.table, split.held_out, context);
      for (size_t i = 0; i < risks.size(); ++i) result.risks[split.held_out[i]] = risks[i];
    }
    done[fit] = 1;
  });
  return result;
}

Metrics MeasureRows(const Dataset& dataset, const RowList& rows, const std::vector<double>& risks,
                    const Context& context) {
  return Measure(Take(risks, rows), Take(dataset.outcome.labels, rows),
                 Take(dataset.customers.groups, rows), context);
}

}  // namespace churnlab
