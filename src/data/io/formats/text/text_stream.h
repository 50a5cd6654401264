#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text_input.h"
#include "data/io/rows.h"

namespace churnlab {

// A table's text, whose start can be looked at before it is read in chunks or in lines.
class TextStream {
 public:
  TextStream(ByteSource bytes, const ReadJob& job);

  [[nodiscard]] const std::string& name() const { return name_; }
  // The first megabyte or so. Valid only before Append() or NextLine() is called.
  [[nodiscard]] std::string_view start() const { return text_; }

  // Appends the next chunk to `text`. Returns false at the end. Do not mix with NextLine().
  bool Append(std::string& text);
  // Decodes so much now, for Append() to give later.
  void ReadAhead(size_t bytes);
  // Without its ending, and valid until the next call. Nothing at the end.
  std::optional<std::string_view> NextLine();
  // Of the last line given, from 1.
  [[nodiscard]] size_t line() const { return line_; }

 private:
  std::string name_;
  const Context& context_;
  TextInput input_;
  std::string text_;
  size_t position_ = 0;
  size_t line_ = 0;
};

// Refuses a line longer than kMaxLineBytes.
void RequireLineLength(size_t bytes, const Origin& origin, size_t line);

}  // namespace churnlab
