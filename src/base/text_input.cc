#include "base/text_input.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"
#include "base/file_kind.h"
#include "base/text.h"

namespace churnlab {
namespace {

using namespace std::string_view_literals;

constexpr size_t kChunkBytes = size_t{1} << 20;
constexpr size_t kTellingBytes = size_t{1} << 16;
constexpr size_t kLongestCharacter = 4;

// UTF-32LE's mark starts with UTF-16LE's, so it comes first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kMarks = {
    {{"\xEF\xBB\xBF"sv, ""},
     {"\xFF\xFE\0\0"sv, "UTF-32LE"},
     {"\0\0\xFE\xFF"sv, "UTF-32BE"},
     {"\xFF\xFE"sv, "UTF-16LE"},
     {"\xFE\xFF"sv, "UTF-16BE"}}};

// Counting in single bytes lets the compiler fill its vectors.
size_t CountLineFeeds(std::string_view text) {
  constexpr size_t kRun = 240;
  size_t count = 0;
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    uint8_t some = 0;
    for (size_t i = 0; i < kRun; ++i) some += text[i] == '\n' ? 1 : 0;
    count += some;
  }
  return count + std::ranges::count(text, '\n');
}

}  // namespace

TextInput::TextInput(ByteSource bytes, std::string name, std::string encoding)
    : bytes_(std::move(bytes)), name_(std::move(name)), encoding_(std::move(encoding)) {
  Fill();
  start_ = pending_.substr(0, kTellingBytes);
  for (const auto& [mark, marked_encoding] : kMarks) {
    if (!pending_.starts_with(mark)) continue;
    pending_.erase(0, mark.size());
    encoding_ = marked_encoding;
    start_.clear();
    break;
  }
  if (encoding_.empty()) return;
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    Fail("[[encoding]] {} is unknown. `iconv --list` shows the names.", Quote(encoding_));
  }
  converter_.reset(converter);
}

bool TextInput::Fill() {
  const size_t before = pending_.size();
  pending_.resize(before + kChunkBytes);
  pending_.resize(before + bytes_(&pending_[before], kChunkBytes));
  return pending_.size() > before;
}

bool TextInput::Append(std::string& text) {
  if (pending_.empty()) return false;
  const size_t before = text.size();
  Decode(text);
  const std::string_view fresh = std::string_view(text).substr(before);
  const std::string_view before_nul = fresh.substr(0, fresh.find('\0'));
  line_ += CountLineFeeds(before_nul);
  // All that may be left is a character cut by the chunk's end.
  const size_t left = pending_.size();
  if (before_nul.size() < fresh.size()) FailToDecode("holds a NUL byte, so it is not");
  if (left >= kLongestCharacter || (!Fill() && left > 0)) FailToDecode("is not");
  // Some encodings hold a letter back, in case an accent follows it.
  if (size_t none = 0; converter_ && pending_.empty()) Convert(nullptr, none, text);
  return true;
}

void TextInput::Decode(std::string& text) {
  if (!converter_) {
    const size_t valid = ValidUtf8Length(pending_);
    text.append(pending_, 0, valid);
    pending_.erase(0, valid);
    return;
  }
  char* in = pending_.data();
  size_t in_left = pending_.size();
  Convert(&in, in_left, text);
  pending_.erase(0, pending_.size() - in_left);
}

void TextInput::Convert(char** in, size_t& in_left, std::string& text) {
  size_t out_left = kLongestCharacter * (in_left + kLongestCharacter);
  text.resize(text.size() + out_left);
  char* out = &text[text.size() - out_left];
  iconv(converter_.get(), in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
}

void TextInput::FailToDecode(std::string_view fault) const {
  if (IsBinary(start_)) FailWithKind(name_, start_);
  Fail(
      "{}, line {}: this {} {} text. Name the file's encoding with [[encoding]] (such as "
      "windows-1252, gb18030 or utf-16le), or save it as UTF-8.",
      name_, line_, fault, encoding_.empty() ? "UTF-8" : Printable(encoding_));
}

}  // namespace churnlab
