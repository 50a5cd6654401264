// Hugin's NET language, for networks of discrete chance nodes.

#include <fmt/ranges.h>

#include "base/text.h"
#include "models/bayes/formats/draft.h"
#include "models/bayes/formats/formats.h"
#include "models/bayes/formats/lexer.h"
#include "models/bayes/formats/portable.h"

namespace churnlab {
namespace {

using Texts = std::vector<std::string>;

Texts ReadList(Lexer& in) {
  Texts items;
  in.Expect("(");
  while (!in.Accept(")")) items.push_back(in.Text("a state"));
  in.Expect(";");
  return items;
}

// Numbered and interval nodes leave their states unnamed.
void NameByValues(Texts& states, const Texts& values) {
  for (size_t i = 0; i < states.size(); ++i) {
    if (!states[i].empty()) continue;
    states[i] = values.size() == states.size()  ? values[i]
                : values.size() > states.size() ? values[i] + " to " + values[i + 1]
                                                : std::to_string(i);
  }
}

void ReadNode(Lexer& in, NetworkDraft& draft) {
  NetworkDraft::Declaration node{in.line(), in.Text("a name")};
  Texts values;
  in.Expect("{");
  while (!in.Accept("}")) {
    const std::string key = in.Text("an attribute");
    in.Expect("=");
    if (key == "states") {
      node.states = ReadList(in);
    } else if (key == "state_values") {
      values = ReadList(in);
    } else {
      node.notes.push_back(key + '=' + in.SkipPast(";"));
    }
  }
  NameByValues(node.states, values);
  draft.Declare(std::move(node));
}

void ReadPotential(Lexer& in, NetworkDraft& draft) {
  in.Expect("(");
  NetworkDraft::Definition table{in.line(), in.Text("a name")};
  in.Accept("|");
  while (!in.Accept(")")) table.parents.push_back(in.Text("a parent"));
  in.Expect("{");
  while (!in.Accept("}")) {
    if (!in.Accept("data")) {
      in.SkipPast(";");
      continue;
    }
    in.Expect("=");
    while (!in.Accept(";")) {
      if (!in.Accept("(") && !in.Accept(")")) table.values.push_back(in.Number());
    }
  }
  draft.Define(std::move(table));
}

}  // namespace

Network ParseHugin(std::string_view text, const std::string& name) {
  Lexer in(text, name, {"{}();|=", /*percent_comments=*/true});
  NetworkDraft draft(name, /*weights=*/true);
  const bool in_class = in.Accept("class");
  if (in_class) in.SkipPast("{");
  while (in_class ? !in.Accept("}") : !in.AtEnd()) {
    in.Accept("discrete");
    if (in.Accept("net")) {
      in.SkipPast("}");
    } else if (in.Accept("node")) {
      ReadNode(in, draft);
    } else if (in.Accept("potential")) {
      ReadPotential(in, draft);
    } else {
      const size_t line = in.line();
      const std::string word = in.Text(R"("node" or "potential")");
      if (!in.Accept("="))
        draft.Refuse(line, "found " + Quote(word) + ", and only discrete chance nodes can be read");
      in.SkipPast(";");
    }
  }
  if (!in.AtEnd()) in.Refuse("only one class");
  return draft.Finish();
}

std::string WriteHugin(const Network& network) {
  const std::vector<PortableNode> nodes = MakePortable(network, Dialect::kHugin);
  std::string text = "net\n{\n}\n";
  for (const PortableNode& node : nodes) {
    text += fmt::format("node {}\n{{\n  states = ( \"{}\" );\n", node.name,
                        fmt::join(node.states, "\" \""));
    for (const auto& [key, value] : node.notes) text += fmt::format("  {} = \"{}\";\n", key, value);
    text += "}\n";
  }
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeList& parents = network.nodes[i].parents;
    text += "potential ( " + nodes[i].name + (parents.empty() ? "" : " |");
    for (const size_t parent : parents) text += ' ' + nodes[parent].name;
    text += " )\n{\n  data = " + std::string(parents.size(), '(');
    bool first = true;
    ForEachRow(network, network.nodes[i], [&](auto setting, auto row) {
      // Each parent that starts again closes one list and opens the next.
      const size_t restarted =
          std::find_if(setting.rbegin(), setting.rend(), [](State state) { return state > 0; }) -
          setting.rbegin();
      if (!std::exchange(first, false))
        text += std::string(restarted, ')') + "\n    " + std::string(restarted, '(');
      text += fmt::format("( {} )", fmt::join(row, " "));
    });
    text += std::string(parents.size(), ')') + ";\n}\n";
  }
  return text;
}

}  // namespace churnlab
