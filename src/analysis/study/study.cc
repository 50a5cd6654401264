#include "analysis/study/study.h"

#include <fmt/format.h>

#include "analysis/study/design.h"
#include "analysis/study/explanation.h"
#include "analysis/study/forecast.h"
#include "analysis/study/verdict.h"
#include "base/stage.h"
#include "base/text.h"

namespace churnlab {
namespace {

// The paper compares training sets made from the same real rows, so there none is refitted on more.
TrainingFold FoldOf(const Dataset& dataset, const StudyPlan& plan, size_t split, uint64_t seed) {
  return {dataset, plan.splits[split].train, seed, /*refits=*/!plan.options.paper};
}

void NoteForecast(const Dataset& dataset, const StudyPlan& plan, Context& context) {
  const double seconds =
      static_cast<double>(plan.splits.size()) *
      ForecastSeconds(FoldOf(dataset, plan, 0, context.seed()), plan.options, context);
  context.Note(fmt::format(
      "Expected time: about {}, from a short trial on this machine.{}",
      Counted(static_cast<size_t>(std::ceil(seconds / 60)), "minute"),
      plan.options.progress_folder.empty() ? "" : " After Ctrl-C the same command resumes."));
}

std::string Activity(size_t split, size_t splits, const std::string& generator,
                     Workbench::Phase phase) {
  constexpr std::array kPhases = {"training", "drawing", "classifiers"};
  return fmt::format("Study, split {} of {}, {}: {}", split + 1, splits,
                     generator.empty() ? "real rows" : generator,
                     kPhases.at(static_cast<size_t>(phase)));
}

}  // namespace

StudySummary RunStudy(const Dataset& dataset, const StudyPlan& plan, Context& context) {
  const StudyOptions& options = plan.options;
  const Stage stage(context, "study", "Study");
  if (options.paper) NoteForecast(dataset, plan, context);
  const std::vector<Trial> trials = TrialsOf(options);
  std::vector<std::string> generators = options.generators;
  generators.insert(generators.begin(), "");

  StudySummary summary{.paper = options.paper};
  Checkpoints checkpoints(options.progress_folder);
  std::vector<std::vector<Candidate>> candidates(trials.size());
  std::vector<TestedRows> tested;
  size_t resumed = 0;
  for (size_t split = 0; split < plan.splits.size(); ++split) {
    const RowList& rows = plan.splits[split].held_out;
    tested.push_back({Take(dataset.outcome.labels, rows), Take(dataset.customers.groups, rows)});
    std::string generator;
    const auto progress = [&](Workbench::Phase phase, double share) {
      context.ThrowIfCancelled();
      context.ReportProgress(Activity(split, plan.splits.size(), generator, phase), share);
    };
    Workbench bench(FoldOf(dataset, plan, split, context.seed()), rows,
                    {options.generator, options.network, options.scales, context.threads(),
                     progress, &checkpoints, options.factories},
                    context);
    if (split == 0 && plan.known) bench.Adopt(trials.front(), *plan.known);
    for (const std::string& name : generators) {
      generator = name;
      std::vector<Trial> some = trials;
      std::erase_if(some, [&](const Trial& trial) { return trial.generator != name; });
      if (plan.audit && split == 0 && !name.empty() && !some.empty()) {
        summary.shap.push_back(CompareModels(bench, name, context));
        summary.audits.push_back(plan.audit(bench));
      }
      bench.Run(some, /*keep_classifiers=*/false);
    }
    for (size_t i = 0; i < trials.size(); ++i) candidates[i].push_back(bench.Get(trials[i]));
    resumed += bench.resumed();
  }
  if (resumed > 0)
    context.Note(fmt::format("Resumed {} from an earlier run.", Counted(resumed, "finished cell")));
  JudgeTrials(trials, candidates, tested, context, summary);
  checkpoints.Clear();
  return summary;
}

}  // namespace churnlab
