#include "models/bayes/learning/tables.h"

#include <array>
#include <map>
#include <numeric>

#include "base/remedy.h"
#include "base/text.h"

namespace churnlab {
namespace {

void AppendPosterior(const std::vector<double>& counts, double prior, std::vector<double>& rows) {
  const double total = std::accumulate(counts.begin(), counts.end(), prior);
  for (const double count : counts)
    rows.push_back((count + prior / static_cast<double>(counts.size())) / total);
}

}  // namespace

ProbabilityTable EstimateTable(const Observations& data, size_t index, const Node& node,
                               double prior) {
  const std::string subject = "The table of " + Quote(node.variable.name);
  std::map<std::vector<State>, std::vector<double>> counts;
  std::vector<double> marginal(node.states());
  std::vector<State> setting(node.parents.size());
  for (size_t row = 0; row < data.weights().size(); ++row) {
    const State state = data.At(index, row);
    if (state == kNoState) continue;
    marginal[state] += data.weights()[row];
    for (size_t i = 0; i < setting.size(); ++i) setting[i] = data.At(node.parents[i], row);
    if (setting.empty() || std::count(setting.begin(), setting.end(), kNoState) > 0) continue;
    const auto [entry, fresh] = counts.try_emplace(setting, node.states());
    entry->second[state] += data.weights()[row];
    if (fresh) {
      CheckedCells(std::array{counts.size(), node.states()}, subject,
                   Message("Lower [[alpha]], or use [[structure=hill-climb]]."));
    }
  }
  ProbabilityTable table;
  for (const auto& [known, row] : counts) {
    table.settings.insert(table.settings.end(), known.begin(), known.end());
    AppendPosterior(row, prior / static_cast<double>(counts.size()), table.rows);
  }
  AppendPosterior(marginal, prior, table.rows);
  return table;
}

}  // namespace churnlab
