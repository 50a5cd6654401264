#include "models/bayes/learning/bootstrap.h"

#include <mutex>

#include "base/parallel.h"

namespace churnlab {

BootstrapCounts Bootstrap(const NetworkLearner& learner, size_t samples, const Context& context,
                          const NetworkLearner::Progress& progress) {
  const Observations& data = learner.data();
  const size_t count = data.customers();
  BootstrapCounts found{std::vector<size_t>(data.size())};
  std::mutex mutex;
  ParallelFor(context, samples, [&](size_t sample) {
    progress(static_cast<double>(sample) / static_cast<double>(samples));
    const RandomStream stream{context.seed(), Purpose::kNetworkBootstrap,
                              static_cast<uint32_t>(sample)};
    std::vector<uint32_t> draws(count);
    for (size_t draw = 0; draw < count; ++draw) ++draws[stream.Below(count, draw)];
    const Dag dag = learner.FindStructure(data.Resampled(draws), false, [](double) {}).dag;

    const std::lock_guard lock(mutex);
    for (const auto& [from, to] : dag.Arcs()) {
      ++found.arcs[{from, to}];
      ++found.arcs[{to, from}];
    }
    if (const std::optional<size_t> target = learner.target()) {
      for (const size_t member : dag.Blanket(*target)) ++found.members[member];
    }
  });
  return found;
}

}  // namespace churnlab
