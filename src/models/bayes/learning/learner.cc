#include "models/bayes/learning/learner.h"

#include <array>
#include <map>
#include <numeric>

#include "base/parallel.h"
#include "base/remedy.h"
#include "base/text.h"
#include "models/bayes/learning/structure/pattern.h"

namespace churnlab {
namespace {

RowList OrderByName(const std::vector<const Column*>& columns) {
  RowList order = AllRows(columns.size());
  std::ranges::stable_sort(order, {}, [&](size_t i) { return columns[i]->spec.name; });
  return order;
}

std::optional<size_t> FindTarget(const std::vector<const Column*>& columns) {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i]->spec.role == Role::kTarget) return i;
  }
  return std::nullopt;
}

std::vector<std::string> NamesOf(const std::vector<const Column*>& columns) {
  std::vector<std::string> names;
  for (const Column* column : columns) names.push_back(column->spec.name);
  return names;
}

void AppendPosterior(const std::vector<double>& counts, double prior, std::vector<double>& rows) {
  const double total = std::accumulate(counts.begin(), counts.end(), prior);
  for (const double count : counts)
    rows.push_back((count + prior / static_cast<double>(counts.size())) / total);
}

// Dirichlet posterior means, from the rows where the whole family is known. Each cell's count gains
// prior / (states × observed settings). Other settings back off to the node's own distribution.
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
    if (setting.empty() || std::ranges::count(setting, kNoState) > 0) continue;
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

}  // namespace

NetworkLearner::NetworkLearner(const std::vector<const Column*>& columns,
                               std::span<const size_t> rows, const Groups& groups,
                               const NetworkOptions& options, const Context& context)
    : context_(context),
      order_(OrderByName(columns)),
      target_(FindTarget(Take(columns, order_))),
      settings_(ResolveSettings(options, target_.has_value())),
      rules_(ResolveRules(options, NamesOf(Take(columns, order_)))),
      variables_(columns.size()),
      data_(Encode(Take(columns, order_), rows, groups)) {}

Observations NetworkLearner::Encode(const std::vector<const Column*>& columns,
                                    std::span<const size_t> rows, const Groups& groups) {
  std::vector<std::vector<State>> states(columns.size());
  ParallelFor(context_, columns.size(), [&](size_t i) {
    variables_[i] = FitVariable(*columns[i], rows, settings_.binning);
    states[i] = EncodeStates(variables_[i], *columns[i], rows);
  });
  return {variables_, states, groups.empty() ? groups : Take(groups, rows)};
}

NodeList NetworkLearner::NodesInColumnOrder() const {
  NodeList nodes(order_.size());
  for (size_t node = 0; node < order_.size(); ++node) nodes[order_[node]] = node;
  return nodes;
}

NetworkLearner::Structure NetworkLearner::FindStructure(const Observations& data,
                                                        bool only_to_predict,
                                                        const Progress& progress) const {
  const Search search{data,     settings_.search, rules_,   target_,
                      context_, only_to_predict,  progress, /*resampled=*/&data != &data_};
  return {settings_.find_structure(search), search.tests};
}

Network NetworkLearner::Estimate(const Dag& dag) const {
  std::vector<NodePair> fixed = rules_.required.Arcs();
  for (const auto& [from, to] : rules_.forbidden) {
    if (dag.Has(to, from)) fixed.emplace_back(to, from);
  }
  Network network{std::vector<Node>(dag.size()), target_, ReversibleArcs(dag, fixed)};
  ParallelFor(context_, dag.size(), [&](size_t i) {
    Node& node = network.nodes[i] = {variables_[i], dag.parents(i)};
    node.table = EstimateTable(data_, i, node, settings_.search.prior);
  });
  return network;
}

std::vector<const Column*> NetworkColumns(const Table& table, const Column* target) {
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (column.spec.role == Role::kFeature) columns.push_back(&column);
    if (column.spec.role == Role::kTarget) columns.push_back(std::exchange(target, nullptr));
  }
  columns.push_back(target);
  std::erase(columns, nullptr);
  return columns;
}

}  // namespace churnlab
