#pragma once

#include <string_view>

// The names of months and weekdays in English, Spanish, Portuguese, French, German, Italian, Dutch,
// Turkish, Chinese and Japanese, from ICU. Letter case and accents do not matter.
namespace churnlab {

// From 1; 0 if the word is no month's name, whole or shortened.
int MonthNamed(std::string_view word);

// Only whole names count, since "mar" is also a month.
bool IsWeekdayName(std::string_view word);

}  // namespace churnlab
