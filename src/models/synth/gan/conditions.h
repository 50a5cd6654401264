#pragma once

#include <vector>

#include "models/synth/gan/layout.h"

namespace churnlab {

// A slot that a row is asked to have.
struct Condition {
  size_t field;
  size_t slot;
};

// Picks a field evenly, and then one of its slots by weight.
class ConditionPicker {
 public:
  // `weights` are by option.
  ConditionPicker(const GanLayout& layout, std::vector<double> weights);
  [[nodiscard]] Condition Pick(const RandomStream& stream, uint64_t row) const;

 private:
  const GanLayout& layout_;
  // Summed within each field.
  std::vector<double> running_;
};

// The generator's input: normal draws, and then the condition as a one-hot.
void WriteSeedRow(const GanLayout& layout, Condition condition, const RandomStream& noise,
                  uint64_t row, float* input);

}  // namespace churnlab
