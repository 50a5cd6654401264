#pragma once

#include "models/encode/quantile_map.h"
#include "models/synth/conditions.h"
#include "models/synth/number_form.h"

namespace churnlab {

// Parts a column of numbers or dates into a few ranges, so that a network can be told one as a
// hint or as a given category. They come from the blurred distribution, and so hold no
// rare value.
class CoarseBins {
 public:
  // About `count` ranges, narrower in the tails. `values` are not all blank.
  CoarseBins(const ColumnSpec& spec, std::span<const double> values, Owners owners, size_t count);
  explicit CoarseBins(const ModelReader& in);
  void Save(ModelWriter out) const;

  // The last is for a blank.
  [[nodiscard]] int slots() const { return static_cast<int>(edges_.size()) + 2; }
  [[nodiscard]] int32_t SlotOf(double value) const;
  // From 0 to 1.
  [[nodiscard]] double Rank(double value) const { return quantiles_.Rank(value); }

  // The share of a slot's rows that meet the condition.
  [[nodiscard]] double ShareMeeting(int32_t slot, const RowCondition& condition) const;
  // The value of one of those rows, not yet rounded.
  [[nodiscard]] double DrawMeeting(int32_t slot, const RowCondition& condition,
                                   double uniform) const;

 private:
  // The ranks between which a slot's values lie, and those that also meet the condition.
  [[nodiscard]] std::pair<double, double> RanksOf(int32_t slot) const;
  [[nodiscard]] std::pair<double, double> RanksOf(int32_t slot,
                                                  const RowCondition& condition) const;

  QuantileMap quantiles_;
  // The least difference between two values.
  double step_;
  // Rising, and each between two values that the column can write.
  std::vector<double> edges_;
};

}  // namespace churnlab
