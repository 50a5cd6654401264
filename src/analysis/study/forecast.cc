#include "analysis/study/forecast.h"

#include <chrono>

#include "analysis/study/design.h"
#include "analysis/study/workbench.h"
#include "base/subtask.h"

namespace churnlab {
namespace {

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

}  // namespace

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

}  // namespace churnlab
