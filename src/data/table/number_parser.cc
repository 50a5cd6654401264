#include "data/table/number_parser.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "base/text.h"

namespace churnlab {
namespace {

using Affixes = std::initializer_list<std::string_view>;

const Affixes kMinuses = {"-", "−", "–"};
const Affixes kNeutralMarks = {" ", "\u00a0", "\u202f", "\u2009", "'", "’"};

template <typename List = Affixes>
bool TakeFront(std::string_view& text, const List& affixes) {
  return std::ranges::any_of(affixes, [&](std::string_view a) {
    return text.starts_with(a.front()) && TakePrefix(text, a);
  });
}

template <typename List = Affixes>
bool TakeBack(std::string_view& text, const List& affixes) {
  for (const std::string_view affix : affixes) {
    if (!text.ends_with(affix.back()) || !text.ends_with(affix)) continue;
    text.remove_suffix(affix.size());
    return true;
  }
  return false;
}

struct Dress {
  int minuses = 0;
  int currencies = 0;
  int percents = 0;
};

// Removes what surrounds the digits, in whichever order it comes: -$5, $-5, ($5), 5 €, 5-.
Dress Undress(std::string_view& text) {
  Dress dress;
  while (!text.empty() && !(IsDigit(text.front()) && IsDigit(text.back()))) {
    if (text.size() > 1 && text.front() == '(' && text.back() == ')') {
      text = text.substr(1, text.size() - 2);
      ++dress.minuses;
    } else if (TakeFront(text, kMinuses) || TakeBack(text, {"-"})) {
      ++dress.minuses;
    } else if (TakeFront(text, kCurrencies) || TakeBack(text, kCurrencies)) {
      ++dress.currencies;
    } else if (TakeBack(text, {"%"})) {
      ++dress.percents;
    } else if (!TakePrefix(text, "+")) {
      break;
    }
    text = Trim(text);
  }
  return dress;
}

// The digits before the decimal mark. Groups have three digits, or two in India's 12,34,567.
std::optional<std::string> TakeWholePart(std::string_view& text, std::string_view thousands_mark) {
  std::string whole(TakeWhile(text, IsDigit));
  const bool may_group = !whole.empty() && whole.size() <= 3 && whole[0] != '0';
  size_t last_group = 3;
  while (!text.empty() && (TakePrefix(text, thousands_mark) || TakeFront(text, kNeutralMarks))) {
    const std::string_view group = TakeWhile(text, IsDigit);
    last_group = group.size();
    if (!may_group || (last_group != 3 && (last_group != 2 || thousands_mark != ",")))
      return std::nullopt;
    whole += group;
  }
  return last_group == 3 ? std::optional(whole) : std::nullopt;
}

std::optional<int> TakeExponent(std::string_view& text) {
  if (text.empty() || !TakeFront(text, {"e", "E"})) return 0;
  const bool negative = TakePrefix(text, "-");
  if (!negative) TakePrefix(text, "+");
  const std::string_view digits = TakeWhile(text, IsDigit);
  if (digits.empty() || digits.size() > 3) return std::nullopt;
  return std::stoi(std::string(digits)) * (negative ? -1 : 1);
}

// Most cells are a few digits around a mark. Those and a power of ten are exact as doubles, so
// their quotient is rounded once.
std::optional<ParsedNumber> ParsePlain(std::string_view text, char decimal_mark) {
  constexpr size_t kExactDigits = 15;
  const bool negative = TakePrefix(text, "-");
  if (text.empty() || text.size() > kExactDigits || !IsDigit(text.front())) return std::nullopt;
  ParsedNumber number;
  int64_t digits = 0;
  int64_t scale = 0;
  for (const char c : text) {
    if (c == decimal_mark && scale == 0) {
      scale = 1;
      continue;
    }
    if (!IsDigit(c)) return std::nullopt;
    digits = 10 * digits + (c - '0');
    scale *= 10;
    number.written_decimals += scale > 0 ? 1 : 0;
    if (c != '0') number.needed_decimals = number.written_decimals;
  }
  number.value = static_cast<double>(negative ? -digits : digits) /
                 static_cast<double>(std::max<int64_t>(scale, 1));
  return number;
}

// Such as 29.85 where the decimal mark is a comma. Each number of a file is tried in both ways.
bool EndsInBadGroup(std::string_view text, char decimal_mark) {
  TakePrefix(text, "-");
  TakeWhile(text, IsDigit);
  return TakePrefix(text, decimal_mark == '.' ? "," : ".") && text.size() != 3 && IsAllDigits(text);
}

}  // namespace

std::optional<ParsedNumber> ParseNumber(std::string_view text, char decimal_mark) {
  if (const std::optional<ParsedNumber> plain = ParsePlain(text, decimal_mark)) return plain;
  constexpr size_t kLongestNumber = 400;
  if (text.size() > kLongestNumber || EndsInBadGroup(text, decimal_mark)) return std::nullopt;
  // Chinese keyboards type full-width digits and signs, which all start with these bytes.
  if (HasPart(text, "\xEF\xBC")) {
    const std::string narrow = Fold(text);
    if (narrow != text) return ParseNumber(narrow, decimal_mark);
  }
  // No affix is longer than three letters, which spares most text the search for one.
  if (std::ranges::count_if(text, IsAsciiLetter) > 3) return std::nullopt;
  const bool dashed = HasPart(text, '-');
  const Dress dress = Undress(text);
  if (dress.minuses > 1 || dress.currencies + dress.percents > 1) return std::nullopt;
  // An accounting format shows zero as "$ -".
  if (text.empty() && dress.currencies == 1 && dashed) return ParsedNumber{};

  std::optional<std::string> digits = TakeWholePart(text, decimal_mark == '.' ? "," : ".");
  std::string_view fraction;
  if (TakePrefix(text, {&decimal_mark, 1})) fraction = TakeWhile(text, IsDigit);
  std::optional<int> exponent = TakeExponent(text);
  if (!digits || !exponent || !text.empty() || digits->size() + fraction.size() == 0)
    return std::nullopt;

  // One conversion of all the digits rounds once, so 17.5% is exactly the double 0.175.
  *digits += fraction;
  const int decimals = static_cast<int>(fraction.size()) - *exponent + 2 * dress.percents;
  const auto trailing_zeros =
      static_cast<int>(digits->size() - (digits->find_last_not_of('0') + 1));
  *digits += 'e' + std::to_string(-decimals);
  ParsedNumber number;
  if (std::from_chars(digits->data(), digits->data() + digits->size(), number.value).ec !=
      std::errc()) {
    return std::nullopt;
  }
  if (dress.minuses == 1 && number.value != 0) number.value = -number.value;
  number.written_decimals = std::max(decimals, 0);
  number.needed_decimals = number.value == 0 ? 0 : std::max(decimals - trailing_zeros, 0);
  return number;
}

std::string WithOneReading(std::string number) {
  if (HasPart(number, '.') && ParseNumber(number, ',')) number += '0';
  return number;
}

bool IsCode(std::string_view text) {
  constexpr size_t kExactDigits = 15;
  constexpr size_t kShortestPhoneNumber = 9;
  if (text.starts_with('+'))
    return text.size() > kShortestPhoneNumber && IsAllDigits(text.substr(1));
  return IsAllDigits(text) && (text.size() > kExactDigits || (text.size() > 1 && text[0] == '0'));
}

}  // namespace churnlab
