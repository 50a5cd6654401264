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
  // Of a generator's table.
  [[nodiscard]] RowList Matches(const Table& generated) const;

 private:
  struct Condition {
    // Among the generated ones.
    size_t column;
    // As ValuesOf gives it.
    double value;
  };

  std::vector<Condition> conditions_;
  std::optional<int32_t> label_;
};

}  // namespace churnlab
