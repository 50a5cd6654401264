#pragma once

#include <string>

#include "synth/generator.h"

namespace churnlab {

// Fresh values for an identifier or a personal column: a prefix, the row's number and a suffix.
// They are unique, and none is a real value, in any letter case, since no real value has their
// form. Of the real values it keeps at most their length.
class StandIn {
 public:
  // `column` is text.
  explicit StandIn(const Column& column);
  explicit StandIn(const ModelReader& in);
  void Save(ModelWriter out) const;

  [[nodiscard]] Column Make(const ColumnSpec& spec, RowRange rows) const;

 private:
  std::string prefix_;
  // The row's number is padded with zeros to this many digits.
  int digits_ = 6;
  std::string suffix_;
};

}  // namespace churnlab
