#include "synth/number_codec.h"

#include <algorithm>
#include <cmath>

#include "random/normal.h"

namespace churnlab {

NumberCodec::NumberCodec(const ColumnSpec& spec, std::span<const double> values,
                         diffusion::Recipe recipe, std::vector<Interval>& intervals) {
  const std::vector<double> sorted = NumberForm::Publishable(spec, values);
  const bool paper = recipe == diffusion::Recipe::kTabDdpm;
  quantiles_ =
      paper ? QuantileMap::OfQuantiles(sorted, std::clamp<size_t>(sorted.size() / 30, 10, 1000))
            : QuantileMap::OfDistribution(sorted);
  form_ = NumberForm::Of(spec, sorted);

  const auto share = [&](auto end) {
    return static_cast<float>(static_cast<double>(end - sorted.begin()) /
                              static_cast<double>(sorted.size()));
  };
  intervals.clear();
  for (const double raw : values) {
    const double value = std::clamp(raw, sorted.front(), sorted.back());
    if (std::isnan(raw)) {
      // A blank's own column says that it is blank, so its number is free.
      intervals.push_back(paper ? Interval{0.5, 0.5} : Interval{0, 1});
    } else if (paper) {
      // scikit-learn sends the ends of the range to the ends of the scale, however many rows tie.
      const auto rank = static_cast<float>(value == sorted.front()  ? 0
                                           : value == sorted.back() ? 1
                                                                    : quantiles_.Rank(value));
      intervals.push_back({rank, rank});
    } else {
      const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
      intervals.push_back({share(first), share(last)});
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
