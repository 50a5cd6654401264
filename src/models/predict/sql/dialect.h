#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace churnlab {

// How one engine spells what the export needs. Each format takes SQL expressions.
struct SqlDialect {
  std::string_view name;
  char name_quote;
  // After a number's digits, to make it a double.
  std::string_view double_suffix;
  std::string_view double_type;
  // The character with a code; a cell of any type as text; a date or a text, with a date in ISO
  // form.
  std::string_view character, as_text, date_as_text;
  // Whether a cell is stored as text; and whether a text is a plain decimal number.
  std::string_view is_text, is_number;
  // A text without the given characters at its ends.
  std::string_view trim;
  // Word {1} of a text, counted from 1, which is word {2} from 0. Null or empty if there is none.
  std::string_view word;
  std::string_view row_number;
  // Ends a stage, so that the engine does not copy its expressions to each place that uses them.
  std::string_view fence;
  // Wraps some trees, or a curve.
  std::string_view long_value = "{}";

  static std::vector<std::string> Names();
  static const SqlDialect& Find(const std::string& name);

  [[nodiscard]] std::string Number(double value) const;
  // No engine's escapes, variables or templates can act on these two.
  [[nodiscard]] std::string Text(std::string_view text) const;
  [[nodiscard]] std::string Name(std::string_view text) const;
  // 'a', 'b'
  [[nodiscard]] std::string Texts(std::span<const std::string> texts) const;
};

}  // namespace churnlab
