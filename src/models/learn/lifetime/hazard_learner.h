#pragma once

#include "models/learn/lifetime/cox_learner.h"

namespace churnlab {

// Some stays, and by stay the row that describes it.
struct StaySample {
  [[nodiscard]] StaySample Subset(const RowList& places) const {
    return {Take(stays, places), Take(rows, places)};
  }
  // Those of at most about `most` customers, drawn at random.
  [[nodiscard]] StaySample AtMost(size_t most, const Dataset& dataset, uint64_t seed) const;
  // Five splits of the places, which keep a customer's stays together.
  [[nodiscard]] std::vector<Split> Folds(const Dataset& dataset, const RandomStream& stream) const;

  std::vector<Stay> stays;
  RowList rows;
};

// Adds boosted hazards to a Cox model of the same stays. A fifth of the customers choose the number
// of trees and their weight; if `refits`, the trees are then grown again on all.
HazardModel LearnHazards(const Dataset& dataset, const StaySample& sample,
                         std::vector<CoxEffect> cox, bool refits, const Context& context);

}  // namespace churnlab
