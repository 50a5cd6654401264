#pragma once

#include <string>
#include <string_view>

namespace churnlab {

// Splits BIF or Hugin text into marks, words and quoted strings, and skips C's comments.
class Lexer {
 public:
  struct Syntax {
    // Characters that are tokens by themselves.
    std::string_view marks;
    bool percent_comments;
  };

  Lexer(std::string_view text, std::string name, Syntax syntax);

  [[nodiscard]] bool AtEnd() const { return token_.empty(); }
  // Whether the next token is a word or a string.
  [[nodiscard]] bool AtText() const;
  [[nodiscard]] size_t line() const { return line_; }

  // Takes the next token if it is that mark, or that keyword in any letter case.
  bool Accept(std::string_view token);
  void Expect(std::string_view token);
  // A word, or a string without its quotes.
  std::string Text(std::string_view wanted);
  double Number();
  // Takes everything up to and including the mark, and returns the texts, joined by spaces.
  std::string SkipPast(std::string_view mark);

  [[noreturn]] void Refuse(std::string_view wanted) const;

 private:
  void SkipSpace();
  void Advance();
  void Consume(size_t length);

  std::string_view rest_;
  std::string name_;
  Syntax syntax_;
  std::string_view token_;
  size_t line_ = 1;
};

// A finite number, and nothing else.
bool ParseReal(std::string_view text, double& value);

}  // namespace churnlab
