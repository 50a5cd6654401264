#include "jobs/train.h"

#include "analysis/experiment/list_join.h"
#include "analysis/experiment/uplift.h"
#include "analysis/screening/screening.h"
#include "analysis/study/design.h"
#include "analysis/study/workbench.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/stage.h"
#include "jobs/log_options.h"
#include "jobs/logs.h"
#include "jobs/shared_options.h"
#include "jobs/treatment_options.h"
#include "models/bayes/learning/settings.h"
#include "models/learn/baselines.h"
#include "models/learn/near_perfection.h"

namespace churnlab {
namespace {

// The trees' classifiers learn any number of levels.
void WarnOfPooledLevels(const Dataset& dataset, const std::string& classifier, Context& context) {
  if (IsOneOf(classifier, {"stack", "xgboost"})) return;
  for (const ColumnSummary& column : dataset.summary.columns) {
    if (column.role != Role::kFeature || column.type != ColumnType::kCategory ||
        column.distinct <= kMostFeatureLevels)
      continue;
    context.Warn(
        fmt::format("Column {} has {} levels, and {} pools all but the commonest. The default "
                    "classifier learns them all.",
                    Quote(column.name), Grouped(column.distinct), Quote(classifier)));
  }
}

// Synthetic rows need the study's workbench, which fits a generator first.
FoldLearner LearnerFor(const TrainOptions& options, const Context& context) {
  const Trial trial =
      MakeTrial(options.generator.generator, options.strategy, options.scale, options.classifier);
  if (trial.generator.empty())
    return OnRealRows(trial.classifier, trial.strategy == "weighted", options.network, context);
  return [&, trial](const TrainingFold& fold, int threads, const auto& progress) {
    const auto in_phases = [&](Workbench::Phase phase, double share) {
      constexpr std::array kStarts = {0.0, 0.5, 0.6, 1.0};
      const auto index = static_cast<size_t>(phase);
      progress(std::lerp(kStarts.at(index), kStarts.at(index + 1), share));
    };
    Workbench bench(fold, {},
                    {options.generator, options.network, {options.scale}, threads, in_phases},
                    context);
    bench.Run({trial}, /*keep_classifiers=*/true);
    return bench.Get(trial);
  };
}

}  // namespace

void CheckTrainOptions(const TrainOptions& options) {
  CheckClassifier("classifier", options.classifier);
  FindStrategy(options.strategy);
  CheckScale("scale", options.scale, 0);
  if (!(options.stayer_weight > 0 && std::isfinite(options.stayer_weight)))
    Fail("[[stayer-weight]] must be above 0, not {}.", options.stayer_weight);
  CheckGeneratorOptions(options.generator);
  ResolveSettings(options.network, /*has_target=*/true);
}

void CheckTable(const Dataset& dataset, Context& context) {
  if (std::ranges::count(dataset.summary.columns, Role::kFeature, &ColumnSummary::role) == 0)
    Fail("{} has no column left to predict from. `inspect` shows why; [[keep]] restores one.",
         dataset.table.name);
  if (dataset.summary.positives >= kFewChurners) return;
  context.Warn(fmt::format(
      "Only {} customers left. With fewer than {} the model is rough: go by the intervals.",
      dataset.summary.positives, kFewChurners));
}

void NoteStrongClassifier(const std::vector<std::string>& strategies, Context& context) {
  if (std::count(strategies.begin(), strategies.end(), "real-plus-hard") == 0) return;
  context.Note(Message(
      "real-plus-hard picks its rows with xgboost. The paper uses CatBoost, which `study` in the "
      "Python package takes among its [[classifiers]]."));
}

ValidatedTraining TrainDataset(const Dataset& dataset, const TrainOptions& options,
                               Context& context) {
  ValidationPlan plan = PlanValidation(dataset, context.seed());
  CheckTable(dataset, context);
  WarnOfPooledLevels(dataset, options.classifier, context);
  if (FindStrategy(options.strategy).needs >= Strategy::Needs::kMixed)
    CheckScale("scale", options.scale, dataset.table.rows() * dataset.table.columns.size());
  NoteStrongClassifier({options.strategy}, context);
  if (dataset.treatment && options.stayer_weight != 1)
    Fail("A campaign needs all its customers, so it takes no [[stayer-weight]].");
  const auto experiment = dataset.treatment
                              ? std::make_unique<Experiment>(dataset, *dataset.treatment, context)
                              : nullptr;

  auto stage = std::make_unique<Stage>(context, "model", "Training the churn model");
  CrossValidation validation = CrossValidate(dataset, std::move(plan), LearnerFor(options, context),
                                             /*with_whole=*/true, *stage, context);
  TableSummary table = dataset.summary;
  std::string classifier = options.classifier;
  if (table.log) {
    Baselines& found = table.log->baselines.emplace(
        MeasureBaselines(dataset, validation.plan.tested, validation.risks, context));
    // A classifier that was asked for by name stays.
    found.replaces_model = !found.winner.empty() && classifier == TrainOptions().classifier;
    if (found.replaces_model)
      AdoptBaseline(dataset, classifier = found.winner, validation, context);
  }
  const Candidate& whole = validation.whole;
  const Trial trial =
      MakeTrial(options.generator.generator, whole.strategy, options.scale, classifier);
  const auto parts =
      MakeFinalModel(dataset, validation, {trial, context.seed(), options.stayer_weight}, context);
  TrainingSummary summary{table,
                          classifier,
                          options.strategy,
                          whole.strategy,
                          ColumnsUsed(dataset.table, *whole.classifier),
                          parts->metrics,
                          validation.plan.tested_from,
                          ExplainNearPerfection(dataset, parts->metrics, parts->profile, context)};
  if (summary.columns_used.empty())
    context.Warn(
        "No column is clearly related to the target, so the model gives everyone one risk.");
  stage.reset();
  UpliftTraining uplift;
  if (dataset.treatment) {
    uplift = TrainUplift(dataset, *dataset.treatment, *experiment, validation.risks, context);
    parts->uplift = uplift.model;
    summary.uplift = uplift.summary;
  }
  summary.table.warnings = context.warnings();
  return {{ChurnModel::Parts::Wrap(parts), std::move(summary)},
          parts,
          std::move(validation),
          std::move(uplift.uplifts)};
}

namespace {

void WarnOfIgnoredOptions(const TrainOptions& options, Context& context) {
  if (IsOneOf(options.classifier, {"tan", "naive-bayes"}) && !options.network.structure.empty()) {
    context.Warn(
        Message("[[structure]] is ignored: {} has its own. [[classifier=blanket]] uses it.",
                Quote(options.classifier)));
  }
  if (!IsNetworkClassifier(options.classifier) && options.network != NetworkOptions()) {
    context.Warn(Message(
        "The network options are ignored: {} is not a network. [[classifier=blanket]] uses them.",
        Quote(options.classifier)));
  }
  if (FindStrategy(options.strategy).needs == Strategy::Needs::kNone &&
      (options.generator != GeneratorOptions() || options.scale != TrainOptions().scale)) {
    context.Warn(Message("The generator's options are ignored: {} uses only real rows.",
                         Spell("strategy", options.strategy)));
  }
}

}  // namespace

Training Train(Table table, const RoleOptions& roles, const TrainOptions& options,
               Context& context) {
  CheckTrainOptions(options);
  WarnOfIgnoredOptions(options, context);
  RefuseLog(table, roles, context);
  RoleOptions own = roles;
  MarkListed(table, own, context);
  const Dataset dataset = Screen(std::move(table), own, TargetNeed::kRequired, context);
  return TrainDataset(dataset, options, context).training;
}

Training TrainOnLogs(const LogOptions& logs, const RoleOptions& roles, const TrainOptions& options,
                     Context& context) {
  CheckTrainOptions(options);
  WarnOfIgnoredOptions(options, context);
  if (options.stayer_weight != 1)
    Fail("[[stayer-weight]] is for a sampled table, and not for logs.");
  const Dataset dataset = PastRows(LearnLogs(logs, roles, context), roles, context);
  return TrainDataset(dataset, options, context).training;
}

JobRunner TrainJob(OptionList options) {
  auto& train = options.New<TrainOptions>();
  AddFile(options, kModelOutput);
  const TableInput& table = AddScreenedTable(options);
  LogInput& logs = AddNewLogs(options, table);
  AddAmount(options, logs);
  const TreatmentInput& treatment = AddTreatment(options);
  AddTraining(options, train)
      .Number("stayer-weight", "N",
              "If the table has only one in N of those who stayed, correct the risks for it",
              train.stayer_weight);
  AddNetwork(options, train.network, /*with_bootstrap=*/false);
  AddGenerator(options, train.generator);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("model", workspace.settings().output);
    const RoleOptions roles = treatment.Resolve(workspace, table);
    const Training training =
        logs.given() ? TrainOnLogs(logs.Resolve(workspace), roles, train, workspace.context())
                     : Train(table.Read(workspace), roles, train, workspace.context());
    return {training.summary, training.model};
  };
}

}  // namespace churnlab
