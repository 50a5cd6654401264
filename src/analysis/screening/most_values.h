#pragma once

#include "data/table/columns.h"

namespace churnlab {

// Whether four in five of a spread of the column's distinct values pass the test.
template <typename Test>
bool MostValuesPass(const Column& column, const DistinctValues& values, const Test& passes) {
  const size_t stride = 1 + values.size() / 200;
  size_t tried = 0;
  size_t passed = 0;
  for (size_t i = 0; i < values.size(); i += stride, ++tried) {
    passed += passes(column.Text(values.first_rows[i])) ? 1 : 0;
  }
  return tried > 0 && 5 * passed >= 4 * tried;
}

}  // namespace churnlab
