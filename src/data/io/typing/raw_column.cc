#include "data/io/typing/raw_column.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "data/table/cell_format.h"
#include "data/table/levels.h"

namespace churnlab {

std::string ValueText(const Cell& cell) {
  return cell.kind == Cell::Kind::kDate ? FormatIsoDate(cell.value) : FormatNumber(cell.value);
}

void RawColumn::AddOther(const Cell& cell) {
  constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
  if (cell.blank() && kind_ != Cell::Kind::kText) return values_.push_back(kNoValue);
  if (kind_ != Cell::Kind::kText) ToText();
  if (cell.kind == Cell::Kind::kText) return AddText(cell);
  if (!bytes_.empty() || !(std::abs(cell.value) < kSmallestCode))
    return AddText({ValueText(cell), cell.stored_number});
  // The first cell that is not blank.
  kind_ = cell.kind;
  values_.assign(std::exchange(codes_, {}).size(), kNoValue);
  values_.push_back(cell.value);
}

Cell RawColumn::At(size_t row) const {
  if (kind_ == Cell::Kind::kNumber) return Cell::Number(values_[row]);
  if (kind_ == Cell::Kind::kDate) return Cell::Date(values_[row]);
  const int32_t code = codes_[row];
  return code == kMissingCode ? Cell{} : Cell{Text(code), stored_numbers_[code] != 0};
}

void RawColumn::ToText() {
  if (kind_ == Cell::Kind::kText) return;
  for (size_t row = 0; row < values_.size(); ++row) {
    const Cell cell = At(row);
    AddText({cell.blank() ? "" : ValueText(cell), cell.stored_number});
  }
  kind_ = Cell::Kind::kText;
  values_ = std::vector<double>();
}

void RawColumn::AddCoded(std::span<const std::string_view> texts, std::span<const int32_t> places) {
  ToText();
  std::vector<int32_t> codes;
  codes.reserve(texts.size());
  for (const std::string_view text : texts) codes.push_back(CodeOf({text}));
  codes_.resize(codes_.size() + places.size());
  std::ranges::transform(places, codes_.end() - std::ssize(places),
                         [&](int32_t place) { return codes[place]; });
}

int32_t RawColumn::CodeOf(const Cell& cell) {
  if (cell.text.empty()) return kMissingCode;
  if (overflowed()) return Append(cell);
  // A short cell is its own key. A longer one has a hash, with the top bit set.
  const bool is_short = cell.text.size() < sizeof(uint64_t);
  uint64_t key = 2 * cell.text.size() + (cell.stored_number ? 1 : 0);
  if (is_short) {
    for (const char byte : cell.text) key = key << 8 | static_cast<uint8_t>(byte);
  } else {
    key = (std::hash<std::string_view>()(cell.text) << 1 | key % 2) | uint64_t{1} << 63;
  }
  size_t at = FirstSlot(key);
  for (; slots_[at].code != kMissingCode; at = (at + 1) & (slots_.size() - 1)) {
    if (slots_[at].key == key && (is_short || Text(slots_[at].code) == cell.text))
      return slots_[at].code;
  }
  const int32_t code = Append(cell);
  slots_[at] = {key, code};
  if (2 * stored_numbers_.size() > slots_.size()) Grow();
  return code;
}

int32_t RawColumn::Append(const Cell& cell) {
  bytes_ += cell.text;
  starts_.push_back(bytes_.size());
  stored_numbers_.push_back(cell.stored_number ? 1 : 0);
  return static_cast<int32_t>(stored_numbers_.size() - 1);
}

void RawColumn::Grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.code == kMissingCode) continue;
    size_t at = FirstSlot(slot.key);
    while (slots_[at].code != kMissingCode) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

std::vector<Entry> RawColumn::Entries(std::span<const std::string> missing) const {
  std::vector<std::string> missing_keys;
  for (const std::string& token : missing) missing_keys.push_back(LevelKey(token));
  std::vector<Entry> entries(stored_numbers_.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const bool declared = !missing.empty() && std::find(missing_keys.begin(), missing_keys.end(),
                                                        LevelKey(Text(i))) != missing_keys.end();
    entries[i] = {.text = declared ? "" : Text(i), .stored_number = stored_numbers_[i] != 0};
  }
  for (const int32_t code : codes_) {
    if (code != kMissingCode) ++entries[code].count;
  }
  return entries;
}

}  // namespace churnlab
