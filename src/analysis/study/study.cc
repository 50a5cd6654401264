#include "analysis/study/study.h"

#include <fmt/format.h>

#include <chrono>

#include "analysis/study/design.h"
#include "analysis/study/explanation.h"
#include "analysis/study/verdict.h"
#include "base/stage.h"
#include "base/subtask.h"
#include "base/text.h"

namespace churnlab {
namespace {

// The paper compares training sets made from the same real rows, so there none is refitted on more.
TrainingFold FoldOf(const Dataset& dataset, const StudyPlan& plan, size_t split, uint64_t seed) {
  return {dataset, plan.splits[split].train, seed, /*refits=*/!plan.options.paper};
}

using Clock = std::chrono::steady_clock;

template <typename Work>
double SecondsFor(const Work& work) {
  const auto start = Clock::now();
  work();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double GeneratorSeconds(const TrainingFold& fold, GeneratorOptions options, int scale,
                        const Context& context) {
  constexpr int kProbeSteps = 16;
  const size_t probe_rows = 256 * static_cast<size_t>(context.threads());
  const int steps = PlannedSteps(options, fold.inner.train.size());
  // Each step reports its progress as it starts.
  std::map<double, Clock::time_point> starts;
  Subtask subtask(context, context.threads(), [&](double share) { starts[share] = Clock::now(); });
  Pool pool(fold);
  options.steps = kProbeSteps;
  double seconds = SecondsFor([&] {
    pool.generator = FitGenerator({pool.dataset, pool.inner.train, options, subtask.context()});
  });
  // The first steps are slow, while caches fill.
  const auto from = starts.lower_bound(0.25);
  if (from != starts.end() && from->first < starts.rbegin()->first) {
    const std::chrono::duration<double> spent = starts.rbegin()->second - from->second;
    seconds += steps * spent.count() / (starts.rbegin()->first - from->first) / kProbeSteps;
  }
  const double drawing = SecondsFor([&] {
    std::ignore = pool.generator->Sample({0, probe_rows}, {}, context);
  });
  return seconds + drawing * static_cast<double>((scale + 1) * fold.final_rows.size()) /
                       static_cast<double>(probe_rows);
}

// Roughly how long a study's trials take on one fold, from timing a little of each kind of work.
double ForecastSeconds(const TrainingFold& fold, const StudyOptions& resolved,
                       const Context& context) {
  double seconds = 0;
  GeneratorOptions options = resolved.generator;
  for (const std::string& name : resolved.generators) {
    options.generator = name;
    seconds += GeneratorSeconds(fold, options, resolved.scales.back(), context);
  }
  Workbench bench(fold, {},
                  {.generator = options,
                   .network = resolved.network,
                   .scales = resolved.scales,
                   .threads = context.threads(),
                   .factories = resolved.factories},
                  context);
  std::map<std::string, double> on_real_rows;
  for (const std::string& name : resolved.classifiers)
    on_real_rows[name] = SecondsFor([&] { bench.Run({{"", "real", 0, name}}, false); });
  for (const Trial& trial : TrialsOf(resolved)) {
    // About a fifth of the synthetic rows are hard.
    const double size = trial.strategy == "fake" ? trial.scale : 1 + 0.2 * trial.scale;
    seconds += on_real_rows[trial.classifier] * size / context.threads();
  }
  return seconds;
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
    if (split == 0 && plan.borrowed) bench.Borrow(plan.borrowed);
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
