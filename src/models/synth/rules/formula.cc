#include "models/synth/rules/formula.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "data/table/cell_format.h"

namespace churnlab {

Formula Formula::Load(const ModelReader& in, size_t columns) {
  Formula formula{static_cast<Kind>(in.GetIndex("kind", 3)), in.Get<std::vector<int>>("operands"),
                  in.GetArray<double>("weights"), in.Get<double>("offset")};
  const std::vector<int>& operands = formula.operands;
  in.Require((formula.kind == Kind::kSum ? formula.weights.size() == operands.size()
                                         : formula.weights.size() == 1 && operands.size() == 2) &&
                 std::ranges::all_of(
                     operands, [&](int column) { return static_cast<size_t>(column) < columns; }),
             "formula");
  if (in.Has("rounding")) {
    formula.rounding = static_cast<Rounding>(in.GetIndex("rounding", 4));
    formula.step = in.GetWithin("step", 1e-300, 1e300);
  }
  return formula;
}

void Formula::Save(ModelWriter out) const {
  out.Put("kind", static_cast<int>(kind));
  out.Put("operands", operands);
  out.PutArray("weights", weights);
  out.Put("offset", offset);
  out.Put("rounding", static_cast<int>(rounding));
  out.Put("step", step);
}

std::string Formula::Describe(std::span<const ColumnSpec> specs, size_t result) const {
  const double unit = NaturalUnit(specs[result]);
  std::string text;
  const auto add_sign = [&](double value) {
    text += value < 0 ? (text.empty() ? "-" : " - ") : text.empty() ? "" : " + ";
  };
  for (size_t i = 0; i < weights.size(); ++i) {
    const ColumnSpec& operand = specs[operands[i]];
    const std::string size =
        fmt::format("{:.6g}", std::abs(weights[i]) * NaturalUnit(operand) / unit);
    add_sign(weights[i]);
    text += (size == "1" ? "" : size + " × ") + Quote(operand.name);
  }
  if (kind != Kind::kSum)
    text += (kind == Kind::kProduct ? " × " : " / ") + Quote(specs[operands[1]].name);
  if (offset != 0 || text.empty()) {
    add_sign(offset);
    text += fmt::format("{:.10g}{}", std::abs(offset) / unit, unit == 1 ? "" : " days");
  }
  constexpr std::array kWays = {"", "", " down", " up"};
  if (rounding == Rounding::kNone) return text;
  return fmt::format("{}, rounded{} to {:.10g}", text, kWays.at(static_cast<size_t>(rounding)),
                     step);
}

double NaturalUnit(const ColumnSpec& spec) {
  return spec.type == ColumnType::kDate ? kSecondsPerDay : 1;
}

bool RoundsTo(double computed, double value, double resolution) {
  return std::abs(computed - value) <= 0.5001 * resolution + 1e-13 * std::abs(value);
}

}  // namespace churnlab
