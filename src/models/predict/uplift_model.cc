#include "models/predict/uplift_model.h"

#include "base/parallel.h"

namespace churnlab {

std::vector<double> OfferModel::Unbounded(const FeatureMatrix& features) const {
  std::vector<double> uplifts = forest.Logits(features);
  for (size_t row = 0; row < uplifts.size(); ++row)
    uplifts[row] += per_risk * RiskIn(features, row);
  return uplifts;
}

std::vector<double> OfferModel::Bounded(const FeatureMatrix& features) const {
  std::vector<double> uplifts = Unbounded(features);
  const bool is_common = forest.roots.empty() && per_risk == 0;
  for (size_t row = 0; row < uplifts.size(); ++row) {
    const double risk = RiskIn(features, row);
    uplifts[row] =
        is_common ? std::clamp(uplifts[row], -1.0, 1.0) : std::clamp(uplifts[row], risk - 1, risk);
    if (risk < least_risk && uplifts[row] > 0) uplifts[row] *= risk / mean_risk;
  }
  return uplifts;
}

FeatureMatrix WithRisks(const FeatureMatrix& features, std::span<const double> risks) {
  FeatureMatrix wider{features.levels, {}};
  wider.levels.push_back(0);
  wider.values.reserve(features.values.size() + risks.size());
  for (size_t row = 0; row < risks.size(); ++row) {
    wider.values.insert(wider.values.end(), features.Row(row),
                        features.Row(row) + features.width());
    wider.values.push_back(static_cast<float>(risks[row]));
  }
  return wider;
}

void Uplifts::Consider(int32_t offer, const std::vector<double>& uplifts) {
  values.resize(uplifts.size(), -INFINITY);
  offers.resize(uplifts.size());
  for (size_t row = 0; row < uplifts.size(); ++row) {
    if (uplifts[row] > values[row])
      std::tie(values[row], offers[row]) = std::pair(uplifts[row], offer);
  }
}

Uplifts UpliftModel::Predict(const Table& table, std::span<const double> risks,
                             const Context& context) const {
  constexpr size_t kBlockRows = 2048;
  const RowList rows = AllRows(table.rows());
  Uplifts best{std::vector<double>(rows.size()), std::vector<int32_t>(rows.size())};
  ParallelFor(context, (rows.size() + kBlockRows - 1) / kBlockRows, [&](size_t block) {
    const size_t first = block * kBlockRows;
    const size_t count = std::min(kBlockRows, rows.size() - first);
    const FeatureMatrix features = WithRisks(
        encoder.Encode(table, std::span(rows).subspan(first, count)), risks.subspan(first, count));
    Uplifts some;
    for (int32_t offer = 0; offer < std::ssize(offers); ++offer)
      some.Consider(offer, offers[offer].Bounded(features));
    std::ranges::copy(some.values, &best.values[first]);
    std::ranges::copy(some.offers, &best.offers[first]);
  });
  return best;
}

void UpliftModel::Save(ModelWriter out) const {
  encoder.Save(out.Child("encoder"));
  out.Put("treatment", treatment);
  out.Put("untreated", untreated);
  out.Put("contact_cutoff", contact_cutoff);
  for (const OfferModel& offer : offers) {
    ModelWriter item = out.Append("offers");
    item.Put("name", offer.name);
    item.Put("per_risk", offer.per_risk);
    item.Put("least_risk", offer.least_risk);
    item.Put("mean_risk", offer.mean_risk);
    offer.forest.Save(item.Child("forest"));
  }
}

UpliftModel UpliftModel::Load(const ModelReader& in, const Schema& schema) {
  UpliftModel model{FeatureEncoder(in.Child("encoder"), schema),
                    {},
                    in.Get<std::string>("treatment"),
                    in.Get<std::string>("untreated"),
                    in.GetWithin("contact_cutoff", -2, 2)};
  const std::vector<int> levels = WithRisks({model.encoder.Levels(), {}}, {}).levels;
  for (const ModelReader& item : in.List("offers")) {
    model.offers.push_back({item.Get<std::string>("name"), item.GetWeight("per_risk"),
                            Forest::Load(item.Child("forest"), levels),
                            item.GetWithin("least_risk", 0, 1),
                            item.GetWithin("mean_risk", 1e-9, 1)});
  }
  in.Require(!model.offers.empty(), "offers");
  return model;
}

}  // namespace churnlab
