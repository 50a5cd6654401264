#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "data/io/typing/raw_column.h"

namespace churnlab {

inline size_t CountFilled(std::span<const Cell> cells) {
  return std::ranges::count_if(cells, [](const Cell& c) { return !c.blank(); });
}

// A row that owns its cells, as text. `position` is its line or row in the source, from 1.
struct Record {
  Record() = default;
  Record(std::span<const Cell> cells, size_t at) : position(at) {
    for (const Cell& cell : cells) {
      texts.push_back(cell.kind == Cell::Kind::kText ? std::string(cell.text) : ValueText(cell));
      stored_numbers.push_back(cell.stored_number);
    }
  }

  // Empties the row for reuse, at this width.
  void Reset(size_t width) {
    texts.assign(width, {});
    stored_numbers.assign(width, false);
  }

  // Widens the row if need be.
  void Set(size_t column, std::string_view text, bool stored_number) {
    if (column >= texts.size()) {
      texts.resize(column + 1);
      stored_numbers.resize(column + 1);
    }
    texts[column] = text;
    stored_numbers[column] = stored_number;
  }

  [[nodiscard]] std::vector<Cell> Cells() const {
    std::vector<Cell> cells(texts.size());
    for (size_t i = 0; i < texts.size(); ++i) cells[i] = {texts[i], stored_numbers[i]};
    return cells;
  }

  std::vector<std::string> texts;
  std::vector<bool> stored_numbers;
  size_t position = 0;
};

}  // namespace churnlab
