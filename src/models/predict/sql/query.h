#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "models/predict/sql/dialect.h"

namespace churnlab {

// SQL for one value of a row.
using Sql = std::string;

template <typename... Args>
Sql Fill(std::string_view format, const Args&... args) {
  return fmt::format(fmt::runtime(format), args...);
}

// In brackets, so that no engine nests a long sum deeply. An empty sum is 0.
Sql SumOf(std::vector<Sql> terms);

// Builds a SELECT of stages, each of which computes its columns from the stage before.
class SqlQuery {
 public:
  // In an expression, the stage before its own: for a subquery over all rows.
  static constexpr std::string_view kEarlierStage = "\x03";

  explicit SqlQuery(const SqlDialect& spelling) : dialect(spelling) {}

  // A column of the customers' table.
  [[nodiscard]] Sql Source(const std::string& name) const { return "t." + dialect.Name(name); }
  // Returns what stands for the value, which is computed once for a row, and only if it is used.
  // `expression` reads either sources or earlier values. `label` is a few letters for its name.
  Sql Define(std::string_view label, const Sql& expression);
  // `outputs` has each column's expression and name. Refuses a query past the engines' limits.
  [[nodiscard]] std::string Select(const std::vector<std::pair<Sql, std::string>>& outputs,
                                   const std::string& from) const;

  const SqlDialect& dialect;

 private:
  struct Value {
    std::string name;
    Sql expression;
    size_t stage;
  };

  [[nodiscard]] size_t StageFor(const Sql& expression) const;
  [[nodiscard]] std::string Spelt(const Sql& expression, size_t stage) const;

  std::vector<Value> values_;
  std::map<Sql, size_t> places_;
};

}  // namespace churnlab
