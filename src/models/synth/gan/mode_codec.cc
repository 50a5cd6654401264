#include "models/synth/gan/mode_codec.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/synth/column_values.h"

namespace churnlab {
namespace {

// A place of 1 is this many deviations from a mode's mean. Part of the model format.
constexpr double kReach = 4;

double Skewness(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  double cubes = 0;
  for (const double value : values) {
    squares += std::pow(value - mean, 2) / count;
    cubes += std::pow(value - mean, 3) / count;
  }
  return squares > 0 ? cubes / std::pow(squares, 1.5) : 0;
}

}  // namespace

ModeCodec::ModeCodec(const BlurredNumbers& blurred, bool has_blanks) : form_(blurred.form()) {
  constexpr double kLongTail = 2;
  const std::vector<double> sorted = blurred.Sorted();
  const auto least_mass = std::max<ptrdiff_t>(std::ssize(sorted) / 20, 5);
  std::vector<double> rest;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end = std::upper_bound(first, sorted.end(), *first);
    if (end - first >= least_mass) {
      masses_.push_back(*first);
    } else {
      rest.insert(rest.end(), end - first, Stretch(*first));
    }
    first = end;
  }
  if (has_blanks) masses_.push_back(kBlank);
  if (rest.empty()) return;
  if (Skewness(rest) > kLongTail) {
    knee_ = std::max(rest[rest.size() / 4], 1e-12);
    for (double& share : rest) share = std::log1p(share / knee_);
  }
  modes_ = FitMixture(rest);
}

ModeCodec::ModeCodec(const ModelReader& in)
    : form_(NumberForm::Load(in)),
      knee_(in.GetWithin("knee", 0, 1)),
      masses_(in.GetArray<double>("masses")) {
  for (const ModelReader& mode : in.List("modes")) {
    modes_.push_back({mode.Get<double>("weight"), mode.GetWeight("mean"),
                      mode.GetWithin("deviation", 0, kLargestWeight)});
  }
  in.Require(slots() > 0 && FitsColumn(masses_, {}), "masses");
}

void ModeCodec::Save(ModelWriter out) const {
  form_.Save(out);
  out.Put("knee", knee_);
  out.PutArray("masses", masses_);
  for (const Mode& mode : modes_) {
    ModelWriter item = out.Append("modes");
    item.Put("weight", mode.weight);
    item.Put("mean", mode.mean);
    item.Put("deviation", mode.deviation);
  }
}

double ModeCodec::Stretch(double value) const {
  if (form_.low == form_.high) return 0;
  // Halved, since the range itself may overflow.
  const double share = (value / 2 - form_.low / 2) / (form_.high / 2 - form_.low / 2);
  return knee_ > 0 ? std::log1p(share / knee_) : share;
}

ModeCodec::Code ModeCodec::Encode(double value, double uniform) const {
  value = std::clamp(value, form_.low, form_.high);
  for (size_t i = 0; i < masses_.size(); ++i) {
    if (SameValue(masses_[i], value)) return {static_cast<int32_t>(modes_.size() + i)};
  }
  if (modes_.empty()) return {};
  const double stretched = Stretch(value);
  std::vector<double> odds;
  for (const Mode& mode : modes_) odds.push_back(mode.LogDensity(stretched));
  const double largest = *std::ranges::max_element(odds);
  double total = 0;
  for (double& one : odds) one = total += std::exp(one - largest);
  const auto slot = std::upper_bound(odds.begin(), odds.end() - 1, uniform * total) - odds.begin();
  const double place = (stretched - modes_[slot].mean) / (kReach * modes_[slot].deviation);
  return {static_cast<int32_t>(slot), static_cast<float>(std::clamp(place, -0.99, 0.99))};
}

double ModeCodec::Decode(const ColumnSpec& spec, Code code) const {
  if (code.slot >= std::ssize(modes_)) return masses_[code.slot - modes_.size()];
  const Mode& mode = modes_[code.slot];
  const double stretched = mode.mean + kReach * mode.deviation * code.place;
  const double share = knee_ > 0 ? knee_ * std::expm1(stretched) : stretched;
  return form_.Nearest(spec, std::lerp(form_.low, form_.high, std::clamp(share, 0.0, 1.0)));
}

}  // namespace churnlab
