#pragma once

#include <optional>
#include <span>

#include "base/store/model_file.h"
#include "models/synth/relations/cells.h"

namespace churnlab {

// One column's value follows from another's level, as a state does from its city.
class Recoding {
 public:
  // Nothing unless it holds in every row, and chance would not have it so. A rare result is
  // replaced as it would be in its own column.
  static std::optional<Recoding> Find(const Cells& cells, size_t source, size_t result,
                                      uint64_t seed);
  Recoding(const ModelReader& in, std::span<const ColumnSpec> specs);
  void Save(ModelWriter out) const;

  [[nodiscard]] size_t source() const { return source_; }
  [[nodiscard]] size_t result() const { return result_; }
  [[nodiscard]] double ResultFor(double level) const;
  // A level with that result, drawn by frequency; `otherwise` if there is none.
  [[nodiscard]] double DrawSource(double result, double uniform, double otherwise) const;

 private:
  Recoding(size_t source, size_t result) : source_(source), result_(result) {}

  size_t source_;
  size_t result_;
  // By level of the source that may be drawn, in rising order.
  std::vector<double> levels_;
  std::vector<double> results_;
  std::vector<double> counts_;
};

}  // namespace churnlab
