#include "models/bayes/formats/lexer.h"

#include <charconv>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool IsSpace(char c) { return static_cast<unsigned char>(c) <= ' '; }

}  // namespace

Lexer::Lexer(std::string_view text, std::string name, Syntax syntax)
    : rest_(text), name_(std::move(name)), syntax_(syntax) {
  Advance();
}

void Lexer::Consume(size_t length) {
  const std::string_view taken = rest_.substr(0, length);
  line_ += std::ranges::count(taken, '\n');
  rest_.remove_prefix(taken.size());
}

void Lexer::SkipSpace() {
  while (!rest_.empty()) {
    if (IsSpace(rest_[0])) {
      Consume(1);
    } else if (rest_.starts_with("//") || (syntax_.percent_comments && rest_[0] == '%')) {
      Consume(rest_.find_first_of("\r\n"));
    } else if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      Consume(end == kNone ? kNone : end + 2);
    } else {
      return;
    }
  }
}

void Lexer::Advance() {
  Consume(token_.size());
  SkipSpace();
  size_t length = 1;
  if (rest_.starts_with('"')) {
    while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
    if (length++ >= rest_.size())
      Fail("{}, line {}: a quote is never closed. Correct the file, or copy it again.", name_,
           line_);
  } else if (!rest_.empty() && syntax_.marks.find(rest_[0]) == kNone) {
    const auto ends_word = [&](char c) {
      return IsSpace(c) || c == '"' || syntax_.marks.find(c) != kNone ||
             (syntax_.percent_comments && c == '%');
    };
    while (length < rest_.size() && !ends_word(rest_[length])) ++length;
  }
  token_ = rest_.substr(0, length);
}

bool Lexer::AtText() const { return !AtEnd() && syntax_.marks.find(token_[0]) == kNone; }

bool Lexer::Accept(std::string_view token) {
  if (token_.size() != token.size() || (token_ != token && (!AtText() || Fold(token_) != token)))
    return false;
  Advance();
  return true;
}

void Lexer::Expect(std::string_view token) {
  if (!Accept(token)) Refuse(Quote(token));
}

std::string Lexer::Text(std::string_view wanted) {
  if (!AtText()) Refuse(wanted);
  std::string text;
  if (token_[0] != '"') text = token_;
  for (size_t i = 1; token_[0] == '"' && i + 1 < token_.size(); ++i) {
    if (token_[i] == '\\' && (token_[i + 1] == '"' || token_[i + 1] == '\\')) ++i;
    text += token_[i];
  }
  Advance();
  return text;
}

double Lexer::Number() {
  double value = 0;
  if (!ParseReal(token_, value)) Refuse("a number");
  Advance();
  return value;
}

std::string Lexer::SkipPast(std::string_view mark) {
  std::string texts;
  while (!Accept(mark)) {
    if (AtEnd()) Refuse(Quote(mark));
    if (AtText()) {
      texts += (texts.empty() ? "" : " ") + Text("");
    } else {
      Advance();
    }
  }
  return texts;
}

void Lexer::Refuse(std::string_view wanted) const {
  Fail("{}, line {}: expected {}, found {}. Correct the file, or copy it again.", name_, line_,
       wanted, AtEnd() ? "the end of the file" : Quote(token_));
}

bool ParseReal(std::string_view text, double& value) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

}  // namespace churnlab
