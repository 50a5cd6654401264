#pragma once

#include <string>
#include <vector>

#include "models/synth/generator.h"

namespace churnlab {

// Fresh values for an identifier or a personal column. None is a real value, in any letter case,
// since no real value has their form. Of the real values it keeps only their usual shape.
class StandIn {
 public:
  // Knows nothing of the real values.
  StandIn() : prefix_("SYN-") {}
  // `column` is text, and `owners` is by its rows.
  StandIn(const Column& column, Owners owners);
  explicit StandIn(const ModelReader& in);
  void Save(ModelWriter out) const;

  // Columns that share a seed are blank in the same rows, as far as their rates allow.
  [[nodiscard]] Column Make(const ColumnSpec& spec, RowRange rows, uint64_t seed) const;

 private:
  // Of FictionalPatterns. The rows use up each in turn, and then start again.
  std::vector<std::string> patterns_;
  // Without patterns, a value is the prefix, the row's number padded with zeros to so many digits,
  // and the suffix. Those never repeat.
  std::string prefix_;
  int digits_ = 6;
  std::string suffix_;
  double blank_share_ = 0;
};

// Prepares a category for a generator: keeps only the levels that `rows` have, and renames the rare
// ones SYN-1 and so on. `owners` is by row of the column. Returns how many were renamed.
size_t RenameRareLevels(Column& category, const RowList& rows, const Groups& owners, uint64_t seed);

}  // namespace churnlab
