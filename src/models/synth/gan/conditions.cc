#include "models/synth/gan/conditions.h"

#include <algorithm>
#include <numeric>

#include "base/random/normal.h"

namespace churnlab {

ConditionPicker::ConditionPicker(const GanLayout& layout, std::vector<double> weights)
    : layout_(layout), running_(std::move(weights)) {
  for (const Field& field : layout.fields) {
    double* first = &running_[field.first_option];
    std::partial_sum(first, first + field.slots, first);
  }
}

Condition ConditionPicker::Pick(const RandomStream& stream, uint64_t row) const {
  const size_t field = stream.Below(layout_.fields.size(), row);
  const double* first = &running_[layout_.fields[field].first_option];
  const double* last = first + layout_.fields[field].slots - 1;
  return {field, static_cast<size_t>(std::upper_bound(first, last, *last * stream.Uniform(row, 1)) -
                                     first)};
}

void WriteSeedRow(const GanLayout& layout, Condition condition, const RandomStream& noise,
                  uint64_t row, float* input) {
  for (uint32_t i = 0; i < GanLayout::kNoise; ++i) *input++ = DrawNormal(noise, row, i);
  std::fill_n(input, layout.options, 0.0F);
  input[layout.fields[condition.field].first_option + condition.slot] = 1;
}

}  // namespace churnlab
