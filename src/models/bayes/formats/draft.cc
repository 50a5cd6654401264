#include "models/bayes/formats/draft.h"

#include <cmath>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "models/bayes/formats/portable.h"

namespace churnlab {

void NetworkDraft::Refuse(size_t line, const std::string& fault) const {
  Fail("{}, line {}: {}. Correct the file, or copy it again.", name_, line, fault);
}

size_t NetworkDraft::Find(const std::string& name, size_t line) const {
  const auto found = indices_.find(name);
  if (found == indices_.end()) Refuse(line, Quote(name) + " is never declared");
  return found->second;
}

void NetworkDraft::AddNode(const Declaration& declaration) {
  const Variable variable{declaration.name, declaration.states};
  if (variable.name.empty()) Refuse(declaration.line, "a variable has no name");
  if (!indices_.emplace(variable.name, network_.nodes.size()).second)
    Refuse(declaration.line, Quote(variable.name) + " is declared twice");
  if (!variable.IsConsistent())
    Refuse(declaration.line, Quote(variable.name) + " needs states with different names");
  network_.nodes.push_back({variable});
}

void NetworkDraft::AddRow(const Definition& definition, std::span<const double> row,
                          Node& node) const {
  // Probabilities printed to two decimals are this far out.
  const double tolerance = std::max(0.02, 0.005 * static_cast<double>(row.size()));
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  const auto refuse = [&](const std::string& fault) {
    Refuse(definition.line,
           fmt::format("a row of the table of {} {}", Quote(definition.child), fault));
  };
  if (row.size() != node.states())
    refuse(fmt::format("has {} for {}", Counted(row.size(), "value"),
                       Counted(node.states(), "state")));
  if (*std::ranges::min_element(row) < 0) refuse("has a negative value");
  if (sum == 0 || !std::isfinite(sum) || (!weights_ && std::abs(sum - 1) > tolerance))
    refuse(fmt::format("adds up to {:.6g}, not 1", sum));
  for (const double value : row) node.table.rows.push_back(value / sum);
}

NetworkDraft::Rows NetworkDraft::NamedRows(const Definition& definition, const Node& node) const {
  Rows rows;
  for (const auto& [names, row] : definition.rows) {
    std::vector<State> setting;
    for (size_t i = 0; i < names.size() && names.size() == node.parents.size(); ++i) {
      const std::vector<std::string>& states = network_.nodes[node.parents[i]].variable.states;
      const auto found = std::ranges::find(states, names[i]);
      if (found != states.end()) setting.push_back(found - states.begin());
    }
    if (setting.size() != node.parents.size() || !rows.emplace(setting, row).second) {
      Refuse(definition.line, fmt::format("in the table of {}, the row for {} is repeated, or is "
                                          "not a setting of its parents",
                                          Quote(definition.child), QuoteList(names)));
    }
  }
  return rows;
}

void NetworkDraft::AddTable(const Definition& definition) {
  Node& node = network_.nodes[Find(definition.child, definition.line)];
  const std::string table = "the table of " + Quote(definition.child);
  if (!node.table.rows.empty()) Refuse(definition.line, table + " comes twice");
  for (const std::string& parent : definition.parents)
    node.parents.push_back(Find(parent, definition.line));
  if (std::set(node.parents.begin(), node.parents.end()).size() < node.parents.size())
    Refuse(definition.line, table + " names a parent twice");
  std::vector<size_t> sizes = network_.Sizes(node.parents);
  sizes.push_back(node.states());
  const size_t cells =
      CheckedCells(sizes, fmt::format("{}, line {}: {}", name_, definition.line, table),
                   "Use a smaller network.");
  const size_t settings = cells / node.states();

  Rows rows = NamedRows(definition, node);
  if (const std::vector<double>& values = definition.values; !values.empty()) {
    if (values.size() != cells) {
      Refuse(definition.line, fmt::format("{} has {}, and needs {}", table,
                                          Counted(values.size(), "value"), Grouped(cells)));
    }
    std::vector<State> setting(node.parents.size());
    for (size_t i = 0; i < settings; ++i, NextSetting(setting, sizes)) {
      std::vector<double> row(node.states());
      for (size_t state = 0; state < row.size(); ++state)
        row[state] = values[definition.child_changes_slowest ? state * settings + i
                                                             : i * row.size() + state];
      rows.emplace(setting, std::move(row));
    }
  }
  if (rows.size() < settings && definition.default_row.empty()) {
    Refuse(definition.line, fmt::format("{} has {} of its {}", table, Grouped(rows.size()),
                                        Counted(settings, "row")));
  }
  for (const auto& [setting, row] : rows) {
    node.table.settings.insert(node.table.settings.end(), setting.begin(), setting.end());
    AddRow(definition, row, node);
  }
  AddRow(definition, definition.default_row.empty() ? rows.begin()->second : definition.default_row,
         node);
}

Network NetworkDraft::Finish() {
  if (declarations_.empty() || declarations_.size() > kMaxColumns) {
    Fail("{} has {}. A network needs at least one, and the limit is {}.", name_,
         Counted(declarations_.size(), "variable"), Grouped(kMaxColumns));
  }
  for (const Declaration& declaration : declarations_) AddNode(declaration);
  for (const Definition& definition : definitions_) AddTable(definition);
  NodeList ordered = network_.Graph().TopologicalOrder();
  std::ranges::sort(ordered);
  for (size_t i = 0; i < declarations_.size(); ++i) {
    const auto& [line, name, states, notes] = declarations_[i];
    if (network_.nodes[i].table.rows.empty()) Refuse(line, Quote(name) + " has no table");
    if (!Holds(ordered, i)) Refuse(line, "the ancestors of " + Quote(name) + " form a cycle");
    ApplyNotes(notes, i, network_);
  }
  return std::move(network_);
}

}  // namespace churnlab
