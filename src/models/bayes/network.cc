#include "models/bayes/network.h"

#include <cmath>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace churnlab {
namespace {

// `state_at(i)` is the state of the i-th parent.
template <typename StateAt>
std::span<const double> FindRow(const Node& node, const StateAt& state_at) {
  const size_t width = node.parents.size();
  const size_t known = node.table.rows.size() / node.states() - 1;
  const auto row = [&](size_t index) {
    return std::span(node.table.rows).subspan(index * node.states(), node.states());
  };
  for (size_t low = 0, high = known; low < high;) {
    const size_t middle = (low + high) / 2;
    const State* setting = node.table.settings.data() + middle * width;
    size_t i = 0;
    while (i < width && setting[i] == state_at(i)) ++i;
    if (i == width) return row(middle);
    if (setting[i] < state_at(i)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return row(known);
}

bool HasValidTable(const Network& network, const Node& node) {
  const auto& [settings, rows] = node.table;
  const size_t width = node.parents.size();
  if (rows.empty() || rows.size() % node.states() != 0 ||
      settings.size() != (rows.size() / node.states() - 1) * width)
    return false;
  for (auto row = rows.begin(); row != rows.end(); row += node.states()) {
    if (!(std::abs(std::accumulate(row, row + node.states(), 0.0) - 1) < 1e-6) ||
        *std::min_element(row, row + node.states()) < 0)
      return false;
  }
  for (size_t i = 0; i < settings.size(); ++i) {
    if (settings[i] >= network.nodes[node.parents[i % width]].states()) return false;
    const State* setting = &settings[i];
    if (i > 0 && i % width == 0 &&
        !std::lexicographical_compare(setting - width, setting, setting, setting + width))
      return false;
  }
  return true;
}

NodeList GetNodes(const ModelReader& in, const std::string& key, size_t count) {
  const auto indices = in.Get<std::vector<int>>(key);
  NodeList nodes(indices.begin(), indices.end());
  in.Require(std::ranges::all_of(nodes, [&](size_t node) { return node < count; }) &&
                 std::set(nodes.begin(), nodes.end()).size() == nodes.size(),
             key);
  return nodes;
}

}  // namespace

std::span<const double> Node::Row(std::span<const State> setting) const {
  return FindRow(*this, [&](size_t i) { return setting[i]; });
}

std::span<const double> Node::RowGiven(std::span<const State> by_node) const {
  return FindRow(*this, [&](size_t i) { return by_node[parents[i]]; });
}

Dag Network::Graph() const {
  Dag dag(nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node) {
    for (const size_t parent : nodes[node].parents) dag.Add(parent, node);
  }
  return dag;
}

std::vector<std::string> Network::Names() const {
  std::vector<std::string> names;
  for (const Node& node : nodes) names.push_back(node.variable.name);
  return names;
}

Network Network::Select(const NodeList& kept) const {
  const size_t absent = nodes.size();
  NodeList place(nodes.size(), absent);
  for (size_t i = 0; i < kept.size(); ++i) place[kept[i]] = i;
  Network selected{Take(nodes, kept)};
  for (Node& node : selected.nodes) node.parents = Take(place, node.parents);
  if (target && place[*target] != absent) selected.target = place[*target];
  for (const auto& [from, to] : reversible) {
    if (place[to] != absent) selected.reversible.emplace_back(place[from], place[to]);
  }
  return selected;
}

std::vector<size_t> Network::Sizes(const NodeList& some) const {
  std::vector<size_t> sizes;
  sizes.reserve(some.size());
  for (const size_t node : some) sizes.push_back(nodes[node].states());
  return sizes;
}

void Network::Save(ModelWriter out) const {
  if (target) out.Put("target", static_cast<int>(*target));
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    ModelWriter item = out.Append("nodes");
    SaveVariable(node.variable, item);
    item.Put("parents", std::vector<int>(node.parents.begin(), node.parents.end()));
    std::vector<int> open;
    for (const auto& [from, to] : reversible) {
      if (to == i) open.push_back(static_cast<int>(from));
    }
    item.Put("reversible_parents", open);
    item.PutArray("settings", node.table.settings);
    item.PutArray("probabilities", node.table.rows);
  }
}

Network Network::Load(const ModelReader& in) {
  const std::vector<ModelReader> items = in.List("nodes");
  in.Require(!items.empty() && items.size() <= kMaxColumns, "nodes");
  Network network;
  if (in.Has("target")) network.target = in.GetIndex("target", items.size());
  for (const ModelReader& item : items) {
    for (const size_t from : GetNodes(item, "reversible_parents", items.size()))
      network.reversible.emplace_back(from, network.nodes.size());
    network.nodes.push_back(
        {LoadVariable(item),
         GetNodes(item, "parents", items.size()),
         {item.GetArray<State>("settings"), item.GetArray<double>("probabilities")}});
  }
  const std::vector<std::string> names = network.Names();
  in.Require(std::set(names.begin(), names.end()).size() == names.size(), "name");
  const Dag dag = network.Graph();
  in.Require(dag.TopologicalOrder().size() == items.size(), "parents");
  for (const auto& [from, to] : network.reversible)
    in.Require(dag.Has(from, to), "reversible_parents");
  for (const Node& node : network.nodes) in.Require(HasValidTable(network, node), "probabilities");
  return network;
}

bool NextSetting(std::span<State> setting, std::span<const size_t> sizes) {
  for (size_t i = setting.size(); i-- > 0;) {
    if (++setting[i] < sizes[i]) return true;
    setting[i] = 0;
  }
  return false;
}

size_t CheckedCells(std::span<const size_t> sizes, std::string_view subject,
                    std::string_view advice) {
  size_t cells = 1;
  for (const size_t size : sizes) {
    cells *= size;
    if (cells <= kMaxProbabilityCells) continue;
    Fail("{} is too large: the limit for one probability table is 10 million cells. {}", subject,
         advice);
  }
  return cells;
}

}  // namespace churnlab
