#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace churnlab {

// Node numbers, sorted unless stated otherwise. Holds and With need them sorted.
using NodeList = std::vector<size_t>;
// An arc: (from, to).
using NodePair = std::pair<size_t, size_t>;

inline bool Holds(const NodeList& nodes, size_t node) {
  return std::ranges::binary_search(nodes, node);
}
NodeList With(NodeList nodes, size_t node);
NodeList Without(NodeList nodes, size_t node);

// A directed graph. Whoever adds an arc checks first that it closes no cycle.
class Dag {
 public:
  explicit Dag(size_t nodes) : parents_(nodes), children_(nodes) {}

  [[nodiscard]] size_t size() const { return parents_.size(); }
  [[nodiscard]] const NodeList& parents(size_t node) const { return parents_[node]; }
  [[nodiscard]] const NodeList& children(size_t node) const { return children_[node]; }
  [[nodiscard]] bool Has(size_t from, size_t to) const { return Holds(parents_[to], from); }
  [[nodiscard]] bool Joins(size_t a, size_t b) const { return Has(a, b) || Has(b, a); }
  [[nodiscard]] std::vector<NodePair> Arcs() const;

  void Add(size_t from, size_t to);
  void Remove(size_t from, size_t to);

  // Whether a path leads from `to` back to `from`, other than an arc between the two.
  [[nodiscard]] bool HasLongPathBack(size_t from, size_t to) const;
  [[nodiscard]] bool WouldCycle(size_t from, size_t to) const {
    return from == to || Has(to, from) || HasLongPathBack(from, to);
  }

  // The nodes and all their ancestors.
  [[nodiscard]] NodeList Ancestry(const NodeList& nodes) const;
  // The node's parents, its children and their other parents.
  [[nodiscard]] NodeList Blanket(size_t node) const;
  // Parents before children. It lacks the nodes on or below a cycle.
  [[nodiscard]] NodeList TopologicalOrder() const;

 private:
  std::vector<NodeList> parents_;
  std::vector<NodeList> children_;
};

}  // namespace churnlab
