#include "data/io/formats/text/text_stream.h"

#include <utility>

#include "base/fail.h"
#include "base/limits.h"

namespace churnlab {

TextStream::TextStream(ByteSource bytes, const ReadJob& job)
    : name_(LocationName(job.location)),
      context_(job.context),
      input_(std::move(bytes), name_, job.options.encoding) {
  input_.Append(text_);
}

bool TextStream::Append(std::string& text) {
  context_.ThrowIfCancelled();
  if (text_.empty()) return input_.Append(text);
  text += text_;
  text_.clear();
  return true;
}

void TextStream::ReadAhead(size_t bytes) {
  while (text_.size() < bytes && input_.Append(text_)) {
  }
}

std::optional<std::string_view> TextStream::NextLine() {
  ++line_;
  size_t end = text_.find_first_of("\r\n", position_);
  // One more character shows whether a line feed follows a carriage return.
  for (bool more = true; more && (end == std::string::npos || end + 1 == text_.size());) {
    context_.ThrowIfCancelled();
    text_.erase(0, std::exchange(position_, 0));
    RequireLineLength(text_.size(), {.name = name_, .unit = "line"}, line_);
    more = input_.Append(text_);
    end = text_.find_first_of("\r\n");
  }
  if (position_ >= text_.size()) return std::nullopt;
  end = std::min(end, text_.size());
  const std::string_view line = std::string_view(text_).substr(position_, end - position_);
  position_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  return line;
}

void RequireLineLength(size_t bytes, const Origin& origin, size_t line) {
  if (bytes <= kMaxLineBytes) return;
  Fail("{} is over {} MB long, which is the limit. Check the file's line endings.", origin.At(line),
       kMaxLineBytes >> 20);
}

}  // namespace churnlab
