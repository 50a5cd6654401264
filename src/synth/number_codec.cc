#include "synth/number_codec.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "random/normal.h"
#include "table/cell_format.h"

namespace churnlab {
namespace {

// Pulls a lone extreme in to its neighbour.
void HideLoneExtremes(std::vector<double>& sorted) {
  sorted.front() = sorted[1];
  sorted.back() = sorted[sorted.size() - 2];
}

double FindGrid(const ColumnSpec& spec, std::span<const double> values) {
  if (spec.type != ColumnType::kNumber) return 0;
  const double scale = std::pow(10.0, spec.decimals);
  int64_t divisor = 0;
  for (const double value : values) {
    if (!(std::abs(value) * scale < 0x1p52)) return 0;
    divisor = std::gcd(divisor, std::llround(value * scale));
  }
  return divisor > 1 ? static_cast<double>(divisor) / scale : 0;
}

}  // namespace

NumberCodec::NumberCodec(const ColumnSpec& spec, std::span<const double> values,
                         diffusion::Recipe recipe, std::vector<Interval>& intervals) {
  std::vector<double> sorted;
  std::copy_if(values.begin(), values.end(), std::back_inserter(sorted),
               [](double v) { return !std::isnan(v); });
  std::sort(sorted.begin(), sorted.end());
  HideLoneExtremes(sorted);
  const bool paper = recipe == diffusion::Recipe::kTabDdpm;
  quantiles_ =
      paper ? QuantileMap::OfQuantiles(sorted, std::clamp<size_t>(sorted.size() / 30, 10, 1000))
            : QuantileMap::OfDistribution(sorted);
  grid_ = FindGrid(spec, sorted);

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
    : quantiles_(QuantileMap::Load(in)), grid_(in.Get<double>("grid")) {}

void NumberCodec::Save(ModelWriter out) const {
  quantiles_.Save(out);
  out.Put("grid", grid_);
}

double NumberCodec::Decode(const ColumnSpec& spec, float normal_score) const {
  double value = quantiles_.Value(NormalCdf(normal_score));
  if (grid_ > 0) value = std::round(value / grid_) * grid_;
  return std::clamp(RoundToWrittenForm(spec, value), quantiles_.Value(0), quantiles_.Value(1));
}

}  // namespace churnlab
