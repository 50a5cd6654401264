#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "data/dataset/splits.h"
#include "models/bayes/learning/settings.h"
#include "models/bayes/network.h"

namespace churnlab {

// Learns Bayesian networks from some rows of some columns, encoded once. Nodes are numbered in
// the order of their names, so that no result depends on the order of the columns.
class NetworkLearner {
 public:
  using Progress = std::function<void(double)>;

  struct Structure {
    Dag dag;
    // Tests made and families scored.
    size_t tests;
  };

  // At most one column has the role of target. `groups` covers the whole table, or is empty.
  NetworkLearner(const std::vector<const Column*>& columns, std::span<const size_t> rows,
                 const Groups& groups, const NetworkOptions& options, const Context& context);

  [[nodiscard]] const NetworkSettings& settings() const { return settings_; }
  [[nodiscard]] const Observations& data() const { return data_; }
  [[nodiscard]] std::optional<size_t> target() const { return target_; }
  // By column as given, its node.
  [[nodiscard]] NodeList NodesInColumnOrder() const;

  // `data` is data(), or a resampling of it.
  [[nodiscard]] Structure FindStructure(const Observations& data, bool only_to_predict,
                                        const Progress& progress) const;
  [[nodiscard]] Network Estimate(const Dag& dag) const;

 private:
  Observations Encode(const std::vector<const Column*>& columns, std::span<const size_t> rows,
                      const Groups& groups);

  const Context& context_;
  // By node, its column.
  RowList order_;
  std::optional<size_t> target_;
  NetworkSettings settings_;
  ArcRules rules_;
  std::vector<Variable> variables_;
  Observations data_;
};

// The table's features, and `target` if there is one, in the table's order.
std::vector<const Column*> NetworkColumns(const Table& table, const Column* target);

}  // namespace churnlab
