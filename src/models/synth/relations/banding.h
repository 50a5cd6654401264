#pragma once

#include <span>

#include "base/store/model_file.h"
#include "churnlab/context.h"
#include "models/synth/relations/cells.h"

namespace churnlab {

// One column's level follows from the band that a number or a date lies in, as an age group does
// from an age.
class Banding {
 public:
  // Those that hold in every row, and that chance would not give. `results` are columns of levels.
  static std::vector<Banding> FindAll(const Cells& cells, std::span<const size_t> results,
                                      const Context& context);
  Banding(const ModelReader& in, std::span<const ColumnSpec> specs);
  void Save(ModelWriter out) const;

  [[nodiscard]] size_t source() const { return source_; }
  [[nodiscard]] size_t result() const { return result_; }
  // A row with a blank source obeys. One between two bands does not: no real row shows its level.
  [[nodiscard]] bool Holds(std::span<const double> row) const;
  [[nodiscard]] double ResultFor(double value) const { return results_[BandOf(value)]; }

 private:
  Banding(size_t source, size_t result) : source_(source), result_(result) {}
  // `sorted` has the rows with a source, in its order and then their owners'. A band of too few
  // customers is left out.
  bool Fit(const Cells& cells, std::span<const size_t> sorted);
  [[nodiscard]] size_t BandOf(double value) const;

  size_t source_;
  size_t result_;
  // By band, in rising order.
  std::vector<double> lows_;
  std::vector<double> highs_;
  std::vector<double> results_;
};

}  // namespace churnlab
