#include "models/bayes/formats/portable.h"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "base/text.h"
#include "base/transliteration.h"
#include "data/table/cell_format.h"
#include "models/bayes/formats/lexer.h"

namespace churnlab {
namespace {

using Texts = std::vector<std::string>;

bool IsPlain(char c) { return IsAsciiLetter(c) || IsDigit(c) || c == '_'; }

// pgmpy searches the whole file for these, even inside other words.
bool StartsWithSoughtWord(std::string_view text) {
  constexpr std::array kWords = {"variable", "probability", "property", "table", "default", "node"};
  return std::ranges::any_of(kWords, [&](const char* word) { return text.starts_with(word); });
}

// Items are joined by colons, and other bytes become ~ and two hex digits. Hugin's comments start
// with the percent sign that URLs would use.
std::string Pack(const Texts& items) {
  std::string packed;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) packed += ':';
    for (std::string_view rest = items[i]; !rest.empty(); rest.remove_prefix(1)) {
      const char c = rest.front();
      packed += (IsPlain(c) || c == '.' || c == '-' || c == '+') && !StartsWithSoughtWord(rest)
                    ? std::string(1, c)
                    : fmt::format("~{:02X}", static_cast<unsigned char>(c));
    }
  }
  return packed;
}

Texts Unpack(std::string_view packed) {
  Texts items(1);
  for (size_t i = 0; i < packed.size(); ++i) {
    unsigned char byte = packed[i];
    if (byte == ':') {
      items.emplace_back();
      continue;
    }
    if (byte == '~' && i + 2 < packed.size()) {
      std::from_chars(&packed[i + 1], &packed[i + 1] + 2, byte, 16);
      i += 2;
    }
    items.back() += static_cast<char>(byte);
  }
  return items;
}

// A word of ASCII letters, digits, underscores and `marks`, that no reader takes for a keyword.
std::string Word(const std::string& name, std::string_view marks) {
  const std::string latin = Transliterate(name);
  std::string word;
  for (std::string_view rest = latin; !rest.empty(); rest.remove_prefix(1)) {
    const char c = rest.front();
    if (IsPlain(c) || marks.find(c) != std::string_view::npos) {
      word += StartsWithSoughtWord(rest) ? static_cast<char>(std::toupper(c)) : c;
    } else if (c == '<' || c == '>') {
      word += {c == '<' ? 'l' : 'g', rest.substr(1).starts_with('=') ? 'e' : 't', '_'};
    } else if (!word.ends_with('_')) {
      word += '_';
    }
  }
  const bool keyword = IsOneOf(word, {"network", "type", "discrete", "net", "potential", "data",
                                      "class", "continuous", "decision", "utility", "function"});
  return keyword || word.empty() ? "_" + word : word;
}

std::string NodeName(const std::string& name, Dialect dialect) {
  if (dialect == Dialect::kXmlBif) {
    const std::string text(Trim(Printable(name)));
    return text.empty() ? "_" : text;
  }
  const std::string word = Word(name, "");
  return word == "_" ? "column" : IsDigit(word[0]) ? "_" + word : word;
}

std::string StateName(const std::string& state, Dialect dialect) {
  if (dialect == Dialect::kXmlBif) return NodeName(state, dialect);
  if (dialect == Dialect::kHugin) return Word(state, ".-+<>=");
  // pyAgrum takes a whole number, or a word that does not start like any other number.
  const std::string word = Word(state, ".-");
  const size_t sign = word.size() > 1 && word[0] == '-' ? 1 : 0;
  const size_t end = word.find_first_not_of("0123456789", sign);
  const bool fits = end == std::string::npos ||
                    (sign == 0 && (word[end] == '_' || (end == 0 && IsAsciiLetter(word[0]))));
  return fits ? word : "_" + word;
}

void AddNotes(const Variable& variable, bool is_target, PortableNode& node) {
  const auto note = [&](const char* key, const Texts& items) {
    node.notes.emplace_back(key, Pack(items));
  };
  if (node.name != variable.name) note("churnlab_name", {variable.name});
  if (node.states != variable.states) note("churnlab_levels", variable.states);
  Texts cuts;
  for (const double cut : variable.cuts) cuts.push_back(FormatNumber(cut));
  if (!cuts.empty()) note("churnlab_cuts", cuts);
  if (!variable.pooled.empty()) note("churnlab_pooled", variable.pooled);
  if (variable.dates) note("churnlab_dates", {"yes"});
  if (variable.blank_is_state) note("churnlab_blank", {"yes"});
  if (is_target) note("churnlab_target", {"yes"});
}

}  // namespace

std::vector<PortableNode> MakePortable(const Network& network, Dialect dialect) {
  const Texts names = RenameUniquely(
      network.Names(), [&](const std::string& name) { return NodeName(name, dialect); });
  std::vector<PortableNode> nodes;
  for (size_t i = 0; i < names.size(); ++i) {
    const Node& node = network.nodes[i];
    std::vector<size_t> sizes = network.Sizes(node.parents);
    sizes.push_back(node.states());
    CheckedCells(sizes,
                 fmt::format("Written in full, the table of {}, which has {},",
                             Quote(node.variable.name), Counted(node.parents.size(), "parent")),
                 "Export it as .dot or .svg, or learn a sparser network.");
    nodes.push_back({names[i], RenameUniquely(node.variable.states, [&](const std::string& state) {
                       return StateName(state, dialect);
                     })});
    AddNotes(node.variable, network.target == i, nodes.back());
  }
  return nodes;
}

void ForEachRow(const Network& network, const Node& node,
                const std::function<void(std::span<const State>, std::span<const double>)>& visit) {
  const std::vector<size_t> sizes = network.Sizes(node.parents);
  std::vector<State> setting(sizes.size());
  do {
    visit(setting, node.Row(setting));
  } while (NextSetting(setting, sizes));
}

void ApplyNotes(const std::vector<std::string>& notes, size_t node, Network& network) {
  Variable& declared = network.nodes[node].variable;
  Variable noted = declared;
  for (const std::string_view note : notes) {
    const size_t equals = note.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view key = Trim(note.substr(0, equals));
    const Texts items = Unpack(Trim(note.substr(equals + 1)));
    if (key == "churnlab_name") noted.name = items[0];
    if (key == "churnlab_levels") noted.states = items;
    if (key == "churnlab_pooled") noted.pooled = items;
    if (key == "churnlab_dates") noted.dates = true;
    if (key == "churnlab_blank") noted.blank_is_state = true;
    if (key == "churnlab_target") network.target = node;
    for (size_t i = 0; key == "churnlab_cuts" && i < items.size(); ++i) {
      if (double cut = 0; ParseReal(items[i], cut)) noted.cuts.push_back(cut);
    }
  }
  const auto has_that_name = [&](const Node& other) { return other.variable.name == noted.name; };
  if (std::ranges::any_of(network.nodes, has_that_name)) noted.name = declared.name;
  if (noted.IsConsistent() && noted.states.size() == declared.states.size())
    declared = std::move(noted);
}

}  // namespace churnlab
