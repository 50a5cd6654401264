#include "models/synth/relations/quantity.h"

#include <cmath>
#include <map>
#include <numeric>

#include "data/table/cell_format.h"
#include "models/synth/column_values.h"
#include "models/synth/holdings.h"

namespace churnlab {
namespace {

// A state that too few customers have passes its rows to the commonest.
void MergeRareStates(std::vector<Quantity::Cell>& cells, Owners owners) {
  std::map<double, size_t> counts;
  std::map<double, HolderCount> holders;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (std::isnan(cells[row].state)) continue;
    ++counts[cells[row].state];
    holders[cells[row].state].Add(owners[row]);
  }
  const double commonest =
      std::ranges::max_element(counts, {}, [](auto entry) { return entry.second; })->first;
  for (Quantity::Cell& cell : cells) {
    if (!std::isnan(cell.state) && cell.state != commonest && !holders[cell.state].IsCommon())
      cell = {commonest, kBlank};
  }
}

}  // namespace

Quantity Quantity::Load(const ModelReader& in, size_t columns) {
  Quantity quantity{.form = NumberForm::Load(in),
                    .masses = in.GetArray<double>("masses"),
                    .always = in.Get<bool>("always"),
                    .times = in.Get<bool>("times")};
  for (const ModelReader& formula : in.List("equals"))
    quantity.equals.push_back(Formula::Load(formula, columns));
  if (in.Has("base")) quantity.base = Formula::Load(in.Child("base"), columns);
  in.Require(AllFinite(quantity.masses) && (!quantity.always || !quantity.equals.empty()),
             "quantity");
  return quantity;
}

void Quantity::Save(ModelWriter out) const {
  form.Save(out);
  out.PutArray("masses", masses);
  out.Put("always", always);
  out.Put("times", times);
  for (const Formula& formula : equals) formula.Save(out.Append("equals"));
  if (base) base->Save(out.Child("base"));
}

void Quantity::FindMasses(std::span<const double> values, Owners owners) {
  constexpr size_t kMostMasses = 8;
  constexpr double kFewestRows = 10;
  const std::vector<Holding> sorted = HoldingsOf(values, owners);
  std::vector<std::pair<double, double>> spikes;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (!sorted[i].IsCommon()) continue;
    const double value = sorted[i].value;
    const auto count = static_cast<double>(sorted[i].rows);
    const auto beside = static_cast<double>(
        std::max(i > 0 ? sorted[i - 1].rows : 0, i + 1 < sorted.size() ? sorted[i + 1].rows : 0));
    // A column's own distribution gives common values back, but a rest beside a base does not.
    const double least_share = base ? 0.002 : value == 0 ? 0.01 : 0.04;
    if (count >= std::max(kFewestRows, least_share * static_cast<double>(values.size())) &&
        (value == 0 || count >= 2 * beside))
      spikes.emplace_back(count, value);
  }
  std::sort(spikes.rbegin(), spikes.rend());
  for (size_t i = 0; i < std::min(spikes.size(), kMostMasses); ++i)
    masses.push_back(spikes[i].second);
}

std::vector<Quantity::Cell> Quantity::Split(const Cells& cells, size_t column) const {
  const ColumnSpec& spec = cells.specs[column];
  const double resolution = Resolution(spec);
  const auto first_equal = static_cast<double>(kFirstMass + masses.size());
  const auto split = [&](double value, const auto& row) -> Cell {
    if (std::isnan(value)) return {kBlank, kBlank};
    if (always && std::isfinite(equals.front()(row))) return {first_equal, kBlank};
    for (size_t i = 0; i < masses.size(); ++i) {
      if (masses[i] == value) return {static_cast<double>(kFirstMass + i), kBlank};
    }
    for (size_t i = 0; i < equals.size(); ++i) {
      if (RoundsTo(equals[i](row), value, resolution))
        return {first_equal + static_cast<double>(i), kBlank};
    }
    if (const double near = base ? (*base)(row) : kBlank; std::isfinite(near)) {
      // Rounding makes equal differences tie.
      const double rest =
          times ? value / near : std::round((value - near) / resolution) * resolution;
      if (std::isfinite(rest)) return {kRelative, rest};
    }
    return {kPlain, value};
  };
  std::vector<Cell> parts;
  for (size_t row = 0; row < cells.rows(); ++row)
    parts.push_back(split(cells.values[column][row], cells.Row(row)));
  MergeRareStates(parts, cells.owners);
  return parts;
}

bool Quantity::Join(const ColumnSpec& spec, Cell cell, std::span<double> row, size_t column) const {
  const auto at = [&](size_t operand) { return row[operand]; };
  double& value = row[column] = kBlank;
  if (std::isnan(cell.state)) return true;
  if (always && std::isfinite(equals.front()(at))) {
    value = RoundToWrittenForm(spec, equals.front()(at)) + 0.0;
    return value >= form.low && value <= form.high;
  }
  const double mass = cell.state - kFirstMass;
  const double equal = mass - static_cast<double>(masses.size());
  if (mass >= 0 && equal < 0) {
    value = masses[static_cast<size_t>(mass)];
    return true;
  }
  double computed = cell.number;
  if (equal >= 0 && equal < static_cast<double>(equals.size())) {
    computed = equals[static_cast<size_t>(equal)](at);
  } else if (cell.state == kRelative && base) {
    computed = times ? (*base)(at)*cell.number : (*base)(at) + cell.number;
  }
  value =
      form.Nearest(spec, std::isfinite(computed) ? computed : std::midpoint(form.low, form.high));
  const double rounded = RoundToWrittenForm(spec, computed);
  return rounded >= form.low && rounded <= form.high && std::ranges::count(masses, value) == 0;
}

std::string Quantity::DescribeState(std::span<const ColumnSpec> specs, size_t column,
                                    double state) const {
  if (std::isnan(state)) return "is blank";
  if (state < kFirstMass) return "";
  const auto index = static_cast<size_t>(state) - kFirstMass;
  if (index < masses.size()) return "is " + FormatValue(specs[column], masses[index]);
  return always ? "" : "equals " + equals.at(index - masses.size()).Describe(specs, column);
}

std::vector<int> Quantity::Operands() const {
  std::vector<int> operands = base ? base->operands : std::vector<int>();
  for (const Formula& formula : equals)
    operands.insert(operands.end(), formula.operands.begin(), formula.operands.end());
  return operands;
}

}  // namespace churnlab
