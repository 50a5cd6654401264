#include "bayes/bootstrap.h"

#include <mutex>
#include <unordered_map>

#include "base/parallel.h"

namespace churnlab {
namespace {

// By row, its customer. They are numbered by what their rows hold, so that the draws do not depend
// on the rows' order.
RowList NumberCustomers(const Observations& data, const Groups& groups, size_t& count) {
  std::unordered_map<size_t, uint64_t> contents;
  for (size_t row = 0; row < groups.size(); ++row)
    contents[groups[row]] += Scramble(data.merged_rows()[row] + 1);
  std::vector<std::pair<uint64_t, size_t>> ranked;
  for (const auto& [group, content] : contents) ranked.emplace_back(content, group);
  std::sort(ranked.begin(), ranked.end());
  count = ranked.size();
  for (size_t rank = 0; rank < count; ++rank) contents[ranked[rank].second] = rank;
  RowList customers;
  for (const size_t group : groups) customers.push_back(contents[group]);
  return customers;
}

}  // namespace

BootstrapCounts Bootstrap(const NetworkLearner& learner, const Groups& groups, size_t samples,
                          const Context& context, const NetworkLearner::Progress& progress) {
  const Observations& data = learner.data();
  size_t count = 0;
  const RowList customers = NumberCustomers(data, groups, count);
  BootstrapCounts found{std::vector<size_t>(data.size())};
  std::mutex mutex;
  ParallelFor(context, samples, [&](size_t sample) {
    progress(static_cast<double>(sample) / static_cast<double>(samples));
    const RandomStream stream{context.seed(), Purpose::kNetworkBootstrap,
                              static_cast<uint32_t>(sample)};
    std::vector<uint32_t> draws(count);
    for (size_t draw = 0; draw < count; ++draw) ++draws[stream.Below(count, draw)];
    std::vector<uint32_t> weights(data.weights().size());
    for (size_t row = 0; row < customers.size(); ++row)
      weights[data.merged_rows()[row]] += draws[customers[row]];
    const Dag dag = learner.FindStructure(data.Reweighted(weights), false, [](double) {}).dag;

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
