#include "synth/level_codec.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace churnlab {
namespace {

// Puts NaN first, and equal to itself.
struct BlankFirst {
  bool operator()(double a, double b) const { return std::isnan(a) ? !std::isnan(b) : a < b; }
};

}  // namespace

LevelCodec::LevelCodec(std::span<const double> values) {
  std::map<double, size_t, BlankFirst> counts;
  for (const double value : values) ++counts[value];
  std::vector<std::pair<double, size_t>> kept(counts.begin(), counts.end());
  // A blank gives nothing away, even if only one row has it.
  std::erase_if(kept,
                [](const auto& entry) { return entry.second < 2 && !std::isnan(entry.first); });
  if (kept.empty()) kept.emplace_back(std::numeric_limits<double>::quiet_NaN(), 1);
  std::stable_sort(kept.begin(), kept.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  double rows = 0;
  for (const auto& [value, count] : kept) {
    values_.push_back(value);
    running_counts_.push_back(rows += static_cast<double>(count));
  }
  slots_ = static_cast<int>(std::min(values_.size(), kMostSlots));
}

LevelCodec::LevelCodec(const ModelReader& in)
    : values_(in.GetArray<double>("values")),
      running_counts_(in.GetArray<double>("running_counts")) {
  slots_ = static_cast<int>(in.GetIndex("slots", values_.size() + 1));
  in.Require(slots_ > 0 && running_counts_.size() == values_.size() && AllFinite(running_counts_) &&
                 std::is_sorted(running_counts_.begin(), running_counts_.end()),
             "levels");
}

void LevelCodec::Save(ModelWriter out) const {
  out.Put("slots", slots_);
  out.PutArray("values", values_);
  out.PutArray("running_counts", running_counts_);
}

std::vector<int32_t> LevelCodec::Encode(std::span<const double> values,
                                        const RandomStream& stream) const {
  std::map<double, int32_t, BlankFirst> slot_of;
  for (int32_t i = 0; i < std::ssize(values_); ++i) slot_of[values_[i]] = std::min(i, slots_ - 1);
  std::vector<int32_t> slots;
  slots.reserve(values.size());
  for (const double value : values) {
    const auto found = slot_of.find(value);
    if (found != slot_of.end()) {
      slots.push_back(found->second);
    } else {
      // Where there is a pool, a lone value is one more rare one.
      slots.push_back(std::ssize(values_) > slots_ ? slots_ - 1
                                                   : DrawSlot(stream.Uniform(slots.size())));
    }
  }
  return slots;
}

double LevelCodec::Decode(int32_t slot, double uniform) const {
  return values_[slot + 1 < slots_ ? slot : Draw(slot, uniform)];
}

int32_t LevelCodec::DrawSlot(double uniform) const {
  return std::min(static_cast<int32_t>(Draw(0, uniform)), slots_ - 1);
}

size_t LevelCodec::Draw(size_t first, double uniform) const {
  const double row =
      std::lerp(first == 0 ? 0 : running_counts_[first - 1], running_counts_.back(), uniform);
  return std::upper_bound(running_counts_.begin(), running_counts_.end() - 1, row) -
         running_counts_.begin();
}

}  // namespace churnlab
