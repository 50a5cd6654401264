#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/bayes/dag.h"
#include "models/encode/states.h"

namespace churnlab {

// P(state | parents). A setting is one state for each parent; only known settings have a row.
struct ProbabilityTable {
  // Known settings x parents, row-major, with the settings in lexicographic order.
  std::vector<State> settings{};
  // (Known settings + 1) x states, row-major. The last row serves every other setting.
  std::vector<double> rows{};
};

struct Node {
  Variable variable{};
  // In the order of the table's settings.
  NodeList parents{};
  ProbabilityTable table{};

  [[nodiscard]] size_t states() const { return variable.states.size(); }
  [[nodiscard]] std::span<const double> Row(std::span<const State> setting) const;
  // The same, with the setting picked from a state for every node of the network.
  [[nodiscard]] std::span<const double> RowGiven(std::span<const State> by_node) const;
};

// A discrete Bayesian network. A node is numbered by its place in `nodes`.
struct Network {
  std::vector<Node> nodes{};
  std::optional<size_t> target{};
  // The arcs whose direction the data leaves open.
  std::vector<NodePair> reversible{};

  [[nodiscard]] Dag Graph() const;
  [[nodiscard]] std::vector<std::string> Names() const;
  // Those nodes, in that order. They must include all their ancestors.
  [[nodiscard]] Network Select(const NodeList& kept) const;
  // The number of states of each.
  [[nodiscard]] std::vector<size_t> Sizes(const NodeList& some) const;

  void Save(ModelWriter out) const;
  static Network Load(const ModelReader& in);
};

// Steps through all settings, the last state changing fastest. False after the last.
bool NextSetting(std::span<State> setting, std::span<const size_t> sizes);

// The product of the sizes. Past the limit, refuses what `subject` names, with `advice`.
size_t CheckedCells(std::span<const size_t> sizes, std::string_view subject,
                    std::string_view advice);

}  // namespace churnlab
