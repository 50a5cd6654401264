#pragma once

#include "models/synth/generator.h"

namespace churnlab {

// The conditions of --where.
class RowFilter {
 public:
  // Refuses a column that is not generated, and a value that its column cannot hold.
  RowFilter(const std::vector<Given>& where, const Schema& schema);

  // The target's code, if one is asked for. A generator can be told it.
  [[nodiscard]] std::optional<int32_t> label() const { return label_; }
  // The rows of a generator's table that meet every condition.
  [[nodiscard]] RowList Matches(const Table& generated) const;

 private:
  struct Condition {
    // Its index among the generated columns.
    size_t column;
    // As ValuesOf gives it.
    double value;
  };

  std::vector<Condition> conditions_;
  std::optional<int32_t> label_;
};

}  // namespace churnlab
