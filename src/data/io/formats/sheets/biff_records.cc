#include "data/io/formats/sheets/biff_records.h"

#include <unicode/unistr.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {

uint16_t BiffRecords::Next() {
  const auto type = NumberAt<uint16_t>(rest_, 0, name_);
  const size_t length = NumberAt<uint16_t>(rest_, 2, name_);
  if (4 + length > rest_.size()) FailDamagedWorkbook(name_);
  body_ = rest_.substr(4, length);
  rest_.remove_prefix(4 + length);
  return type;
}

bool BiffRecords::Continues() const {
  constexpr uint16_t kContinue = 0x3C;
  return NumberAt<uint16_t>(rest_, 0, name_) == kContinue;
}

void BiffRecords::Continue() {
  if (!Continues()) FailDamagedWorkbook(name_);
  Next();
}

void BiffRecords::Skip(size_t bytes) {
  for (; bytes > 0; --bytes) Take<uint8_t>();
}

std::string BiffRecords::TakeText(size_t length) {
  icu::UnicodeString wide;
  if (!encoding_.empty()) {
    std::string bytes;
    while (bytes.size() < length) bytes += Take<char>();
    wide = icu::UnicodeString(bytes.data(), static_cast<int32_t>(length), encoding_.c_str());
    if (wide.isBogus() != 0)
      Fail("{} has text in the encoding {}, which is unknown. Pass [[encoding]].", name_,
           Quote(encoding_));
  } else if (length > 0 || left() > 0) {
    // Section 2.5.293. Each continuation says again whether its characters have two bytes.
    auto flags = Take<uint8_t>();
    const size_t runs = (flags & 8) != 0 ? Take<uint16_t>() : 0;
    const size_t phonetic_bytes = (flags & 4) != 0 ? Take<uint32_t>() : 0;
    for (size_t i = 0; i < length; ++i) {
      if (body_.empty()) flags = Take<uint8_t>();
      wide.append((flags & 1) != 0 ? Take<char16_t>() : static_cast<char16_t>(Take<uint8_t>()));
    }
    Skip(4 * runs + phonetic_bytes);
  }
  std::string text;
  wide.toUTF8String(text);
  std::erase(text, '\0');
  return text;
}

}  // namespace churnlab
