#include "data/io/typing/calendar_names.h"

#include <unicode/dtfmtsym.h>
#include <utf8proc.h>

#include <cstdlib>
#include <map>
#include <set>
#include <string>

#include "base/owned.h"
#include "base/text.h"

namespace churnlab {
namespace {

std::string NameKey(std::string_view name) {
  utf8proc_uint8_t* bare = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &bare,
      static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK | UTF8PROC_CASEFOLD));
  const Owned<utf8proc_uint8_t, std::free> owner(bare);
  std::string key = size < 0 ? "" : std::string(reinterpret_cast<char*>(bare), size);
  std::erase(key, '.');
  // The capital of Turkish ı is I.
  for (size_t at = 0; (at = key.find("ı", at)) != std::string::npos;) key.replace(at, 2, "i");
  return key;
}

struct CalendarNames {
  CalendarNames() {
    using Symbols = icu::DateFormatSymbols;
    for (const char* language : {"en", "es", "pt", "fr", "de", "it", "nl", "tr", "zh", "ja"}) {
      UErrorCode status = U_ZERO_ERROR;
      const Symbols symbols(icu::Locale(language), status);
      if (U_FAILURE(status) != 0) continue;
      int32_t count = 0;
      for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
        const icu::UnicodeString* names = symbols.getMonths(count, Symbols::FORMAT, width);
        for (int32_t i = 0; i < count; ++i) AddMonth(KeyOf(names[i]), i + 1);
      }
      const icu::UnicodeString* names = symbols.getWeekdays(count);
      // The first is blank.
      for (int32_t i = 1; i < count; ++i) weekdays.insert(KeyOf(names[i]));
    }
  }

  static std::string KeyOf(const icu::UnicodeString& name) {
    std::string text;
    return NameKey(name.toUTF8String(text));
  }

  // Programs also cut a name to three letters, which in French leaves two months alike.
  void AddMonth(const std::string& key, int month) {
    for (const std::string& form : {key, IsAsciiLetter(key[0]) ? key.substr(0, 3) : key}) {
      if (int& known = months.try_emplace(form, month).first->second; known != month) known = 0;
    }
  }

  // Windows writes German March so.
  std::map<std::string, int> months = {{"mrz", 3}};
  std::set<std::string> weekdays;
};

const CalendarNames& KnownNames() {
  static const CalendarNames kNames;
  return kNames;
}

}  // namespace

int MonthNamed(std::string_view word) {
  const auto found = KnownNames().months.find(NameKey(word));
  return found == KnownNames().months.end() ? 0 : found->second;
}

bool IsWeekdayName(std::string_view word) { return KnownNames().weekdays.contains(NameKey(word)); }

}  // namespace churnlab
