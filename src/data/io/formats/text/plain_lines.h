#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace churnlab {

// Lines of delimited text, by column. The texts are views of what was split.
struct PlainLines {
  struct Cells {
    // In the order in which they first occur. One may be listed twice.
    std::vector<std::string_view> texts;
    // By row, its place in `texts`.
    std::vector<int32_t> codes;

    [[nodiscard]] std::string_view At(size_t row) const { return texts[codes[row]]; }
  };

  size_t rows = 0;
  std::vector<Cells> columns{};
};

// Gives the cells that CsvTokenizer would, many times faster, for text that ends with a line feed.
// Nothing unless each line has `width` cells, and quotes only ever enclose a whole cell on one
// line. The delimiter is no space.
std::optional<PlainLines> SplitPlainLines(std::string_view text, char delimiter, size_t width);

}  // namespace churnlab
