#include "models/bayes/learning/learner.h"

#include "base/parallel.h"
#include "models/bayes/learning/structure/pattern.h"
#include "models/bayes/learning/tables.h"

namespace churnlab {
namespace {

RowList OrderByName(const std::vector<const Column*>& columns) {
  RowList order = AllRows(columns.size());
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return columns[a]->spec.name < columns[b]->spec.name;
  });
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
