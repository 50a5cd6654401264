#include "models/synth/rules/constraint.h"

namespace churnlab {

bool RowDraft::Move(size_t column, double value) {
  const std::optional<NumberForm>& form = forms[column];
  if (!form || fixed[column] || !(value >= form->low && value <= form->high)) return false;
  parts[column] = {CellPart::kPlain, value};
  values[column] = value;
  return true;
}

bool RowDraft::SetState(size_t column, double state) {
  if (fixed[column] || (forms[column] && !std::isnan(state))) return false;
  values[column] = parts[column].state = state;
  return true;
}

RowList Constraint::Columns() const {
  RowList columns = operands_;
  columns.push_back(result_);
  return columns;
}

std::optional<double> Constraint::Transform(CellRow row) const {
  return Check(row).value_or(false) ? std::optional(kBlank) : std::nullopt;
}

Obedience Obedience::Of(const Constraint& constraint, const CellGrid& cells,
                        std::span<const size_t> rows) {
  const RowList columns = constraint.Columns();
  std::vector<double> row;
  Obedience found;
  for (size_t i = 0; i < (rows.empty() ? cells.rows() : rows.size()); ++i) {
    const size_t index = rows.empty() ? i : rows[i];
    cells.Fill(index, columns, row);
    const std::optional<bool> obeys = constraint.Check(row);
    if (!obeys) continue;
    ++found.borne;
    found.obeyed += *obeys ? 1 : 0;
    (*obeys ? found.keepers : found.breakers).Add(cells.owners[index]);
  }
  return found;
}

}  // namespace churnlab
