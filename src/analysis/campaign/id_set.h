#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

namespace churnlab {

// Identifiers or phone numbers, recognised however another export writes them: in any case, with
// or without punctuation or a phone number's country code, and without the zeros that a spreadsheet
// drops.
class IdSet {
 public:
  void Add(const std::string& text);
  [[nodiscard]] bool Contains(const std::string& text) const;
  [[nodiscard]] bool empty() const { return zero_counts_.empty(); }

 private:
  // By key, a bit for each count of leading zeros that it was added with.
  std::unordered_map<std::string, uint64_t> zero_counts_;
};

}  // namespace churnlab
