#include "models/synth/number_codec.h"

#include <algorithm>
#include <cmath>

#include "base/random/normal.h"
#include "models/synth/blurred_numbers.h"

namespace churnlab {

NumberCodec::NumberCodec(const ColumnSpec& spec, std::span<const double> values, Owners owners,
                         diffusion::Recipe recipe, std::vector<Interval>& intervals) {
  const BlurredNumbers blurred(spec, values, owners);
  const bool paper = recipe == diffusion::Recipe::kTabDdpm;
  form_ = blurred.form();
  quantiles_ = blurred.quantiles();
  if (paper) {
    const std::vector<double> sorted = blurred.Sorted();
    quantiles_ = QuantileMap::OfQuantiles(sorted, std::clamp<size_t>(sorted.size() / 30, 10, 1000));
  }
  intervals.clear();
  for (const double value : values) {
    if (std::isnan(value)) {
      // A blank's own column says that it is blank, so its number is free.
      intervals.push_back(paper ? Interval{0.5, 0.5} : Interval{0, 1});
    } else if (paper) {
      // scikit-learn sends the ends of the range to the ends of the scale, however many rows tie.
      const double near = blurred.Blur(value);
      const auto rank =
          static_cast<float>(near <= quantiles_.values().front()  ? 0
                             : near >= quantiles_.values().back() ? 1
                                                                  : quantiles_.Rank(near));
      intervals.push_back({rank, rank});
    } else {
      const auto [lower, upper] = blurred.IntervalOf(value);
      intervals.push_back({static_cast<float>(lower), static_cast<float>(upper)});
    }
  }
}

NumberCodec::NumberCodec(const ModelReader& in)
    : quantiles_(QuantileMap::Load(in)), form_(NumberForm::Load(in)) {}

void NumberCodec::Save(ModelWriter out) const {
  quantiles_.Save(out);
  form_.Save(out);
}

double NumberCodec::Decode(const ColumnSpec& spec, float normal_score) const {
  return form_.Nearest(spec, quantiles_.Value(NormalCdf(normal_score)));
}

}  // namespace churnlab
