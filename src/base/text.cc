#include "base/text.h"

#include <utf8proc.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>

#include "base/fail.h"
#include "base/owned.h"
#include "base/suggestion.h"

namespace churnlab {
namespace {

bool IsAscii(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char c : text) all_bits |= static_cast<unsigned char>(c);
  return all_bits < 0x80;
}

const utf8proc_uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

struct Character {
  // Negative for a byte that is not valid UTF-8.
  utf8proc_int32_t code;
  size_t bytes;
};

Character FirstCharacter(std::string_view text) {
  utf8proc_int32_t code = -1;
  const auto bytes = utf8proc_iterate(Bytes(text), std::ssize(text), &code);
  return bytes > 0 ? Character{code, static_cast<size_t>(bytes)} : Character{-1, 1};
}

size_t Width(Character character) {
  return character.code < 0 ? 1 : utf8proc_charwidth(character.code);
}

constexpr int kNfkc = UTF8PROC_COMPOSE | UTF8PROC_COMPAT;

std::string Normalise(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(Bytes(text), std::ssize(text), &mapped,
                                 static_cast<utf8proc_option_t>(UTF8PROC_STABLE | options));
  const Owned<utf8proc_uint8_t, std::free> owner(mapped);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<char*>(mapped), size);
}

}  // namespace

std::string_view Trim(std::string_view text) {
  static constexpr std::array<std::string_view, 9> kSpaces = {
      " ", "\t", "\r", "\n", "\u00a0", "\u202f", "\u3000", "\u200b", "\ufeff"};
  const auto is_visible_ascii = [](char c) { return c > ' ' && c <= '~'; };
  for (size_t before = 0; !text.empty() && before != text.size();) {
    if (is_visible_ascii(text.front()) && is_visible_ascii(text.back())) break;
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string Fold(std::string_view text) {
  if (!IsAscii(text)) return Normalise(text, kNfkc | UTF8PROC_CASEFOLD);
  std::string folded(text);
  for (char& c : folded) c = IsAsciiLetter(c) ? static_cast<char>(c | 0x20) : c;
  return folded;
}

std::string WithoutAccents(std::string_view text) {
  return IsAscii(text) ? std::string(text) : Normalise(text, kNfkc | UTF8PROC_STRIPMARK);
}

std::string Decomposed(std::string_view text) { return Normalise(text, UTF8PROC_DECOMPOSE); }

std::string Capitalised(std::string_view text, size_t count) {
  std::string capitals;
  for (; count > 0 && !text.empty(); --count) {
    const Character character = FirstCharacter(text);
    if (character.code < 0) break;
    std::array<utf8proc_uint8_t, 4> bytes{};
    capitals.append(
        bytes.begin(),
        bytes.begin() + utf8proc_encode_char(utf8proc_toupper(character.code), bytes.data()));
    text.remove_prefix(character.bytes);
  }
  return capitals.append(text);
}

size_t ValidUtf8Length(std::string_view text) {
  if (IsAscii(text)) return text.size();
  size_t length = 0;
  while (length < text.size()) {
    if (uint64_t word = 0; length + sizeof(word) <= text.size()) {
      std::memcpy(&word, &text[length], sizeof(word));
      const int ascii = std::countr_zero(word & 0x8080808080808080) / 8;
      length += ascii;
      if (ascii == sizeof(word)) continue;
    }
    const Character character = FirstCharacter(text.substr(length));
    if (character.code < 0) break;
    length += character.bytes;
  }
  return length;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    width += Width(character);
    text.remove_prefix(character.bytes);
  }
  return width;
}

std::string Shorten(std::string_view text, size_t width) {
  if (DisplayWidth(text) <= width) return std::string(text);
  size_t length = 0;
  for (size_t used = 0;;) {
    const Character character = FirstCharacter(text.substr(length));
    used += Width(character);
    if (used >= width) break;
    length += character.bytes;
  }
  return std::string(text.substr(0, length)) + "…";
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    const bool control =
        character.code < 0 || utf8proc_category(character.code) == UTF8PROC_CATEGORY_CC;
    printable += control ? " " : text.substr(0, character.bytes);
    text.remove_prefix(character.bytes);
  }
  return printable;
}

std::string EscapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (HasPart("&<>\"'", c)) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::vector<std::string> RenameUniquely(
    std::span<const std::string> names,
    const std::function<std::string(const std::string&)>& rename) {
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, size_t> uses;
  std::vector<std::string> renamed;
  for (const std::string& name : names) {
    const std::string base = rename(name);
    std::string& unique = renamed.emplace_back(base);
    while (base != name && !taken.insert(unique).second)
      unique = fmt::format("{}_{}", base, ++uses[base] + 1);
  }
  return renamed;
}

std::string Quote(std::string_view text) { return '"' + Shorten(Printable(text), 160) + '"'; }

std::string QuoteList(std::span<const std::string> texts, size_t most) {
  std::string list;
  for (size_t i = 0; i < std::min(most, texts.size()); ++i) {
    if (i > 0) list += i + 1 == texts.size() ? " and " : ", ";
    list += Quote(texts[i]);
  }
  if (texts.size() > most) list += fmt::format(" and {} more", Grouped(texts.size() - most));
  return list;
}

std::string Grouped(size_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", Grouped(count / 1000), count % 1000);
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(count), noun, count == 1 ? "" : "s");
}

void RequireChoice(std::string_view option, const std::string& value,
                   const std::vector<std::string>& choices) {
  if (std::ranges::find(choices, value) != choices.end()) return;
  Fail("{} is not available.{} The choices for {} are {}.", Quote(value),
       DidYouMean(value, choices), Spell(option), QuoteList(choices));
}

}  // namespace churnlab
