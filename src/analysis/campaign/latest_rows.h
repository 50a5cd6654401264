#pragma once

#include <limits>
#include <vector>

#include "analysis/campaign/call_list.h"

namespace churnlab {

// Leaves each customer one row: the latest period's, or else the last. A customer is excluded if
// any row says so, and has left if any row says so, unless they are back in a later period.
//
// The rows pass three times, in order: through Track, See and Settle. Memory goes by the customers
// tracked, and not by the rows.
class LatestRows {
 public:
  // In a panel, customers who lack a row in the latest period are absent.
  explicit LatestRows(bool is_panel) : is_panel_(is_panel) {}

  // Past about 50,000 customers, only those who are `wanted` (who could be listed) are tracked.
  void Track(const Prospect& prospect, bool wanted);
  void See(const Prospect& prospect, size_t row);
  // Sets the standing from all of the customer's rows. Returns whether this is an earlier row that
  // the latest one repeats.
  bool Settle(Prospect& prospect, size_t row);

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  struct Latest {
    double period = kNever;
    size_t row = 0;
    double priority = 0;
    double left_in = kNever;
    bool excluded = false;
  };

  void SortTracked();
  // Customers are hashes, so their leading bits give nearly their place in `tracked_`.
  [[nodiscard]] size_t Bucket(uint64_t customer) const {
    return (customer >> 32) * tracked_.size() >> 32;
  }
  // Null if they are not tracked.
  Latest* Find(uint64_t customer);

  bool is_panel_;
  double latest_period_ = kNever;
  std::vector<uint64_t> tracked_;
  size_t sorted_ = 0;
  // By place in `tracked_`.
  std::vector<Latest> latest_;
  // By bucket, its first place.
  std::vector<uint32_t> starts_;
};

}  // namespace churnlab
