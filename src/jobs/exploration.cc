#include "jobs/exploration.h"

#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "models/bayes/network_model.h"

namespace churnlab {
namespace {

std::vector<bool> CommonStates(const Variable& variable, const Dataset& customers) {
  const RowList rows = AllRows(customers.table.rows());
  const std::vector<State> states =
      EncodeStates(variable, customers.table.Get(variable.name), rows);
  std::vector<std::set<size_t>> owners(variable.states.size());
  std::vector<bool> is_common(owners.size());
  for (const size_t row : rows) {
    const State state = states[row];
    if (state == kNoState || is_common[state]) continue;
    owners[state].insert(customers.customers.owners[row]);
    is_common[state] = owners[state].size() == kFewestCustomers;
  }
  return is_common;
}

struct SegmentCondition {
  uint8_t segment;
  Variable variable;
  State state;
};

std::vector<uint8_t> SegmentsOf(const Table& batch, const std::vector<SegmentCondition>& conditions,
                                uint8_t known) {
  const RowList rows = AllRows(batch.rows());
  std::vector<uint8_t> segments(rows.size(), known);
  for (const SegmentCondition& condition : conditions) {
    const Column* column = FindColumn(batch, condition.variable.name);
    const std::vector<State> states = column != nullptr
                                          ? EncodeStates(condition.variable, *column, rows)
                                          : std::vector(rows.size(), kNoState);
    for (const size_t row : rows) {
      if (states[row] != condition.state) segments[row] &= ~condition.segment;
    }
  }
  return segments;
}

}  // namespace

Exploration::Exploration(const NetworkLearning& learnt, const Dataset& customers,
                         const Schema& schema, const AnalyzeOptions& options)
    : network(BayesianNetwork::Parts::Of(learnt.network).network),
      leaving(
          FindState(network.nodes[network.target.value()].variable, customers.summary.positive)),
      shows_customers(options.report_customers),
      shows_ids(!customers.customers.id ||
                !FindName(options.roles.personal,
                          customers.table.columns[*customers.customers.id].spec.name)) {
  for (const Node& node : network.nodes) {
    is_common.push_back(is_common.size() == network.target
                            ? std::vector(node.states(), true)
                            : CommonStates(node.variable, customers));
  }
  const std::vector<std::string> names = network.Names();
  std::vector<SegmentCondition> conditions;
  for (size_t i = 0; i < learnt.summary.segments.size(); ++i) {
    const auto bit = static_cast<uint8_t>(1U << i);
    known_segments |= bit;
    for (const auto& [column, value] : learnt.summary.segments[i].conditions) {
      const Variable& variable =
          network.nodes[std::ranges::find(names, column) - names.begin()].variable;
      // A range of dates in the training table means something else for later customers.
      if (variable.dates || std::ranges::count(schema.columns, column, &ColumnSpec::name) == 0) {
        known_segments &= ~bit;
      } else {
        conditions.push_back(
            {bit, variable, value.empty() ? kNoState : FindState(variable, value)});
      }
    }
  }
  list = ListPreview([conditions, known = known_segments](const Table& batch) {
    return SegmentsOf(batch, conditions, known);
  });
}

}  // namespace churnlab
