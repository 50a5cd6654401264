#include "models/predict/sql/dialect.h"

#include <fmt/ranges.h>

#include <array>

#include "base/fail.h"
#include "base/registry.h"
#include "base/text.h"

namespace churnlab {
namespace {

#define CHURNLAB_DECIMAL \
  "'^[-+]?([0-9]{{1,40}}[.]?[0-9]{{0,40}}|[.][0-9]{{1,40}})([eE][-+]?[0-9]{{1,2}})?$'"

constexpr std::array kDialects = {
    // The comparison turns the text into a number only if it is one.
    SqlDialect{"sqlite", '"', "", "REAL", "char({})", "CAST({} AS TEXT)", "CAST({} AS TEXT)",
               "typeof({}) = 'text'", "{0} = CAST({0} AS NUMERIC)", "trim({}, {})",
               R"(json_extract('[' || replace(json_quote({0}), ' ', '","') || ']', '$[{2}]'))",
               "ROW_NUMBER() OVER ()", " LIMIT -1 OFFSET 0"},
    // A plain cast of a date would follow the session's DateStyle.
    SqlDialect{"postgresql", '"', "::float8", "float8", "chr({})", "CAST({} AS text)",
               "(to_json({}) #>> ARRAY[]::text[])",
               "CAST(pg_typeof({}) AS text) NOT IN ('numeric', 'real', 'double precision')",
               "{} ~ " CHURNLAB_DECIMAL, "btrim({}, {})", "split_part({0}, ' ', {1})",
               "ROW_NUMBER() OVER ()", " OFFSET 0"},
    SqlDialect{"duckdb", '"', "", "DOUBLE", "chr({})", "CAST({} AS VARCHAR)", "CAST({} AS VARCHAR)",
               "typeof({}) = 'VARCHAR'", "regexp_matches({}, " CHURNLAB_DECIMAL ")", "trim({}, {})",
               "split_part({0}, ' ', {1})", "ROW_NUMBER() OVER ()", ""},
    // Spark would take many minutes to compile a large forest to Java. It interprets a lambda.
    SqlDialect{"spark", '`', "", "DOUBLE", "chr({})", "CAST({} AS STRING)", "CAST({} AS STRING)",
               "typeof({}) LIKE '%r%'", "{} RLIKE " CHURNLAB_DECIMAL, "btrim({}, {})",
               "split_part({0}, ' ', {1})",
               "ROW_NUMBER() OVER (ORDER BY monotonically_increasing_id())", "",
               "aggregate(array(0), 0, (was, one) -> was, was -> {})"}};

}  // namespace

std::vector<std::string> SqlDialect::Names() { return NamesOf(kDialects); }

const SqlDialect& SqlDialect::Find(const std::string& name) {
  return Choose(kDialects, "dialect", name);
}

std::string SqlDialect::Number(double value) const {
  std::string digits = fmt::to_string(value + 0.0);
  // Without an exponent it would be a decimal.
  if (!HasPart(digits, 'e') && double_suffix.empty()) digits += "e0";
  return fmt::format(fmt::runtime(value < 0 ? "({}{})" : "{}{}"), digits, double_suffix);
}

std::string SqlDialect::Text(std::string_view text) const {
  const auto is_special = [](char c) { return (c >= 0 && c < ' ') || HasPart("'\\{$", c); };
  std::vector<std::string> parts;
  while (!text.empty() || parts.empty()) {
    const std::string_view plain = TakeWhile(text, std::not_fn(is_special));
    if (!plain.empty() || text.empty()) parts.push_back(fmt::format("'{}'", plain));
    for (const char code : TakeWhile(text, is_special))
      parts.push_back(fmt::format(fmt::runtime(character), static_cast<unsigned>(code)));
  }
  return fmt::to_string(fmt::join(parts, " || "));
}

std::string SqlDialect::Name(std::string_view text) const {
  constexpr size_t kLongestPostgresName = 63;
  const bool is_template = HasPart(text, "{{") || HasPart(text, "{%") || HasPart(text, "{#");
  if ((is_template && HasPart(text, "endraw")) || (name == "spark" && HasPart(text, "${")) ||
      Printable(text) != text)
    Fail("The name {} cannot be written safely in SQL. Rename it.", Quote(text));
  if (name == "postgresql" && text.size() > kLongestPostgresName)
    Fail("The name {} is over {} bytes, PostgreSQL's limit. Rename it.", Quote(text),
         kLongestPostgresName);
  std::string quoted(1, name_quote);
  for (const char c : text) quoted.append(c == name_quote ? 2 : 1, c);
  quoted += name_quote;
  // dbt would run it as Jinja.
  return is_template ? "/* {% raw %} */" + quoted + "/* {% endraw %} */" : quoted;
}

std::string SqlDialect::Texts(std::span<const std::string> texts) const {
  std::string list;
  for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + Text(text);
  return list;
}

}  // namespace churnlab
