#pragma once

#include <string>
#include <string_view>

#include "report/words.h"

// Lays text out in terminal columns, of which a Chinese character takes two.
namespace churnlab {

// Breaks at spaces, and ends with a line break. Later lines are indented as far as `lead` is wide.
std::string Wrap(std::string_view text, size_t width, std::string_view lead = "");

// `alignments` has an 'l' or an 'r' for each column. The widest left-aligned columns are cut to
// make the rows fit.
std::string Tabulate(const TextRows& rows, std::string_view alignments, size_t width);

}  // namespace churnlab
