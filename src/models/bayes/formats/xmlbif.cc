// XMLBIF, version 0.3.

#include <fmt/ranges.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/text.h"
#include "models/bayes/formats/draft.h"
#include "models/bayes/formats/formats.h"
#include "models/bayes/formats/lexer.h"
#include "models/bayes/formats/portable.h"

namespace churnlab {
namespace {

// Programs differ in the case of their tags.
std::vector<pugi::xml_node> Children(pugi::xml_node parent, std::string_view tag) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    if (Fold(child.name()) == tag) found.push_back(child);
  }
  return found;
}

// Comments may cut an element's text into pieces.
std::vector<std::string> TextsOf(pugi::xml_node parent, std::string_view tag) {
  std::vector<std::string> texts;
  for (const pugi::xml_node child : Children(parent, tag)) {
    std::string text;
    for (const pugi::xml_node piece : child.children()) text += piece.value();
    texts.emplace_back(Trim(text));
  }
  return texts;
}

std::string TextOf(pugi::xml_node parent, std::string_view tag) {
  const std::vector<std::string> texts = TextsOf(parent, tag);
  return texts.empty() ? "" : texts.front();
}

void ReadElement(pugi::xml_node element, size_t line, NetworkDraft& draft) {
  const std::string tag = Fold(element.name());
  if (tag == "variable") {
    const std::string type = element.attribute("TYPE").as_string("nature");
    if (IsOneOf(type, {"decision", "utility"}))
      draft.Refuse(line, "found " + Quote(type) + ", and only discrete chance nodes can be read");
    draft.Declare(
        {line, TextOf(element, "name"), TextsOf(element, "outcome"), TextsOf(element, "property")});
  } else if (tag == "definition" || tag == "probability") {
    NetworkDraft::Definition table{line, TextOf(element, "for"), TextsOf(element, "given")};
    std::istringstream words(TextOf(element, "table"));
    for (std::string word; words >> word;) {
      if (!ParseReal(word, table.values.emplace_back()))
        draft.Refuse(line, "expected a number, found " + Quote(word));
    }
    draft.Define(std::move(table));
  }
}

}  // namespace

Network ParseXmlBif(std::string_view text, const std::string& name) {
  NetworkDraft draft(name, /*weights=*/false);
  size_t line = 1;
  size_t counted = 0;
  const auto line_at = [&](ptrdiff_t offset) {
    const size_t end = std::clamp<ptrdiff_t>(offset, counted, std::ssize(text));
    line += std::count(text.begin() + std::exchange(counted, end), text.begin() + end, '\n');
    return line;
  };
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed)
    draft.Refuse(line_at(parsed.offset),
                 fmt::format("the XML is broken ({})", parsed.description()));
  for (const pugi::xml_node network : Children(document.document_element(), "network")) {
    for (const pugi::xml_node element : network.children())
      ReadElement(element, line_at(element.offset_debug()), draft);
  }
  return draft.Finish();
}

std::string WriteXmlBif(const Network& network) {
  const std::vector<PortableNode> nodes = MakePortable(network, Dialect::kXmlBif);
  const auto element = [](std::string_view tag, const std::string& content) {
    return fmt::format("  <{0}>{1}</{0}>\n", tag, EscapeMarkup(content));
  };
  std::string text = R"(<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3">
<NETWORK>
<NAME>churnlab</NAME>
)";
  for (const PortableNode& node : nodes) {
    text += "<VARIABLE TYPE=\"nature\">\n" + element("NAME", node.name);
    for (const std::string& state : node.states) text += element("OUTCOME", state);
    for (const auto& [key, value] : node.notes) text += element("PROPERTY", key + " = " + value);
    text += "</VARIABLE>\n";
  }
  for (size_t i = 0; i < nodes.size(); ++i) {
    text += "<DEFINITION>\n" + element("FOR", nodes[i].name);
    for (const size_t parent : network.nodes[i].parents)
      text += element("GIVEN", nodes[parent].name);
    text += "  <TABLE>\n";
    ForEachRow(network, network.nodes[i],
               [&](auto, auto row) { text += fmt::format("    {}\n", fmt::join(row, " ")); });
    text += "  </TABLE>\n</DEFINITION>\n";
  }
  return text + "</NETWORK>\n</BIF>\n";
}

}  // namespace churnlab
