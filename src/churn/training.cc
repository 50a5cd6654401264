#include "churn/training.h"

#include <algorithm>
#include <atomic>

#include "base/fail.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "base/text.h"
#include "churn/churn_model.h"
#include "churn/validation_plan.h"
#include "encode/features.h"
#include "metrics/metrics.h"

namespace churnlab {
namespace {

void CheckFeatures(const ScreenedTable& screened, Context& context) {
  bool any = false;
  for (const ColumnSummary& column : screened.summary.columns) {
    if (column.role != Role::kFeature) continue;
    any = true;
    if (column.type != ColumnType::kCategory || column.distinct <= kMostFeatureLevels) continue;
    context.Warn(
        fmt::format("Column {} has {} levels. The model tells apart at most the {} commonest, and "
                    "pools the rest.",
                    Quote(column.name), Grouped(column.distinct), kMostFeatureLevels - 1));
  }
  if (!any)
    Fail("{} has no column left to predict from. `inspect` shows why; --keep restores one.",
         screened.table.name);
}

Schema ScoringSchema(const ScreenedTable& screened) {
  Schema schema{.missing = screened.table.missing};
  for (size_t i = 0; i < screened.table.columns.size(); ++i) {
    const ColumnSpec& spec = screened.table.columns[i].spec;
    if (spec.role == Role::kFeature || i == screened.target || i == screened.id)
      schema.columns.push_back(spec);
  }
  return schema;
}

double TopTenthCutoff(std::vector<double> risks) {
  const auto cut = risks.begin() + std::ssize(risks) * 9 / 10;
  std::nth_element(risks.begin(), cut, risks.end());
  return *cut;
}

}  // namespace

void CheckTrainOptions(const TrainOptions& options) {
  RequireChoice("--classifier", options.classifier, ClassifierNames());
  RequireChoice("--strategy", options.strategy, {"real"});
}

ValidatedTraining TrainScreened(const ScreenedTable& screened, const TrainOptions& options,
                                Context& context) {
  const ValidationPlan plan = PlanValidation(screened, context.seed());
  CheckFeatures(screened, context);
  if (screened.summary.positives < kFewChurners) {
    context.Warn(fmt::format(
        "Only {} customers left. With fewer than {} the model is rough: go by the intervals.",
        screened.summary.positives, kFewChurners));
  }

  const Stage stage(context, "model", "Training the churn model");
  auto parts = std::make_shared<ChurnModel::Parts>();
  std::vector<double> risks(screened.table.rows());
  // The final model is the largest fit, so it starts first.
  std::vector<std::atomic<double>> done(1 + plan.splits.size());
  ParallelFor(context, done.size(), [&](size_t fit) {
    const auto progress = [&](double fraction) {
      done[fit] = fraction;
      double total = 0;
      for (const std::atomic<double>& share : done) total += share;
      stage.Advance(total / static_cast<double>(done.size()));
    };
    if (fit == 0) {
      parts->risk =
          FitRiskModel(screened, LabelledRows(screened.labels), options, context, progress);
      return;
    }
    const Split& split = plan.splits[fit - 1];
    const std::vector<double> held_out =
        FitRiskModel(screened, split.train, options, context, progress)
            .Risks(screened.table, split.held_out, context);
    for (size_t i = 0; i < held_out.size(); ++i) risks[split.held_out[i]] = held_out[i];
  });

  const std::vector<double> tested = Take(risks, plan.tested);
  parts->schema = ScoringSchema(screened);
  parts->positive = screened.summary.positive;
  if (screened.id) parts->id = screened.table.columns[*screened.id].spec.name;
  parts->options = options;
  parts->contact_cutoff = TopTenthCutoff(tested);
  TrainingSummary summary{screened.summary, options.classifier,
                          Measure(tested, Take(screened.labels, plan.tested),
                                  Take(screened.groups, plan.tested), context),
                          plan.tested_from};
  summary.table.warnings = context.warnings();
  return {{ChurnModel(parts), std::move(summary)}, std::move(risks)};
}

Training Train(Table table, const RoleOptions& roles, const TrainOptions& options,
               Context& context) {
  CheckTrainOptions(options);
  return TrainScreened(Screen(std::move(table), roles, TargetNeed::kRequired, context), options,
                       context)
      .training;
}

TableSummary Inspect(Table table, const RoleOptions& roles, Context& context) {
  return Screen(std::move(table), roles, TargetNeed::kWanted, context).summary;
}

}  // namespace churnlab
