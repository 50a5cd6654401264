#include "analysis/campaign/latest_rows.h"

#include <algorithm>
#include <numeric>

namespace churnlab {

void LatestRows::Track(const Prospect& prospect, bool wanted) {
  constexpr size_t kAlwaysTracked = 50'000;
  latest_period_ = std::max(latest_period_, prospect.period);
  if (!wanted && sorted_ >= kAlwaysTracked) return;
  tracked_.push_back(prospect.customer);
  if (tracked_.size() >= std::max(2 * sorted_, kAlwaysTracked)) SortTracked();
}

void LatestRows::SortTracked() {
  std::ranges::sort(tracked_);
  tracked_.erase(std::unique(tracked_.begin(), tracked_.end()), tracked_.end());
  sorted_ = tracked_.size();
}

LatestRows::Latest* LatestRows::Find(uint64_t customer) {
  if (latest_.empty()) {
    SortTracked();
    latest_.resize(tracked_.size());
    starts_.assign(tracked_.size() + 2, 0);
    for (const uint64_t one : tracked_) ++starts_[Bucket(one) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }
  for (size_t at = starts_[Bucket(customer)]; at < starts_[Bucket(customer) + 1]; ++at) {
    if (tracked_[at] == customer) return &latest_[at];
  }
  return nullptr;
}

void LatestRows::See(const Prospect& prospect, size_t row) {
  Latest* latest = Find(prospect.customer);
  if (latest == nullptr) return;
  if (prospect.standing == Prospect::Standing::kLeft)
    latest->left_in = std::max(latest->left_in, prospect.period);
  latest->excluded = latest->excluded || prospect.standing == Prospect::Standing::kExcluded;
  if (prospect.period < latest->period) return;
  latest->period = prospect.period;
  latest->row = row;
  latest->priority = prospect.priority;
}

bool LatestRows::Settle(Prospect& prospect, size_t row) {
  using enum Prospect::Standing;
  if (const Latest* latest = Find(prospect.customer)) {
    if (row != latest->row) {
      prospect.standing = kEarlierRow;
      return prospect.period == latest->period && prospect.priority == latest->priority;
    }
    const bool is_back = prospect.stayed && latest->left_in < prospect.period;
    if (latest->excluded) prospect.standing = std::max(prospect.standing, kExcluded);
    if (latest->left_in != kNever && !is_back) prospect.standing = kLeft;
  }
  if (is_panel_ && prospect.period < latest_period_ && prospect.standing != kLeft)
    prospect.standing = kAbsent;
  return false;
}

}  // namespace churnlab
