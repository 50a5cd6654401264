#include "data/io/formats/text/plain_lines.h"

#include <array>
#include <cstring>

#include "base/limits.h"
#include "base/text.h"
#include "data/io/formats/text/cell_ends.h"
#include "data/io/formula_guard.h"

namespace churnlab {
namespace {

// Numbers a column's short cells while it has few different ones. A hit takes no branch that
// depends on the cell.
class FewCells {
 public:
  static constexpr size_t kLongest = 32;

  [[nodiscard]] bool full() const { return count_ == keys_.size(); }

  // The code of that cell, which is `fresh` if it is new. kLongest bytes must be readable.
  int32_t Code(const char* cell, size_t size, int32_t fresh) {
    static constexpr std::array<uint64_t, 8> kOnesThenZeros = {~0UL, ~0UL, ~0UL, ~0UL};
    Key key{};
    Key mask{};
    std::memcpy(key.data(), cell, kLongest);
    std::memcpy(mask.data(), reinterpret_cast<const char*>(&kOnesThenZeros) + kLongest - size,
                kLongest);
    for (size_t i = 0; i < key.size(); ++i) key[i] &= mask[i];
    const uint64_t hash = (key[0] + 3 * key[1] + 5 * key[2] + 9 * key[3]) * 0x9E3779B97F4A7C15;
    size_t at = hash >> (64 - kSlotBits);
    for (; slots_[at] != 0; at = (at + 1) % slots_.size()) {
      const Key& known = keys_[slots_[at] - 1];
      if (((known[0] ^ key[0]) | (known[1] ^ key[1]) | (known[2] ^ key[2]) | (known[3] ^ key[3])) ==
          0)
        return codes_[slots_[at] - 1];
    }
    keys_[count_] = key;
    codes_[count_] = fresh;
    slots_[at] = ++count_;
    return fresh;
  }

  void Clear() {
    slots_.fill(0);
    count_ = 0;
  }

 private:
  // A cell, padded with zeros. Text holds no NUL.
  using Key = std::array<uint64_t, kLongest / 8>;
  static constexpr int kSlotBits = 10;

  // From 1, the place in `keys_`.
  std::array<uint8_t, 1 << kSlotBits> slots_{};
  std::array<Key, 128> keys_{};
  std::array<int32_t, 128> codes_{};
  uint8_t count_ = 0;
};

// False if a quote does anything but enclose the cell.
bool Unquote(std::string_view& cell) {
  if (!HasPart(cell, '"')) return true;
  if (cell.ends_with('\r')) cell.remove_suffix(1);
  if (!cell.starts_with('"') || cell.find('"', 1) != cell.size() - 1) return false;
  cell = cell.substr(1, cell.size() - 2);
  return true;
}

}  // namespace

std::optional<PlainLines> SplitPlainLines(std::string_view text, char delimiter, size_t width) {
  if (text.size() > kMaxCellBytes) return std::nullopt;
  const CellEnds ends = FindCellEnds(text, delimiter);
  const std::vector<uint32_t>& places = ends.places;
  if (ends.has_odd_break || places.size() != ends.lines * width) return std::nullopt;
  for (size_t cell = width - 1; cell < places.size(); cell += width) {
    if (text[places[cell]] != '\n') return std::nullopt;
  }
  PlainLines lines{ends.lines, std::vector<PlainLines::Cells>(width)};
  FewCells few;
  for (size_t column = 0; column < width; ++column) {
    PlainLines::Cells& cells = lines.columns[column];
    cells.codes.resize(lines.rows);
    few.Clear();
    int32_t fresh = 0;
    for (size_t row = 0, cell = column; row < lines.rows; ++row, cell += width) {
      const size_t start = cell == 0 ? 0 : places[cell - 1] + 1;
      std::string_view own(text.data() + start, places[cell] - start);
      const bool fits = own.size() <= FewCells::kLongest && !few.full() &&
                        start + FewCells::kLongest <= text.size();
      const int32_t code = fits ? few.Code(own.data(), own.size(), fresh) : fresh;
      cells.codes[row] = code;
      if (code != fresh) continue;
      if (ends.has_quotes && !Unquote(own)) return std::nullopt;
      cells.texts.push_back(WithoutFormulaGuard(Trim(own)));
      ++fresh;
    }
  }
  return lines;
}

}  // namespace churnlab
