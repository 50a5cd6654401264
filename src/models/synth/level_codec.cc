#include "models/synth/level_codec.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.h"
#include "models/synth/column_values.h"

namespace churnlab {

LevelCodec::LevelCodec(const ColumnSpec& spec, std::span<const double> values, Owners owners)
    : numeric_(spec.type != ColumnType::kCategory) {
  struct Level {
    double value = kBlank;
    size_t rows = 0;
    HolderCount holders{};

    // A blank gives nothing away, even if only one row has it.
    [[nodiscard]] bool IsRare() const { return !holders.IsCommon() && !std::isnan(value); }
  };
  std::map<double, Level, BlankFirst> levels;
  for (size_t row = 0; row < values.size(); ++row) {
    Level& level = levels.try_emplace(values[row], Level{values[row]}).first->second;
    ++level.rows;
    level.holders.Add(owners[row]);
  }
  HolderCount of_rare;
  for (size_t row = 0; row < values.size() && !numeric_ && !of_rare.IsCommon(); ++row) {
    if (levels[values[row]].IsRare()) of_rare.Add(owners[row]);
  }
  std::vector<Level> kept;
  for (const auto& [value, level] : levels) {
    if (!level.IsRare() || of_rare.IsCommon()) kept.push_back(level);
  }
  if (kept.empty()) kept.push_back({kBlank, 1});
  std::ranges::stable_sort(kept, std::greater(), [](const Level& level) {
    return std::pair(!level.IsRare(), level.rows);
  });
  double rows = 0;
  size_t slots = of_rare.IsCommon() ? 1 : 0;
  for (const Level& level : kept) {
    values_.push_back(level.value);
    running_counts_.push_back(rows += static_cast<double>(level.rows));
    slots += level.IsRare() ? 0 : 1;
  }
  slots_ = static_cast<int>(std::min(slots, kMostSlots));
}

LevelCodec::LevelCodec(const ModelReader& in, const ColumnSpec& spec)
    : numeric_(spec.type != ColumnType::kCategory),
      values_(in.GetArray<double>("values")),
      running_counts_(in.GetArray<double>("running_counts")) {
  slots_ = static_cast<int>(in.GetIndex("slots", values_.size() + 1));
  in.Require(slots_ > 0 && static_cast<size_t>(slots_) <= kMostSlots &&
                 running_counts_.size() == values_.size() && AllFinite(running_counts_) &&
                 std::ranges::is_sorted(running_counts_) && FitsColumn(values_, spec),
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
  return KnownSlots(Substitute(values, stream));
}

std::vector<double> LevelCodec::Substitute(std::span<const double> values,
                                           const RandomStream& stream) const {
  const std::vector<int32_t> slots = KnownSlots(values);
  std::vector<double> kept(values.begin(), values.end());
  for (size_t row = 0; row < kept.size(); ++row) {
    if (slots[row] != kMissingCode) continue;
    const auto distance = [&](double value) {
      return std::isnan(value) ? HUGE_VAL : std::abs(value - values[row]);
    };
    kept[row] =
        numeric_ ? std::ranges::min(values_, {}, distance) : values_[Draw(0, stream.Uniform(row))];
  }
  return kept;
}

int32_t LevelCodec::NearestSlot(double value) const {
  const auto distance = [&](double kept) {
    if (SameValue(kept, value)) return 0.0;
    return numeric_ && !std::isnan(kept - value) ? std::abs(kept - value) : HUGE_VAL;
  };
  return SlotAt(std::ranges::min_element(values_, {}, distance) - values_.begin());
}

double LevelCodec::Decode(int32_t slot, double uniform) const {
  return values_[slot + 1 < slots_ ? slot : Draw(slot, uniform)];
}

double LevelCodec::ShareOfRows(size_t place) const {
  return (running_counts_[place] - (place == 0 ? 0 : running_counts_[place - 1])) /
         running_counts_.back();
}

double LevelCodec::ShareOfSlot(size_t place) const {
  if (SlotAt(place) + 1 < slots_) return 1;
  return ShareOfRows(place) /
         (1 - (slots_ == 1 ? 0 : running_counts_[slots_ - 2] / running_counts_.back()));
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
    const auto slot = std::ranges::find(values, *rows.label) - values.begin();
    if (slot >= label->slots())
      Fail("The generator saw too few rows of that class to draw more. Add more history.");
    std::ranges::fill(slots, slot);
    return slots;
  }
  const RandomStream stream{seed, Purpose::kLabels};
  for (size_t i = 0; i < rows.count; ++i)
    slots[i] = label->DrawSlot(stream.Uniform(rows.first + i));
  return slots;
}

}  // namespace churnlab
