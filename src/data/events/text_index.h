#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace churnlab {

// Numbers texts from 0, in the order that they first come. Texts with one 64-bit hash are taken to
// be the same, so that a search touches memory once.
class TextIndex {
 public:
  uint32_t Add(std::string_view text) {
    const uint64_t hash = std::hash<std::string_view>()(text);
    Slot& slot = slots_[Place(hash)];
    if (slot.after != 0) return slot.after - 1;
    texts.emplace_back(text);
    slot = {hash, static_cast<uint32_t>(texts.size())};
    if (2 * texts.size() > slots_.size()) {
      for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (old.after != 0) slots_[Place(old.hash)] = old;
      }
    }
    return texts.size() - 1;
  }

  // -1 if it was never added.
  [[nodiscard]] int64_t Find(std::string_view text) const {
    return int64_t{slots_[Place(std::hash<std::string_view>()(text))].after} - 1;
  }

  std::vector<std::string> texts;

 private:
  struct Slot {
    uint64_t hash = 0;
    // The text's number plus one; 0 in an empty slot.
    uint32_t after = 0;
  };

  [[nodiscard]] size_t Place(uint64_t hash) const {
    size_t at = hash & (slots_.size() - 1);
    while (slots_[at].after != 0 && slots_[at].hash != hash) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace churnlab
