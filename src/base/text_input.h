#pragma once

#include <iconv.h>

#include <functional>
#include <string>
#include <type_traits>

#include "base/owned.h"

namespace churnlab {

// Fills a buffer and returns the count of bytes, 0 at the end.
using ByteSource = std::function<size_t(char* buffer, size_t capacity)>;

// A file, or standard input for "-". Gzip is unpacked. `progress` hears the share that has been
// read.
ByteSource OpenBytes(const std::string& path, std::function<void(double)> progress);

// Bytes as valid UTF-8 without a byte-order mark. The encoding is the mark's, else the one given,
// else UTF-8; it is never guessed.
class TextInput {
 public:
  TextInput(ByteSource bytes, std::string name, std::string encoding);

  // Appends about a megabyte to `text`. Returns false at the end.
  bool Append(std::string& text);

 private:
  bool Fill();
  // Moves the whole characters in `pending_` to `text`.
  void Decode(std::string& text);
  [[noreturn]] void FailToDecode(std::string_view fault) const;

  ByteSource bytes_;
  std::string name_;
  std::string encoding_;
  Owned<std::remove_pointer_t<iconv_t>, iconv_close> converter_;
  std::string pending_;
  size_t line_ = 1;
};

}  // namespace churnlab
