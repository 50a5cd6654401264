#include "models/synth/relations/relations.h"

#include <cmath>

#include "data/table/cell_format.h"
#include "models/synth/column_values.h"

namespace churnlab {

std::vector<int> Relations::Operands(size_t column) const {
  if (recodings_[column]) return {static_cast<int>(recodings_[column]->source())};
  return quantities_[column] ? quantities_[column]->Operands() : std::vector<int>();
}

void Relations::Visit(size_t column, std::vector<bool>& seen, std::vector<size_t>& order) const {
  if (seen[column]) return;
  seen[column] = true;
  for (const int operand : Operands(column)) Visit(operand, seen, order);
  order.push_back(column);
}

void Relations::SetSequence() {
  std::vector<bool> seen(specs_.size());
  for (size_t column = 0; column < specs_.size(); ++column) Visit(column, seen, sequence_);
}

Relations::Relations(const ModelReader& in, std::vector<ColumnSpec> specs)
    : specs_(std::move(specs)), quantities_(specs_.size()), recodings_(specs_.size()) {
  const size_t width = specs_.size();
  for (const ModelReader& item : in.List("quantities")) {
    const size_t column = item.GetIndex("column", width);
    in.Require(specs_[column].type != ColumnType::kCategory, "quantities");
    quantities_[column] = Quantity::Load(item, width);
  }
  for (const ModelReader& item : in.List("recodings")) {
    const Recoding recoding(item, specs_);
    recodings_[recoding.result()] = recoding;
  }
  for (const ModelReader& item : in.List("guides")) guides_.emplace_back(item, specs_);
  for (const ModelReader& item : in.List("bandings")) bandings_.emplace_back(item, specs_);
  for (const ModelReader& item : in.List("checks"))
    checks_.emplace_back(item.GetIndex("column", width), Formula::Load(item, width));
  const auto orders = in.GetArray<uint32_t>("orders");
  for (size_t i = 0; i < orders.size(); i += 3) {
    in.Require(i + 3 <= orders.size() && std::max(orders[i], orders[i + 1]) < width, "orders");
    orders_.push_back({orders[i], orders[i + 1], orders[i + 2] != 0});
  }
  SetSequence();
}

void Relations::Save(ModelWriter out) const {
  for (size_t column = 0; column < specs_.size(); ++column) {
    if (recodings_[column]) recodings_[column]->Save(out.Append("recodings"));
    if (!quantities_[column]) continue;
    ModelWriter item = out.Append("quantities");
    item.Put("column", static_cast<int>(column));
    quantities_[column]->Save(item);
  }
  for (const Recoding& guide : guides_) guide.Save(out.Append("guides"));
  for (const Banding& banding : bandings_) banding.Save(out.Append("bandings"));
  for (const auto& [column, formula] : checks_) {
    ModelWriter item = out.Append("checks");
    item.Put("column", static_cast<int>(column));
    formula.Save(item);
  }
  std::vector<uint32_t> orders;
  for (const Order& order : orders_) {
    for (const size_t word : {order.lesser, order.greater, size_t{order.strict}})
      orders.push_back(word);
  }
  out.PutArray("orders", orders);
}

std::vector<Quantity::Cell> Relations::Split(const Cells& cells, size_t column) const {
  if (quantities_[column]) return quantities_[column]->Split(cells, column);
  std::vector<Quantity::Cell> parts;
  for (const double value : cells.values[column])
    parts.push_back({recodings_[column] ? kBlank : value, kBlank});
  return parts;
}

bool Relations::Join(std::span<const Quantity::Cell> parts, double uniform,
                     std::span<double> row) const {
  for (size_t column = 0; column < row.size(); ++column) row[column] = parts[column].state;
  for (const Recoding& guide : guides_) {
    double& source = row[guide.source()];
    if (!SameValue(guide.ResultFor(source), row[guide.result()]))
      source = guide.DrawSource(row[guide.result()], uniform, source);
    row[guide.result()] = guide.ResultFor(source);
    // The next guide's draw must not follow this one's.
    uniform = std::fmod(uniform * 97, 1.0);
  }
  bool sound = std::ranges::all_of(guides_, [&](const Recoding& guide) {
    return SameValue(guide.ResultFor(row[guide.source()]), row[guide.result()]);
  });
  for (const size_t column : sequence_) {
    if (const auto& recoding = recodings_[column])
      row[column] = recoding->ResultFor(row[recoding->source()]);
    if (const auto& quantity = quantities_[column])
      sound = quantity->Join(specs_[column], parts[column], row, column) && sound;
  }
  for (const auto& [column, formula] : checks_) {
    const double computed = formula([&](size_t operand) { return row[operand]; });
    sound = sound && (!std::isfinite(computed) || std::isnan(row[column]) ||
                      RoundsTo(computed, row[column], Resolution(specs_[column])));
  }
  const auto holds = [&](const auto& relation) { return relation.Holds(row); };
  return sound && std::ranges::all_of(orders_, holds) && std::ranges::all_of(bandings_, holds);
}

void Relations::Mend(std::span<Quantity::Cell> parts, double uniform, std::span<double> row) const {
  constexpr int kPasses = 8;
  // Sets a column that no formula settles, if its range allows.
  const auto move = [&](size_t column, double value) {
    const std::optional<Quantity>& quantity = quantities_[column];
    if (!quantity || quantity->always || value < quantity->form.low || value > quantity->form.high)
      return false;
    parts[column] = {Quantity::kPlain, value};
    row[column] = value;
    return true;
  };
  const auto step = [&](size_t column, double from, double direction, bool strict) {
    const double unit = std::max(Resolution(specs_[column]),
                                 quantities_[column] ? quantities_[column]->form.grid : 0);
    const double origin = quantities_[column] && quantities_[column]->form.grid > 0
                              ? quantities_[column]->form.low
                              : 0;
    double to =
        origin +
        direction * unit * std::ceil(direction * (from - origin) / unit + (strict ? 1e-6 : -1e-6));
    // A date written to the minute or the month may round back to `from`.
    constexpr int kMostUnitsInOne = 60;
    for (int i = 0; strict && i < kMostUnitsInOne && RoundToWrittenForm(specs_[column], to) == from;
         ++i)
      to += direction * unit;
    return to;
  };
  for (int pass = 0; pass < kPasses; ++pass) {
    bool moved = false;
    for (const Order& order : orders_) {
      if (order.Holds(row)) continue;
      moved = move(order.greater, step(order.greater, row[order.lesser], 1, order.strict)) ||
              move(order.lesser, step(order.lesser, row[order.greater], -1, order.strict)) || moved;
    }
    if (!moved) break;
    Join(parts, uniform, row);
  }
  for (const Banding& banding : bandings_) {
    if (!std::isnan(row[banding.source()]) && specs_[banding.result()].role != Role::kTarget)
      parts[banding.result()].state = banding.ResultFor(row[banding.source()]);
  }
  if (!bandings_.empty()) Join(parts, uniform, row);
}

}  // namespace churnlab
