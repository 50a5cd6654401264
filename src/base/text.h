#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace churnlab {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsAsciiLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool HasDigit(std::string_view text) { return std::ranges::any_of(text, IsDigit); }
inline bool IsAllDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, IsDigit);
}
inline bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}
// `part` is a text or a character.
bool HasPart(std::string_view text, const auto& part) { return text.find(part) != text.npos; }

// Removes `prefix` from the text if the text starts with it, and returns whether it did.
inline bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes the leading characters that pass the test, and returns them.
template <typename Predicate>
std::string_view TakeWhile(std::string_view& text, Predicate holds) {
  const std::string_view taken(text.begin(), std::find_if_not(text.begin(), text.end(), holds));
  text.remove_prefix(taken.size());
  return taken;
}

// Without white space at either end, no-break and ideographic spaces included.
std::string_view Trim(std::string_view text);

// A form in which texts that differ only in letter case, width or composition are equal: NFKC.
std::string Fold(std::string_view text);

// "São" gives "Sao".
std::string WithoutAccents(std::string_view text);

// With accents as characters of their own, as some systems store them: NFD.
std::string Decomposed(std::string_view text);

// With the first `count` characters in upper case.
std::string Capitalised(std::string_view text, size_t count);

// The length of the longest prefix that is whole, valid UTF-8.
size_t ValidUtf8Length(std::string_view text);

// Columns that the text takes in a terminal.
size_t DisplayWidth(std::string_view text);

// The text, or its start and an ellipsis, in at most `width` terminal columns.
std::string Shorten(std::string_view text, size_t width);

// Control characters and invalid bytes become spaces, so that a cell cannot drive a terminal.
std::string Printable(std::string_view text);

// Escapes for HTML and XML, in content and in attributes.
std::string EscapeMarkup(std::string_view text);

// Each name as `rename` gives it, with _2, _3 and so on where two would be the same. A name that
// `rename` leaves unchanged never gets a suffix.
std::vector<std::string> RenameUniquely(
    std::span<const std::string> names,
    const std::function<std::string(const std::string&)>& rename);

// For messages, in turn: "fee", printable and shortened; "a", "b" and 3 more; 1,234; 2 rows.
std::string Quote(std::string_view text);
std::string QuoteList(std::span<const std::string> texts, size_t most = 30);
std::string Grouped(size_t count);
std::string Counted(size_t count, std::string_view noun);

// Refuses a `value` of `option` that is not among the choices, and lists them.
void RequireChoice(std::string_view option, const std::string& value,
                   const std::vector<std::string>& choices);

}  // namespace churnlab
