#pragma once

#include <span>
#include <vector>

#include "churnlab/table.h"
#include "data/dataset/owners.h"
#include "math/diffusion/network.h"
#include "models/encode/quantile_map.h"
#include "models/synth/number_form.h"

namespace churnlab {

// Takes a column of numbers or dates to probabilities under its blurred distribution, for training,
// and a standard normal score back to a value.
class NumberCodec {
 public:
  struct Interval {
    float lower;
    float upper;
  };

  // Fills `intervals` by value, with its stretch of the cumulative distribution, within 0 to 1.
  NumberCodec(const ColumnSpec& spec, std::span<const double> values, Owners owners,
              diffusion::Recipe recipe, std::vector<Interval>& intervals);
  explicit NumberCodec(const ModelReader& in);
  void Save(ModelWriter out) const;

  [[nodiscard]] double Decode(const ColumnSpec& spec, float normal_score) const;

 private:
  QuantileMap quantiles_;
  NumberForm form_;
};

}  // namespace churnlab
