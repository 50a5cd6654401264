#include "base/transliteration.h"

#include <unicode/translit.h>

#include <algorithm>
#include <memory>
#include <mutex>

namespace churnlab {

std::string Transliterate(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<icu::Transliterator> kToAscii(
      icu::Transliterator::createInstance("Any-Latin; Latin-ASCII", UTRANS_FORWARD, status));
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  auto wide = icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
  if (kToAscii) kToAscii->transliterate(wide);
  std::string plain;
  return wide.toUTF8String(plain);
}

}  // namespace churnlab
