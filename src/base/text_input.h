#pragma once

#include <iconv.h>

#include <string>
#include <type_traits>

#include "base/byte_source.h"
#include "base/owned.h"

namespace churnlab {

// Decodes bytes to valid UTF-8 without a byte-order mark. The encoding is the mark's, else the one
// given, else UTF-8; it is never guessed. Invalid text is refused, and a binary file's kind named.
class TextInput {
 public:
  TextInput(ByteSource bytes, std::string name, std::string encoding);

  // Appends about a megabyte to `text`. Returns false at the end.
  bool Append(std::string& text);

 private:
  bool Fill();
  // Moves the whole characters in `pending_` to `text`.
  void Decode(std::string& text);
  // Appends what iconv gives for `in`. With null, that is what it has held back.
  void Convert(char** in, size_t& in_left, std::string& text);
  [[noreturn]] void FailToDecode(std::string_view fault) const;

  ByteSource bytes_;
  std::string name_;
  std::string encoding_;
  Owned<std::remove_pointer_t<iconv_t>, iconv_close> converter_;
  // The first bytes, from which a refusal names a binary file's kind.
  std::string start_;
  std::string pending_;
  size_t line_ = 1;
};

}  // namespace churnlab
