#include "jobs/study.h"

#include <algorithm>

#include "analysis/screening/screening.h"
#include "analysis/study/borrowed_rows.h"
#include "analysis/study/design.h"
#include "analysis/study/study.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/validation_plan.h"
#include "jobs/shared_options.h"
#include "jobs/synth_audit.h"
#include "models/learn/learner.h"
#include "models/synth/generator.h"

namespace churnlab {
namespace {

size_t CellsOf(const Dataset& dataset, const Split& split) {
  return split.train.size() * dataset.table.columns.size();
}

// The splits of the cross-validation, dealt again after every five.
std::vector<Split> PlanSplits(const Dataset& dataset, const StudyOptions& options, uint64_t seed) {
  std::vector<Split> splits;
  for (uint32_t deal = 0; std::ssize(splits) < options.repeats; ++deal) {
    const ValidationPlan plan = PlanValidation(dataset, seed, deal);
    for (const Split& fold : plan.splits) {
      if (std::ssize(splits) == options.repeats) break;
      Split& split = splits.emplace_back(Split{fold.train, {}});
      std::copy_if(plan.tested.begin(), plan.tested.end(), std::back_inserter(split.held_out),
                   [&](size_t row) {
                     return std::binary_search(fold.held_out.begin(), fold.held_out.end(), row);
                   });
      const Labels labels = Take(dataset.outcome.labels, split.held_out);
      const auto churners = std::count(labels.begin(), labels.end(), 1);
      if (churners == 0 || churners == std::ssize(labels)) {
        Fail(
            "{} has too few separate customers for a study: split {} would be tested on {} who "
            "left and {} who stayed. Check [[group]], [[id]] and [[time]].",
            dataset.table.name, splits.size(), churners, labels.size() - churners);
      }
      if (options.train_rows == 0) continue;
      const size_t parts = (split.train.size() + options.train_rows / 2) / options.train_rows;
      const RandomStream stream{seed, Purpose::kUndersampling,
                                static_cast<uint32_t>(1 + splits.size())};
      if (parts > 1)
        split.train = DealFolds(split.train, dataset.customers.groups, dataset.outcome.labels,
                                parts, stream)[parts / 2];
    }
  }
  return splits;
}

}  // namespace

StudySummary StudyBriefly(const Dataset& dataset, const TrainOptions& options,
                          Candidate first_split, const Generator* fitted, Context& context) {
  // Keeps the synthetic training set to a few seconds' work.
  constexpr size_t kSyntheticCells = 1'200'000;
  StudyPlan plan{ResolveStudy({.generators = {options.generator.generator},
                               .strategies = {"fake", "merged-balanced", "blend"},
                               .classifiers = {options.classifier},
                               .repeats = 1,
                               .generator = options.generator,
                               .network = options.network}),
                 {}};
  if (fitted != nullptr) plan.borrowed = BorrowRows(*fitted, dataset);
  try {
    const Split whole = PlanSplits(dataset, plan.options, context.seed()).front();
    // Real and synthetic rows are compared fairly only if both come from the same customers.
    plan.splits = {WithEnoughRows(dataset, whole, context.seed())};
    if (const size_t rows = plan.splits[0].train.size(); rows < whole.train.size()) {
      context.Note(fmt::format("The table is large, so synthetic rows are tried beside only {}.",
                               Counted(rows, "real row")));
    } else if (options.strategy == "real" && plan.splits[0].held_out == whole.held_out) {
      plan.known = std::move(first_split);
    }
    plan.options.scales = {static_cast<int>(
        std::clamp<size_t>(kSyntheticCells / CellsOf(dataset, plan.splits[0]), 1, 10))};
    return RunStudy(dataset, plan, context);
  } catch (const InputError& error) {
    context.Warn(fmt::format("Synthetic rows were not tried for training. {}", error.what()));
    return {};
  }
}

StudySummary Study(Table table, const RoleOptions& roles, const StudyOptions& options,
                   Context& context) {
  StudyPlan plan{ResolveStudy(options), {}};
  const Dataset dataset = Screen(std::move(table), roles, TargetNeed::kRequired, context);
  plan.splits = PlanSplits(dataset, plan.options, context.seed());
  CheckTable(dataset, context);
  CheckScale("scales", plan.options.scales.back(), CellsOf(dataset, plan.splits[0]));
  if (StrongClassifier(plan.options.factories) == "xgboost") {
    if (options.paper) {
      context.Note("xgboost stands in for the paper's CatBoost, which the Python package can add.");
    } else {
      NoteStrongClassifier(plan.options.strategies, context);
    }
  }
  plan.audit = [&](const Workbench& bench) { return AuditPool(dataset, bench, context); };
  StudySummary summary = RunStudy(dataset, plan, context);
  summary.table = dataset.summary;
  summary.table.warnings = context.warnings();
  return summary;
}

JobRunner StudyJob(OptionList options) {
  auto& study = options.New<StudyOptions>();
  AddFolder(options);
  const TableInput& table = AddScreenedTable(options);
  OptionList list = options.Under("Study");
  list.Choices("generators", GeneratorNames(), "Those to try", study.generators)
      .Default("diffusion,smote");
  list.Choices("strategies", StrategyNames(), "Those to try beside real", study.strategies)
      .Default("all");
  std::vector<std::string> classifiers = ClassifierNames();
  classifiers.insert(classifiers.end(), {"weak", "catboost"});
  list.Choices("classifiers", classifiers,
               "weak is tree, naive-bayes, svm and logistic, with their mean; catboost needs the "
               "Python package",
               study.classifiers)
      .Default("xgboost,logistic");
  list.Wholes("scales", "Synthetic rows for each real one", study.scales).Default("1,10");
  list.Whole("repeats", "Splits, each testing on a fifth of the customers", study.repeats)
      .Default(3);
  list.Whole("train-rows", "Train on about N rows of each split, as if the table were smaller",
             study.train_rows);
  list.Flag("paper", "Take the paper's settings for whatever is not given; slow", study.paper);
  AddFitting(options, study.generator);
  AddNetwork(options, study.network, /*with_bootstrap=*/false);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFolder({"study.html", "study.json"});
    study.progress_folder = workspace.InFolder("study-progress");
    study.factories = workspace.held().factories;
    return {Study(table.Read(workspace), table.roles, study, workspace.context())};
  };
}

}  // namespace churnlab
