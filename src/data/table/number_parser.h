#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace churnlab {

// Longer spellings come before those that they start or end with.
inline constexpr auto kCurrencies = std::to_array<std::string_view>(
    {"US$", "R$",  "A$",  "C$",  "HK$", "$",   "€",   "£",   "¥",   "￥",  "₹",   "₩",
     "₽", "₺",   "元",  "zł",  "Kč",  "USD", "EUR", "GBP", "CHF", "CNY", "RMB", "JPY",
     "INR", "CAD", "AUD", "BRL", "SEK", "NOK", "DKK", "PLN", "kr.", "kr"});

struct ParsedNumber {
  double value = 0;
  // The decimals that were written, and those that the value needs: 45.070 has 3 and needs 2.
  int written_decimals = 0;
  int needed_decimals = 0;
};

// Reads a finite number with this decimal mark, '.' or ','. It may have thousands marks in their
// proper places, a currency, brackets or a trailing minus for a negative, an exponent, or a percent
// sign, which makes it a fraction.
std::optional<ParsedNumber> ParseNumber(std::string_view text, char decimal_mark);

// For a number with a decimal point: 1.2340 for 1.234, where that point could mark thousands.
std::string WithOneReading(std::string number);

// Digits that would change if read as a number: 007, +4420794600, or more than a double holds.
bool IsCode(std::string_view text);

}  // namespace churnlab
