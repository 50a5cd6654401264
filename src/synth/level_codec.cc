#include "synth/level_codec.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/fail.h"
#include "synth/column_values.h"

namespace churnlab {

LevelCodec::LevelCodec(std::span<const double> values) {
  std::map<double, size_t, BlankFirst> counts;
  for (const double value : values) ++counts[value];
  std::vector<std::pair<double, size_t>> kept(counts.begin(), counts.end());
  // A blank gives nothing away, even if only one row has it.
  std::erase_if(kept,
                [](const auto& entry) { return entry.second < 2 && !std::isnan(entry.first); });
  if (kept.empty()) kept.emplace_back(kBlank, 1);
  std::stable_sort(kept.begin(), kept.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  double rows = 0;
  for (const auto& [value, count] : kept) {
    values_.push_back(value);
    running_counts_.push_back(rows += static_cast<double>(count));
  }
  slots_ = static_cast<int>(std::min(values_.size(), kMostSlots));
}

LevelCodec::LevelCodec(const ModelReader& in, const ColumnSpec& spec)
    : values_(in.GetArray<double>("values")),
      running_counts_(in.GetArray<double>("running_counts")) {
  slots_ = static_cast<int>(in.GetIndex("slots", values_.size() + 1));
  in.Require(slots_ > 0 && static_cast<size_t>(slots_) <= kMostSlots &&
                 running_counts_.size() == values_.size() && AllFinite(running_counts_) &&
                 std::is_sorted(running_counts_.begin(), running_counts_.end()) &&
                 FitsColumn(values_, spec),
             "levels");
}

void LevelCodec::Save(ModelWriter out) const {
  out.Put("slots", slots_);
  out.PutArray("values", values_);
  out.PutArray("running_counts", running_counts_);
}

std::vector<int32_t> LevelCodec::KnownSlots(std::span<const double> values) const {
  std::map<double, int32_t, BlankFirst> slot_of;
  for (int32_t i = 0; i < std::ssize(values_); ++i) slot_of[values_[i]] = std::min(i, slots_ - 1);
  std::vector<int32_t> slots;
  slots.reserve(values.size());
  for (const double value : values) {
    const auto found = slot_of.find(value);
    slots.push_back(found == slot_of.end() ? kMissingCode : found->second);
  }
  return slots;
}

std::vector<int32_t> LevelCodec::Encode(std::span<const double> values,
                                        const RandomStream& stream) const {
  std::vector<int32_t> slots = KnownSlots(values);
  for (size_t row = 0; row < slots.size(); ++row) {
    // Where there is a pool, a lone value is one more rare one.
    if (slots[row] == kMissingCode)
      slots[row] = pools() ? slots_ - 1 : DrawSlot(stream.Uniform(row));
  }
  return slots;
}

void LevelCodec::HideLoneValues(std::span<double> values, const RandomStream& stream) const {
  const std::set<double, BlankFirst> kept(values_.begin(), values_.end());
  for (size_t i = 0; i < values.size(); ++i) {
    if (!kept.contains(values[i])) values[i] = values_[Draw(0, stream.Uniform(i))];
  }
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

std::vector<int32_t> DrawLabelSlots(const LevelCodec* label, RowRange rows, uint64_t seed) {
  std::vector<int32_t> slots(rows.count);
  if (label == nullptr) return slots;
  if (rows.label) {
    const std::vector<double>& values = label->values();
    const auto slot = std::find(values.begin(), values.end(), *rows.label) - values.begin();
    if (slot >= label->slots())
      Fail("The generator saw too few rows of that class to draw more. Add more history.");
    std::fill(slots.begin(), slots.end(), slot);
    return slots;
  }
  const RandomStream stream{seed, Purpose::kLabels};
  for (size_t i = 0; i < rows.count; ++i)
    slots[i] = label->DrawSlot(stream.Uniform(rows.first + i));
  return slots;
}

}  // namespace churnlab
