#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

// The library names an option without knowing how its user would type it. A message's format has
// [[drop]], or with a value [[classifier=blanket]], and the front end spells that.
namespace churnlab {

// `value` may be empty. `option` is the job table's name, such as "save-rate".
using Speller = std::string (*)(std::string_view option, std::string_view value);

// As on the command line, which is the default: --drop fee.
std::string SpellForShell(std::string_view option, std::string_view value);
// For the whole process. Returns the earlier one.
Speller SetSpeller(Speller speller);

std::string Spell(std::string_view option, std::string_view value = "");
// Spells each [[...]]. It is for the program's own words, never for a user's text.
std::string SpellAll(std::string_view text);

// fmt::format, with the options in `format` spelt.
template <typename... Args>
std::string Message(fmt::format_string<Args...> format, Args&&... args) {
  fmt::string_view text;
  if constexpr (requires { format.get(); }) {
    text = format.get();
  } else {
    text = format;
  }
  return fmt::vformat(SpellAll({text.data(), text.size()}), fmt::make_format_args(args...));
}

// Quoted if a shell would need it.
std::string ShellWord(std::string_view word);
// Hides the password in a URL or a connection string, should a message quote one.
std::string WithoutPasswords(const std::string& text);

}  // namespace churnlab
