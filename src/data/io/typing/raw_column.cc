#include "data/io/typing/raw_column.h"

#include <algorithm>
#include <utility>

#include "data/table/levels.h"

namespace churnlab {

void RawColumn::Add(Cell cell) {
  if (cell.text.empty()) return codes_.push_back(kMissingCode);
  if (overflowed()) return codes_.push_back(Append(cell));
  const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(cell.text));
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  for (; slots_[at].code != kMissingCode; at = (at + 1) & mask) {
    const int32_t code = slots_[at].code;
    if (slots_[at].hash == hash && Text(code) == cell.text &&
        (stored_numbers_[code] != 0) == cell.stored_number) {
      return codes_.push_back(code);
    }
  }
  slots_[at] = {hash, Append(cell)};
  codes_.push_back(slots_[at].code);
  if (2 * stored_numbers_.size() > slots_.size()) Grow();
}

int32_t RawColumn::Append(Cell cell) {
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
    size_t at = slot.hash & mask;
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
