#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/bayes/network.h"

namespace churnlab {

// Assembles a network from what a file says, and refuses what does not add up.
class NetworkDraft {
 public:
  struct Declaration {
    size_t line;
    std::string name{};
    std::vector<std::string> states{};
    // Each "key = value"; see portable.h.
    std::vector<std::string> notes{};
  };

  struct Definition {
    size_t line;
    std::string child{};
    std::vector<std::string> parents{};
    // The whole table, the last parent changing fastest of the parents.
    std::vector<double> values{};
    bool child_changes_slowest = false;
    // Or rows by the parents' states, and one for the settings left out.
    std::vector<std::pair<std::vector<std::string>, std::vector<double>>> rows{};
    std::vector<double> default_row{};
  };

  // `name` is the file's, for messages. With `weights`, a row may have any positive sum.
  NetworkDraft(std::string name, bool weights) : name_(std::move(name)), weights_(weights) {}

  void Declare(Declaration declaration) { declarations_.push_back(std::move(declaration)); }
  void Define(Definition definition) { definitions_.push_back(std::move(definition)); }
  Network Finish();

  [[noreturn]] void Refuse(size_t line, const std::string& fault) const;

 private:
  using Rows = std::map<std::vector<State>, std::vector<double>>;

  void AddNode(const Declaration& declaration);
  void AddTable(const Definition& definition);
  [[nodiscard]] size_t Find(const std::string& name, size_t line) const;
  [[nodiscard]] Rows NamedRows(const Definition& definition, const Node& node) const;
  void AddRow(const Definition& definition, std::span<const double> row, Node& node) const;

  std::string name_;
  bool weights_;
  std::vector<Declaration> declarations_;
  std::vector<Definition> definitions_;
  std::map<std::string, size_t> indices_;
  Network network_;
};

}  // namespace churnlab
