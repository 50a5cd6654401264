#include "models/bayes/learning/structure/pattern.h"

#include <cstdint>

namespace churnlab {

void Pattern::Cut(size_t a, size_t b) {
  std::erase(neighbours_[a], b);
  std::erase(neighbours_[b], a);
}

bool Pattern::IsCompelled(size_t from, size_t to) const {
  // Rule 1: parent -> from - to.
  for (const size_t parent : directed_.parents(from)) {
    if (!Joins(parent, to)) return true;
  }
  for (const size_t middle : directed_.parents(to)) {
    // Rule 2: from -> middle -> to.
    if (directed_.Has(from, middle)) return true;
    if (!Joins(from, middle)) continue;
    // Rule 3: two parents of `to`, apart from each other, each with an open edge to `from`.
    for (const size_t other : directed_.parents(to)) {
      if (other < middle && IsOpen(from, middle) && IsOpen(from, other) && !Joins(middle, other))
        return true;
    }
    // Rule 4: from - first -> middle -> to, with `first` apart from `to`.
    for (const size_t first : directed_.parents(middle)) {
      if (IsOpen(from, first) && !Joins(first, to)) return true;
    }
  }
  return false;
}

void Pattern::Propagate() {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t from = 0; from < neighbours_.size(); ++from) {
      for (const size_t to : neighbours_[from]) {
        if (!IsOpen(from, to) || !IsCompelled(from, to) || !MayPoint(from, to)) continue;
        Point(from, to);
        changed = true;
      }
    }
  }
}

Dag Pattern::Complete() const {
  Dag dag(neighbours_.size());
  Pattern left = *this;
  // What making the node a sink would add; the most possible if it cannot be one.
  const auto new_colliders = [&](size_t node) {
    if (!left.directed_.children(node).empty()) return SIZE_MAX;
    size_t count = 0;
    for (const size_t open : left.neighbours_[node]) {
      if (!IsOpen(open, node)) continue;
      for (const size_t other : left.neighbours_[node])
        count += other != open && !Joins(other, open) ? 1 : 0;
    }
    return count;
  };
  NodeList waiting;
  std::vector<size_t> costs;
  for (size_t node = 0; node < dag.size(); ++node) {
    waiting.push_back(node);
    costs.push_back(new_colliders(node));
  }
  while (!waiting.empty()) {
    const size_t sink = *std::min_element(waiting.rbegin(), waiting.rend(),
                                          [&](size_t a, size_t b) { return costs[a] < costs[b]; });
    for (const size_t parent : NodeList(left.neighbours_[sink])) {
      dag.Add(parent, sink);
      left.Cut(parent, sink);
      left.directed_.Remove(parent, sink);
      costs[parent] = new_colliders(parent);
    }
    std::erase(waiting, sink);
  }
  return dag;
}

std::vector<NodePair> ReversibleArcs(const Dag& dag, const std::vector<NodePair>& fixed) {
  std::vector<NodePair> arcs = dag.Arcs();
  std::vector<NodeList> neighbours(dag.size());
  for (const auto& [from, to] : arcs) {
    neighbours[from] = With(std::move(neighbours[from]), to);
    neighbours[to] = With(std::move(neighbours[to]), from);
  }
  Pattern pattern(std::move(neighbours));
  for (const auto& [from, to] : fixed) pattern.Point(from, to);
  for (const auto& [from, to] : arcs) {
    for (const size_t other : dag.parents(to)) {
      if (other != from && !dag.Joins(from, other)) pattern.Point(from, to);
    }
  }
  pattern.Propagate();
  std::erase_if(arcs, [&](const NodePair& arc) { return !pattern.IsOpen(arc.first, arc.second); });
  return arcs;
}

}  // namespace churnlab
