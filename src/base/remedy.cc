#include "base/remedy.h"

#include <algorithm>
#include <atomic>
#include <regex>

#include "base/text.h"

namespace churnlab {
namespace {

std::atomic<Speller> current_speller = SpellForShell;

}  // namespace

std::string SpellForShell(std::string_view option, std::string_view value) {
  return "--" + std::string(option) + (value.empty() ? "" : ' ' + ShellWord(Printable(value)));
}

Speller SetSpeller(Speller speller) { return current_speller.exchange(speller); }

std::string Spell(std::string_view option, std::string_view value) {
  return current_speller.load()(option, value);
}

std::string SpellAll(std::string_view text) {
  const size_t open = text.find("[[");
  const size_t close = text.find("]]", open);
  if (close == std::string_view::npos) return std::string(text);
  const std::string_view remedy = text.substr(open + 2, close - open - 2);
  const size_t equals = std::min(remedy.find('='), remedy.size());
  return std::string(text.substr(0, open)) +
         Spell(remedy.substr(0, equals), remedy.substr(std::min(equals + 1, remedy.size()))) +
         SpellAll(text.substr(close + 2));
}

std::string ShellWord(std::string_view word) {
  const auto is_plain = [](char c) {
    return IsDigit(c) || IsAsciiLetter(c) ||
           std::string_view("_.,/=+-").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

std::string WithoutPasswords(const std::string& text) {
  static const std::regex kInUrl(R"((:/+[^:/@\s]*:)\S{0,500}@)");
  static const std::regex kSetting(R"((password=)('[^']{0,500}'|[^&\s]{1,500}))");
  return std::regex_replace(std::regex_replace(text, kInUrl, "$1***@"), kSetting, "$1***");
}

}  // namespace churnlab
