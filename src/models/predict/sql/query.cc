#include "models/predict/sql/query.h"

#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

// A value is written as its place after this mark. No name or text holds a control character.
constexpr char kValueMark = '\x01';

std::vector<size_t> ValuesIn(std::string_view sql) {
  std::vector<size_t> places;
  for (size_t at = 0; (at = sql.find(kValueMark)) != std::string_view::npos;) {
    sql.remove_prefix(at + 1);
    places.push_back(std::stoul(std::string(TakeWhile(sql, IsDigit))));
  }
  return places;
}

}  // namespace

Sql SumOf(std::vector<Sql> terms) {
  constexpr size_t kMostTerms = 16;
  if (terms.empty()) return "0";
  while (terms.size() > 1) {
    std::vector<Sql> sums;
    for (std::span<const Sql> rest = terms; !rest.empty();) {
      const std::span<const Sql> some = rest.first(std::min(kMostTerms, rest.size()));
      sums.push_back(fmt::format("({})", fmt::join(some, " + ")));
      rest = rest.subspan(some.size());
    }
    terms = std::move(sums);
  }
  return terms.front();
}

size_t SqlQuery::StageFor(const Sql& expression) const {
  size_t stage = 1;
  for (const size_t place : ValuesIn(expression)) stage = std::max(stage, values_[place].stage + 1);
  return stage;
}

Sql SqlQuery::Define(std::string_view label, const Sql& expression) {
  const auto [known, fresh] = places_.try_emplace(expression, values_.size());
  if (fresh)
    values_.push_back(
        {fmt::format("{}_{}", label, values_.size()), expression, StageFor(expression)});
  return fmt::format("{}{}", kValueMark, known->second);
}

std::string SqlQuery::Spelt(const Sql& expression, size_t stage) const {
  std::string text;
  for (std::string_view rest = expression; !rest.empty();) {
    text += TakeWhile(rest, [](char c) { return c != kValueMark && c != kEarlierStage[0]; });
    if (TakePrefix(rest, kEarlierStage)) {
      text += fmt::format("churnlab_{}", stage - 1);
    } else if (TakePrefix(rest, {&kValueMark, 1})) {
      text += values_[std::stoul(std::string(TakeWhile(rest, IsDigit)))].name;
    }
  }
  return text;
}

std::string SqlQuery::Select(const std::vector<std::pair<Sql, std::string>>& outputs,
                             const std::string& from) const {
  // PostgreSQL allows 1,664 columns, and Spark resolves a hundred stages.
  constexpr size_t kMostColumns = 1600;
  constexpr size_t kMostStages = 80;
  constexpr size_t kMostBytes = size_t{16} << 20;
  size_t last = 1;
  for (const auto& [expression, name] : outputs) last = std::max(last, StageFor(expression));
  // By value, the last stage that reads it.
  std::vector<size_t> needed(values_.size());
  const auto read_in = [&](const Sql& expression, size_t stage) {
    for (const size_t place : ValuesIn(expression)) needed[place] = std::max(needed[place], stage);
  };
  for (const auto& [expression, name] : outputs) read_in(expression, last);
  for (size_t i = values_.size(); i-- > 0;) {
    if (needed[i] > 0) read_in(values_[i].expression, values_[i].stage);
  }
  std::string text;
  std::string source = from + " AS t";
  for (size_t stage = 1; stage < last; ++stage) {
    std::vector<std::string> columns;
    for (size_t i = 0; i < values_.size(); ++i) {
      const Value& value = values_[i];
      if (value.stage > stage || needed[i] <= stage) continue;
      columns.push_back(value.stage < stage ? value.name
                                            : Spelt(value.expression, stage) + " AS " + value.name);
    }
    text += fmt::format("{} churnlab_{} AS (\n  SELECT\n    {}\n  FROM {}{}\n)",
                        stage == 1 ? "WITH" : ",", stage, fmt::join(columns, ",\n    "), source,
                        dialect.fence);
    source = fmt::format("churnlab_{}", stage);
    if (columns.size() <= kMostColumns && stage <= kMostStages && text.size() <= kMostBytes)
      continue;
    Fail(
        "This model is too large for SQL, where a query may have {} columns at a time, {} stages "
        "and "
        "{} MB. Train it on fewer columns, or use `score` with [[into]].",
        Grouped(kMostColumns), kMostStages, kMostBytes >> 20);
  }
  std::vector<std::string> columns;
  for (const auto& [expression, name] : outputs)
    columns.push_back(Spelt(expression, last) + " AS " + dialect.Name(name));
  return fmt::format("{}\nSELECT\n  {}\nFROM {}\n", text, fmt::join(columns, ",\n  "), source);
}

}  // namespace churnlab
