#pragma once

#include "models/predict/forest.h"
#include "models/synth/row_codec.h"

namespace churnlab {

// Boosted trees that tell a network's rows from real ones. Keeping each row by their odds takes out
// what they can see (Azadi et al. 2019). They see a number only by its coarse rank in the blurred
// distribution, and each leaf holds many customers.
class Referee {
 public:
  // `drawn` has twice the rows of `real`, and its row i is paired with row i % real.rows(). Nothing
  // if, on rows that they did not learn from, the trees tell next to no difference.
  static std::optional<Referee> Fit(const RowCodec& codec, const CellGrid& real,
                                    const CellGrid& drawn, const Context& context);
  Referee(const ModelReader& in, const RowCodec& codec);
  void Save(ModelWriter out) const;

  // By row, the chance to keep it.
  [[nodiscard]] std::vector<double> Chances(const RowCodec& codec, const CellGrid& rows) const;

 private:
  Referee() = default;
  // Trees see only part of what is wrong, so their odds alone would bend each column's own
  // distribution. This sets the offsets that keep it, by raking (Deming and Stephan 1940).
  void Rake(const FeatureMatrix& real, const FeatureMatrix& drawn);

  // The mean of the folds' log odds that a row is real.
  Forest forest_;
  // By feature and then by CellOf, what is added to them.
  std::vector<double> offsets_;
  // A row with these log odds or more is always kept.
  double ceiling_ = 0;
};

// The rows as the referee sees them, coarsened: by feature and row, a number below kMostSlots.
std::vector<std::vector<uint8_t>> CoarseCells(const RowCodec& codec, const CellGrid& cells);

// Those rows, as columns.
CellGrid CellsOf(const RowCodec& codec, std::span<const RowCodec::Decoded> rows);

}  // namespace churnlab
