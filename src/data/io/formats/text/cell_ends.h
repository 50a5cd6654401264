#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace churnlab {

struct CellEnds {
  // Of each line feed, and each delimiter that follows an even number of quotes.
  std::vector<uint32_t> places;
  size_t lines = 0;
  bool has_quotes = false;
  // A line feed follows an odd number of quotes, or a carriage return comes before anything else.
  bool has_odd_break = false;
};

CellEnds FindCellEnds(std::string_view text, char delimiter);

}  // namespace churnlab
