#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace churnlab {

// One scored row, in as few bytes as choosing the list needs.
struct Prospect {
  // Of the first four, a later one overrules an earlier.
  enum class Standing : uint8_t {
    kOpen,
    kNoValue,
    kExcluded,
    kLeft,
    kAbsent,
    kEarlierRow,
    kContact,
    kControl
  };

  // The expected gain, or without a value the risk.
  double priority = 0;
  uint64_t customer = 0;
  double period = 0;
  // From 1, for those on a ranked list.
  size_t rank = 0;
  // As ReasonWriter numbers them.
  int32_t main_reason = -1;
  Standing standing = Standing::kOpen;
  // The row says that the customer stayed, where it might have said nothing.
  bool stayed = false;

  [[nodiscard]] bool IsListed() const { return standing >= Standing::kContact; }
};

// The same on every machine, since it decides who is held back.
uint64_t HashIdentifier(std::string_view text);

struct ListRule {
  // Only those with this priority or more.
  double least_priority;
  // Unset means a tenth of the open ones.
  std::optional<size_t> most;
  double control_share;
  uint64_t seed;
};

// Ranks the best open prospects. Returns whether `most` left any out.
bool RankProspects(const ListRule& rule, std::vector<Prospect>& prospects);

}  // namespace churnlab
