#pragma once

#include <span>
#include <vector>

#include "models/synth/generator.h"

namespace churnlab {

// Maps a column of few values to slots, the levels that a network sees, and back. Values are
// doubles, whether numbers or level codes, and NaN is a value like any other. The commonest have a
// slot each; the rest share the last, and are drawn from it by frequency.
//
// A rare number is hidden: it is never given back. So are a category's rare levels, unless enough
// customers have one. They then share the last slot, and must be renamed before they are published.
class LevelCodec {
 public:
  // It cannot change: released models use this many, and SlotExclusions has a bit for each.
  static constexpr size_t kMostSlots = 64;

  LevelCodec(const ColumnSpec& spec, std::span<const double> values, Owners owners);
  LevelCodec(const ModelReader& in, const ColumnSpec& spec);
  void Save(ModelWriter out) const;

  [[nodiscard]] int slots() const { return slots_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  // Of the value at that place in values(): its slot, and its share of that slot's rows.
  [[nodiscard]] int32_t SlotAt(size_t place) const {
    return std::min(static_cast<int32_t>(place), slots_ - 1);
  }
  [[nodiscard]] double ShareOfSlot(size_t place) const;
  // The same value's share of all rows.
  [[nodiscard]] double ShareOfRows(size_t place) const;
  // Whether several values share the last slot.
  [[nodiscard]] bool pools() const { return std::ssize(values_) > slots_; }
  // By value, its slot. A hidden value has kMissingCode, or from Encode the slot of its substitute.
  [[nodiscard]] std::vector<int32_t> KnownSlots(std::span<const double> values) const;
  [[nodiscard]] std::vector<int32_t> Encode(std::span<const double> values,
                                            const RandomStream& stream) const;
  // Replaces each hidden number by the nearest kept one, and each hidden level by one drawn by
  // frequency.
  [[nodiscard]] std::vector<double> Substitute(std::span<const double> values,
                                               const RandomStream& stream) const;
  // For a hidden value, that of the nearest number, or else the commonest.
  [[nodiscard]] int32_t NearestSlot(double value) const;
  [[nodiscard]] double Decode(int32_t slot, double uniform) const;
  [[nodiscard]] int32_t DrawSlot(double uniform) const;

 private:
  // The index of a value drawn by frequency from `first` onwards.
  [[nodiscard]] size_t Draw(size_t first, double uniform) const;

  bool numeric_;
  int slots_ = 1;
  // Commonest first, and rare levels last.
  std::vector<double> values_;
  // Rows that have this value or an earlier one.
  std::vector<double> running_counts_;
};

// By row, its label's slot: the one asked for, or one drawn by frequency. All 0 without a `label`.
std::vector<int32_t> DrawLabelSlots(const LevelCodec* label, RowRange rows, uint64_t seed);

}  // namespace churnlab
