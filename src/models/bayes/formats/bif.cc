// The Bayesian Interchange Format, version 0.15, in JavaBayes's and bnlearn's dialects.

#include <fmt/ranges.h>

#include "base/text.h"
#include "models/bayes/formats/draft.h"
#include "models/bayes/formats/formats.h"
#include "models/bayes/formats/lexer.h"
#include "models/bayes/formats/portable.h"

namespace churnlab {
namespace {

using Texts = std::vector<std::string>;

// Items are parted by commas or by spaces. bnlearn leaves spaces in names unquoted, so they part
// items only in a list without commas that should have several.
Texts ReadList(Lexer& in, std::string_view close, bool several) {
  Texts words;
  Texts items(1);
  while (!in.Accept(close)) {
    if (in.Accept(",")) {
      items.emplace_back();
      continue;
    }
    words.push_back(in.Text("a state"));
    items.back() += (items.back().empty() ? "" : " ") + words.back();
  }
  return items.size() == 1 && (several || words.empty()) ? words : items;
}

std::vector<double> ReadNumbers(Lexer& in) {
  std::vector<double> numbers;
  while (!in.Accept(";")) {
    numbers.push_back(in.Number());
    in.Accept(",");
  }
  return numbers;
}

void ReadVariable(Lexer& in, NetworkDraft& draft) {
  NetworkDraft::Declaration variable{in.line(), in.Text("a name")};
  in.Expect("{");
  while (!in.Accept("}")) {
    if (in.Accept("property")) {
      variable.notes.push_back(in.SkipPast(";"));
      continue;
    }
    in.Expect("type");
    std::string type = Fold(in.SkipPast("{"));
    std::erase(type, ' ');
    variable.states = ReadList(in, "}", !type.starts_with("discrete[1]"));
    if (!type.starts_with(fmt::format("discrete[{}]", variable.states.size()))) {
      draft.Refuse(variable.line,
                   fmt::format("{} has the type {}, and lists {}", Quote(variable.name),
                               Quote(type), Counted(variable.states.size(), "state")));
    }
    in.Accept(";");
  }
  draft.Declare(std::move(variable));
}

void ReadProbability(Lexer& in, NetworkDraft& draft) {
  in.Expect("(");
  NetworkDraft::Definition table{
      .line = in.line(), .child = in.Text("a name"), .child_changes_slowest = true};
  while (!in.Accept(")")) {
    if (!in.Accept("|") && !in.Accept(",")) table.parents.push_back(in.Text("a parent"));
  }
  in.Expect("{");
  while (!in.Accept("}")) {
    if (in.Accept("property")) {
      in.SkipPast(";");
    } else if (in.Accept("table")) {
      table.values = ReadNumbers(in);
    } else if (in.Accept("default")) {
      table.default_row = ReadNumbers(in);
    } else {
      if (!in.Accept("(")) in.Refuse("a row of the table");
      Texts setting = ReadList(in, ")", table.parents.size() > 1);
      table.rows.emplace_back(std::move(setting), ReadNumbers(in));
    }
  }
  draft.Define(std::move(table));
}

}  // namespace

Network ParseBif(std::string_view text, const std::string& name) {
  Lexer in(text, name, {"{}(),;|", /*percent_comments=*/false});
  NetworkDraft draft(name, /*weights=*/false);
  while (!in.AtEnd()) {
    if (in.Accept("network")) {
      in.SkipPast("}");
    } else if (in.Accept("variable")) {
      ReadVariable(in, draft);
    } else if (in.Accept("probability")) {
      ReadProbability(in, draft);
    } else if (!in.Accept(";")) {
      in.Refuse(R"("variable" or "probability")");
    }
  }
  return draft.Finish();
}

std::string WriteBif(const Network& network) {
  const std::vector<PortableNode> nodes = MakePortable(network, Dialect::kBif);
  std::string text = "network churnlab {\n}\n";
  for (const PortableNode& node : nodes) {
    text += fmt::format("variable {} {{\n  type discrete [ {} ] {{ {} }};\n", node.name,
                        node.states.size(), fmt::join(node.states, ", "));
    for (const auto& [key, value] : node.notes)
      text += fmt::format("  property {} = \"{}\";\n", key, value);
    text += "}\n";
  }
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeList& parents = network.nodes[i].parents;
    text += "probability ( " + nodes[i].name;
    for (const size_t parent : parents)
      text += (parent == parents.front() ? " | " : ", ") + nodes[parent].name;
    text += " ) {\n";
    ForEachRow(network, network.nodes[i], [&](auto setting, auto row) {
      std::vector<std::string_view> states;
      for (size_t p = 0; p < parents.size(); ++p)
        states.push_back(nodes[parents[p]].states[setting[p]]);
      text += parents.empty() ? "  table" : fmt::format("  ({})", fmt::join(states, ", "));
      text += fmt::format(" {};\n", fmt::join(row, ", "));
    });
    text += "}\n";
  }
  return text;
}

}  // namespace churnlab
