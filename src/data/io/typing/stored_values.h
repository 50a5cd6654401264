#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/io/typing/raw_column.h"

// What is learnt from a column of stored numbers or dates, without writing each as text.
namespace churnlab {

// A few cells that stand for all: the first number but zero; or a date for each precision there is.
struct Specimen {
  std::string text;
  uint32_t rows = 0;
};
std::vector<Specimen> FindSpecimens(std::span<const double> values, Cell::Kind kind);

// Sets `decimals` and `padded_decimals` as the numbers' shortest texts would.
void CountDecimals(std::span<const double> values, ColumnSpec& spec);

}  // namespace churnlab
