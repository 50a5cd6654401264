#pragma once

#include <vector>

#include "models/bayes/dag.h"

namespace churnlab {

// A graph in which only some edges have a direction, never in a cycle. The others are "open".
class Pattern {
 public:
  // By node, its neighbours.
  explicit Pattern(std::vector<NodeList> neighbours)
      : neighbours_(std::move(neighbours)), directed_(neighbours_.size()) {}

  [[nodiscard]] bool Joins(size_t a, size_t b) const { return Holds(neighbours_[a], b); }
  [[nodiscard]] bool IsOpen(size_t a, size_t b) const {
    return Joins(a, b) && !directed_.Joins(a, b);
  }
  // False if the edge points the other way, or would close a cycle.
  [[nodiscard]] bool MayPoint(size_t from, size_t to) const {
    return !directed_.WouldCycle(from, to);
  }
  void Point(size_t from, size_t to) { directed_.Add(from, to); }
  void Cut(size_t a, size_t b);

  // Directs the edges that would otherwise make a new collider or a cycle: Meek (1995).
  void Propagate();
  // Directs all the rest, with no new collider where that is possible: Dor and Tarsi (1992).
  [[nodiscard]] Dag Complete() const;

 private:
  [[nodiscard]] bool IsCompelled(size_t from, size_t to) const;

  std::vector<NodeList> neighbours_;
  Dag directed_;
};

// The arcs that point the other way in some graph with the same independences, and with the same
// `fixed` arcs.
std::vector<NodePair> ReversibleArcs(const Dag& dag, const std::vector<NodePair>& fixed);

}  // namespace churnlab
