// Puts Relations into words.

#include <fmt/ranges.h>

#include <cmath>

#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/synth/relations/relations.h"

namespace churnlab {

std::vector<std::string> Relations::Describe() const {
  std::vector<std::string> lines;
  const auto name = [&](size_t column) { return Quote(specs_[column].name); };
  const auto add_recoding = [&](const auto& recoding) {
    lines.push_back(
        fmt::format("{} follows from {}.", name(recoding.result()), name(recoding.source())));
  };
  for (const Recoding& guide : guides_) add_recoding(guide);
  for (const Banding& banding : bandings_) add_recoding(banding);
  for (size_t column = 0; column < specs_.size(); ++column) {
    if (recodings_[column]) add_recoding(*recodings_[column]);
    const std::optional<Quantity>& quantity = quantities_[column];
    if (!quantity) continue;
    const auto add = [&](std::string_view verb, std::span<const Formula> formulas) {
      std::vector<std::string> texts;
      for (const Formula& formula : formulas) texts.push_back(formula.Describe(specs_, column));
      if (!texts.empty())
        lines.push_back(fmt::format("{} {} {}.", name(column), verb, fmt::join(texts, " or ")));
    };
    add(quantity->always ? "=" : "often equals", quantity->equals);
    if (const std::optional<Formula>& base = quantity->base)
      add(quantity->times ? "is nearly in proportion to" : "moves closely with", {&*base, 1});
  }
  for (const Order& order : orders_) {
    const bool dates = specs_[order.lesser].type == ColumnType::kDate;
    lines.push_back(
        fmt::format("{} is {} {} {}.", name(order.lesser), order.strict ? "always" : "never",
                    order.strict ? (dates ? "before" : "below") : (dates ? "after" : "above"),
                    name(order.greater)));
  }
  return lines;
}

bool Relations::AreRecoded(size_t a, size_t b) const {
  const auto joins = [&](const auto& recoding) {
    return (recoding.source() == a && recoding.result() == b) ||
           (recoding.source() == b && recoding.result() == a);
  };
  return std::ranges::any_of(guides_, joins) || std::ranges::any_of(bandings_, joins);
}

std::string Relations::DescribeState(size_t column, double state) const {
  const ColumnSpec& spec = specs_[column];
  const std::string words =
      quantities_[column] ? quantities_[column]->DescribeState(specs_, column, state)
      : std::isnan(state) ? "is blank"
      : spec.type == ColumnType::kCategory ? "is " + Quote(spec.levels[static_cast<size_t>(state)])
                                           : "is " + FormatValue(spec, state);
  return words.empty() ? "" : Quote(spec.name) + ' ' + words;
}

}  // namespace churnlab
