#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <string>
#include <vector>

#include "data/io/rows.h"

namespace churnlab {

// A cell text, and the number of rows that have it.
struct Entry {
  // Empty if it is declared to mean "missing".
  std::string_view text;
  uint32_t count = 0;
  bool stored_number = false;
};

// A column before it has a type. While all its cells are stored numbers, or all stored dates, it
// keeps their values. Otherwise it keeps text, and equal cells share an entry, so each is parsed
// once.
class RawColumn {
 public:
  void Add(const Cell& cell) {
    if (kind_ == Cell::Kind::kText && cell.kind == kind_) return AddText(cell);
    if (cell.kind != kind_ || !(std::abs(cell.value) < kSmallestCode)) return AddOther(cell);
    values_.push_back(cell.value);
  }
  // Adds the text at each of the `places`. Texts are listed as they first occur, and all do.
  void AddCoded(std::span<const std::string_view> texts, std::span<const int32_t> places);
  // Adds the cell that `row` has, without looking it up again.
  void Repeat(size_t row) {
    kind_ == Cell::Kind::kText ? codes_.push_back(codes_[row]) : values_.push_back(values_[row]);
  }
  [[nodiscard]] size_t size() const { return values_.size() + codes_.size(); }
  [[nodiscard]] Cell At(size_t row) const;

  [[nodiscard]] Cell::Kind kind() const { return kind_; }
  // By row, NaN for a blank. Empty for kText.
  [[nodiscard]] std::vector<double>& values() { return values_; }
  // Writes the values as text. The members below are for kText.
  void ToText();

  // By row, the entry's index, or kMissingCode for a blank.
  [[nodiscard]] const std::vector<int32_t>& codes() const { return codes_; }
  [[nodiscard]] std::vector<Entry> Entries(std::span<const std::string> missing) const;
  // Past kMostIndexed entries, new texts are no longer looked up, so entries may repeat.
  [[nodiscard]] bool overflowed() const { return stored_numbers_.size() > kMostIndexed; }

  // Spreads one value for each entry over the rows.
  template <typename T>
  [[nodiscard]] std::vector<T> Expand(const std::vector<T>& by_entry, const T& blank) const {
    std::vector<T> by_row(codes_.size());
    std::ranges::transform(codes_, by_row.begin(), [&](int32_t code) {
      return code == kMissingCode ? blank : by_entry[code];
    });
    return by_row;
  }

 private:
  // An index of every identifier in a large table would miss the cache on each row.
  static constexpr size_t kMostIndexed = size_t{1} << 17;

  struct Slot {
    uint64_t key = 0;
    int32_t code = kMissingCode;
  };

  [[nodiscard]] std::string_view Text(size_t entry) const {
    return {bytes_.data() + starts_[entry], starts_[entry + 1] - starts_[entry]};
  }
  // Fibonacci hashing.
  [[nodiscard]] size_t FirstSlot(uint64_t key) const {
    return (key * 0x9E3779B97F4A7C15) >> (64 - std::countr_zero(slots_.size()));
  }
  void AddOther(const Cell& cell);
  void AddText(const Cell& cell) { codes_.push_back(CodeOf(cell)); }
  int32_t CodeOf(const Cell& cell);
  int32_t Append(const Cell& cell);
  void Grow();

  Cell::Kind kind_ = Cell::Kind::kText;
  std::vector<double> values_;
  std::string bytes_;
  std::vector<size_t> starts_ = {0};
  std::vector<uint8_t> stored_numbers_;
  // Open addressing, at most half full.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::vector<int32_t> codes_;
};

// A stored number or date, as text.
std::string ValueText(const Cell& cell);

}  // namespace churnlab
