#include "base/text_input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

using namespace std::string_view_literals;

constexpr size_t kChunkBytes = size_t{1} << 20;
constexpr size_t kLongestCharacter = 4;

// UTF-32LE's mark starts with UTF-16LE's, so it comes first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kMarks = {
    {{"\xEF\xBB\xBF"sv, ""},
     {"\xFF\xFE\0\0"sv, "UTF-32LE"},
     {"\0\0\xFE\xFF"sv, "UTF-32BE"},
     {"\xFF\xFE"sv, "UTF-16LE"},
     {"\xFE\xFF"sv, "UTF-16BE"}}};

}  // namespace

ByteSource OpenBytes(const std::string& path, std::function<void(double)> progress) {
  const std::string name = path == "-" ? "standard input" : path;
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) Fail("Cannot read {}: {}. Check the path.", name, std::strerror(errno));
  const std::shared_ptr<gzFile_s> file(gzdopen(descriptor, "rb"), gzclose);
  struct stat info {};
  const double size = fstat(descriptor, &info) == 0 ? static_cast<double>(info.st_size) : 0;
  return
      [file, name, size, progress = std::move(progress)](char* buffer, size_t capacity) -> size_t {
        if (size > 0) progress(static_cast<double>(gzoffset(file.get())) / size);
        const int count = gzread(file.get(), buffer, static_cast<unsigned>(capacity));
        const int cause = errno;
        int status = Z_OK;
        gzerror(file.get(), &status);
        if (status == Z_ERRNO)
          Fail("Cannot read {}: {}. Check the path.", name, std::strerror(cause));
        if (status != Z_OK) Fail("{} is a damaged or incomplete gzip file. Copy it again.", name);
        return count;
      };
}

TextInput::TextInput(ByteSource bytes, std::string name, std::string encoding)
    : bytes_(std::move(bytes)), name_(std::move(name)), encoding_(std::move(encoding)) {
  Fill();
  if (pending_.starts_with("PK\x03\x04")) {
    Fail("{} holds a workbook or a zip file, which must be read from a file of its own.", name_);
  }
  for (const auto& [mark, marked_encoding] : kMarks) {
    if (!pending_.starts_with(mark)) continue;
    pending_.erase(0, mark.size());
    encoding_ = marked_encoding;
    break;
  }
  if (encoding_.empty()) return;
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    Fail("--encoding {} is unknown. `iconv --list` shows the names.", Quote(encoding_));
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
  line_ += std::count(before_nul.begin(), before_nul.end(), '\n');
  // All that may be left is a character cut by the chunk's end.
  const size_t left = pending_.size();
  if (before_nul.size() < fresh.size()) FailToDecode("holds a NUL byte, so it is not");
  if (left >= kLongestCharacter || (!Fill() && left > 0)) FailToDecode("is not");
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
  size_t out_left = kLongestCharacter * in_left;
  text.resize(text.size() + out_left);
  char* out = &text[text.size() - out_left];
  iconv(converter_.get(), &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  pending_.erase(0, pending_.size() - in_left);
}

void TextInput::FailToDecode(std::string_view fault) const {
  Fail(
      "{}, line {}: this {} {} text. Name the file's encoding with --encoding (such as "
      "windows-1252, gb18030 or utf-16le), or save it as UTF-8.",
      name_, line_, fault, encoding_.empty() ? "UTF-8" : Printable(encoding_));
}

}  // namespace churnlab
