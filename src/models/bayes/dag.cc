#include "models/bayes/dag.h"

namespace churnlab {

NodeList With(NodeList nodes, size_t node) {
  const auto place = std::ranges::lower_bound(nodes, node);
  if (place == nodes.end() || *place != node) nodes.insert(place, node);
  return nodes;
}

NodeList Without(NodeList nodes, size_t node) {
  std::erase(nodes, node);
  return nodes;
}

std::vector<NodePair> Dag::Arcs() const {
  std::vector<NodePair> arcs;
  for (size_t from = 0; from < size(); ++from) {
    for (const size_t to : children_[from]) arcs.emplace_back(from, to);
  }
  return arcs;
}

void Dag::Add(size_t from, size_t to) {
  parents_[to] = With(std::move(parents_[to]), from);
  children_[from] = With(std::move(children_[from]), to);
}

void Dag::Remove(size_t from, size_t to) {
  std::erase(parents_[to], from);
  std::erase(children_[from], to);
}

bool Dag::HasLongPathBack(size_t from, size_t to) const {
  return !children_[to].empty() && Holds(Ancestry(Without(parents_[from], to)), to);
}

NodeList Dag::Ancestry(const NodeList& nodes) const {
  std::vector<bool> seen(size());
  NodeList found;
  const auto reach = [&](const NodeList& some) {
    for (const size_t node : some) {
      if (!seen[node]) found.push_back(node);
      seen[node] = true;
    }
  };
  reach(nodes);
  for (size_t next = 0; next < found.size();) reach(parents_[found[next++]]);
  std::ranges::sort(found);
  return found;
}

NodeList Dag::Blanket(size_t node) const {
  NodeList members = parents_[node];
  for (const size_t child : children_[node]) {
    members = With(std::move(members), child);
    for (const size_t spouse : parents_[child]) members = With(std::move(members), spouse);
  }
  return Without(std::move(members), node);
}

NodeList Dag::TopologicalOrder() const {
  NodeList order;
  std::vector<size_t> waiting_for(size());
  for (size_t node = 0; node < size(); ++node) {
    waiting_for[node] = parents_[node].size();
    if (waiting_for[node] == 0) order.push_back(node);
  }
  for (size_t next = 0; next < order.size(); ++next) {
    for (const size_t child : children_[order[next]]) {
      if (--waiting_for[child] == 0) order.push_back(child);
    }
  }
  return order;
}

}  // namespace churnlab
