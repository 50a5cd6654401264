#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace churnlab {

// One scored row, in as few bytes as choosing the list needs.
struct Prospect {
  // kOpen may still be listed, and the last two are. If several of the first four apply to a row,
  // the latest in this order holds.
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

  // The expected gain in money or, if customers have no value, the risk from 0 to 1.
  double priority = 0;
  // A hash of the identifier, or of the row number if there is none.
  uint64_t customer = 0;
  double period = 0;
  // From 1, for those on a ranked list.
  size_t rank = 0;
  // For ReasonWriter::Kind; -1 if there is none.
  int32_t main_reason = -1;
  Standing standing = Standing::kOpen;
  // Whether the row's target says that the customer stayed. False if it is blank or absent.
  bool stayed = false;

  [[nodiscard]] bool IsListed() const { return standing >= Standing::kContact; }
};

// The same on every machine, since it decides who is held back.
uint64_t HashIdentifier(std::string_view text);

struct ListRule {
  // Only those with this priority or more.
  double least_priority;
  // The longest list. Unset means a tenth of the open prospects.
  std::optional<size_t> most;
  // The share of the list, from 0 to below 1, that is held back at random.
  double control_share;
  uint64_t seed;
};

// Gives the best open prospects a rank, and kContact or kControl. Returns whether `most` left out
// any with enough priority.
bool RankProspects(const ListRule& rule, std::vector<Prospect>& prospects);

}  // namespace churnlab
