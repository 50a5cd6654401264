#pragma once

#include "models/synth/rules/constraint.h"

namespace churnlab {

// One column's value follows from another's level, as a state does from its city. It either gives
// the result, or steers: the result is learnt, and the source drawn to suit it. That is for a
// source that has more levels than a network tells apart, or that shares its result with another.
class Recoding final : public Constraint {
 public:
  // Null if more than `most_exceptions` rows break it, or chance could explain it. A rare result is
  // replaced as it would be in its own column.
  static std::unique_ptr<Recoding> Find(const CellGrid& cells, size_t source, size_t result,
                                        size_t most_exceptions, uint64_t seed);
  Recoding(size_t source, size_t result) : Constraint(result, {source}) {}
  Recoding(const ModelReader& in, size_t result, ColumnSpecs specs);

  [[nodiscard]] size_t source() const { return operands().front(); }
  [[nodiscard]] double ResultFor(double level) const;

  [[nodiscard]] std::string_view kind() const override { return "recoding"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override;
  void Restore(RowDraft& draft) const override;
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override;
  void Save(ModelWriter out) const override;

 private:
  // A level with that result, drawn by frequency; `otherwise` if there is none.
  [[nodiscard]] double DrawSource(double result, double uniform, double otherwise) const;

  // By level of the source that may be drawn, in rising order.
  std::vector<double> levels_;
  std::vector<double> results_;
  std::vector<double> counts_;
};

}  // namespace churnlab
