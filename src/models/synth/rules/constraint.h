#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/store/model_file.h"
#include "models/synth/column_values.h"
#include "models/synth/number_form.h"
#include "models/synth/rules/cells.h"

namespace churnlab {

// What is left to learn of a cell. A column of levels has its value for a state. In a column of
// numbers, the state says which constraint gives the cell, and the number is that one's rest.
struct CellPart {
  // No constraint gives the cell, and its number is its value.
  static constexpr double kPlain = 0;

  // NaN for a blank.
  double state = kBlank;
  // NaN where the state needs none.
  double number = kBlank;
};

// A synthetic row that is being put together. All is by column.
struct RowDraft {
  // These two change a cell unless it is fixed, and return whether they did. The first is for a
  // column of numbers, and keeps to its range. The second is for levels, or for a blank.
  bool Move(size_t column, double value);
  bool SetState(size_t column, double state);

  ColumnSpecs specs;
  std::span<const std::optional<NumberForm>> forms;
  const std::vector<bool>& fixed;
  std::vector<CellPart> parts;
  std::vector<double> values;
  // Two independent draws from 0 to 1, for a choice and for an exception.
  double uniform = 0;
  double luck = 0;
};

// One rule among a table's columns. A new kind is a source file, and a line in kinds.h.
class Constraint {
 public:
  // How a constraint gives cells. Where several could give one, the earliest of these does.
  enum class Rest {
    // It leaves nothing to learn.
    kNone,
    // A count is left, such as of months.
    kCount,
    // The cell's own value is learnt, and then moved to the nearest that obeys.
    kValue,
    // What a formula leaves over.
    kRemainder,
  };

  Constraint(size_t result, RowList operands) : result_(result), operands_(std::move(operands)) {}
  virtual ~Constraint() = default;

  [[nodiscard]] size_t result() const { return result_; }
  [[nodiscard]] const RowList& operands() const { return operands_; }
  // The operands, and then the result. No other cell of a row is read.
  [[nodiscard]] RowList Columns() const;
  [[nodiscard]] virtual std::string_view kind() const = 0;
  [[nodiscard]] virtual Rest rest() const { return Rest::kNone; }

  // Whether the row obeys. Nothing if the rule does not bear on it, as when a cell is blank.
  [[nodiscard]] virtual std::optional<bool> Check(CellRow row) const = 0;
  // The rest of the result's cell, or NaN if there is none. Nothing if it cannot give the cell.
  [[nodiscard]] virtual std::optional<double> Transform(CellRow row) const;
  // Undoes Transform, by setting the result's value; NaN where that is undefined. A constraint that
  // only checks rows mends the draft instead, as far as it can.
  virtual void Restore(RowDraft& draft) const = 0;
  // A sentence without its full stop. Empty if a reader need not know of the rule.
  [[nodiscard]] virtual std::string Describe(ColumnSpecs specs, bool always) const = 0;
  // Of a cell that it gives, such as `is 0`. Empty if a reader need not know.
  [[nodiscard]] virtual std::string DescribeCell(ColumnSpecs /*specs*/) const { return ""; }
  // Writes all but the kind and the result.
  virtual void Save(ModelWriter out) const = 0;

 private:
  size_t result_;
  RowList operands_;
};

using ConstraintPointer = std::unique_ptr<const Constraint>;

// How a constraint fares in some rows.
struct Obedience {
  // `rows` may be empty, for all.
  static Obedience Of(const Constraint& constraint, const CellGrid& cells,
                      std::span<const size_t> rows = {});

  [[nodiscard]] double share() const {
    return borne == 0 ? 0 : static_cast<double>(obeyed) / static_cast<double>(borne);
  }
  // The share of rows that break it; 0 if too few customers do for that to be published.
  [[nodiscard]] double exceptions() const { return breakers.IsCommon() ? 1 - share() : 0; }

  // The rows that it bears on, and those that obey.
  size_t borne = 0;
  size_t obeyed = 0;
  HolderCount keepers{}, breakers{};
};

}  // namespace churnlab
