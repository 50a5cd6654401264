#include "models/synth/number_form.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/table/cell_format.h"

namespace churnlab {

double FindGrid(const ColumnSpec& spec, std::span<const double> values) {
  if (spec.type != ColumnType::kNumber) return 0;
  const double scale = std::pow(10.0, spec.decimals);
  int64_t divisor = 0;
  std::optional<int64_t> first;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (!(std::abs(value) * scale < 0x1p52)) return 0;
    if (!first) first = std::llround(value * scale);
    divisor = std::gcd(divisor, std::llround(value * scale) - *first);
  }
  return divisor > 1 ? static_cast<double>(divisor) / scale : 0;
}

double Resolution(const ColumnSpec& spec) {
  if (spec.type != ColumnType::kDate) return std::pow(10.0, -spec.decimals);
  return spec.date_pattern.find("%M") == std::string::npos ? kSecondsPerDay : 1;
}

NumberForm NumberForm::Load(const ModelReader& in) {
  const NumberForm form{in.Get<double>("low"), in.Get<double>("high"), in.Get<double>("grid")};
  in.Require(form.low <= form.high, "low");
  in.Require(form.grid >= 0, "grid");
  return form;
}

void NumberForm::Save(ModelWriter out) const {
  out.Put("low", low);
  out.Put("high", high);
  out.Put("grid", grid);
}

double NumberForm::Nearest(const ColumnSpec& spec, double value) const {
  if (grid > 0) value = low + std::round((value - low) / grid) * grid;
  return std::clamp(RoundToWrittenForm(spec, value), low, high);
}

}  // namespace churnlab
