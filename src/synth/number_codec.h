#pragma once

#include <span>
#include <vector>

#include "churnlab/table.h"
#include "diffusion/network.h"
#include "encode/quantile_map.h"

namespace churnlab {

// Maps a column of numbers or dates to its CDF, and a normal score back to a value that the column
// could hold: in its range, on its grid, and never an extreme that one row alone has.
class NumberCodec {
 public:
  struct Interval {
    float lower;
    float upper;
  };

  // The fewest values, not counting blanks, from which one can be made.
  static constexpr size_t kFewestValues = 5;

  // Also gives each value's interval of the CDF, for training.
  NumberCodec(const ColumnSpec& spec, std::span<const double> values, diffusion::Recipe recipe,
              std::vector<Interval>& intervals);
  explicit NumberCodec(const ModelReader& in);
  void Save(ModelWriter out) const;

  [[nodiscard]] double Decode(const ColumnSpec& spec, float normal_score) const;

 private:
  QuantileMap quantiles_;
  // Every value is a multiple of this, such as 0.05 or 1,000; 0 if the decimals say all there is.
  double grid_ = 0;
};

}  // namespace churnlab
