#pragma once

#include "churnlab/context.h"
#include "models/predict/forest.h"

namespace churnlab {

// How far one offer lowers the risk: a line in the risk, and trees on the features and the risk.
struct OfferModel {
  // `features` is from WithRisks. Unless they are one common effect, the uplifts are then bounded,
  // so that they take no risk below 0 or above 1.
  [[nodiscard]] std::vector<double> Unbounded(const FeatureMatrix& features) const;
  [[nodiscard]] std::vector<double> Bounded(const FeatureMatrix& features) const;

  std::string name{};
  double per_risk = 0;
  // Its base is the intercept.
  Forest forest{};
  // Where only the risky were in the campaign: the least risk that it tested, and the mean. Below
  // the least, the save rate is taken to hold, and so the uplift falls with the risk.
  double least_risk = 0;
  double mean_risk = 1;
};

// The features, and then each row's risk as one more number.
FeatureMatrix WithRisks(const FeatureMatrix& features, std::span<const double> risks);
inline double RiskIn(const FeatureMatrix& features, size_t row) {
  return features.Row(row)[features.width() - 1];
}

// By row: the uplift of the best offer, and that offer's place in the model.
struct Uplifts {
  // Keeps the better of each row's offer so far and this one.
  void Consider(int32_t offer, const std::vector<double>& uplifts);

  std::vector<double> values{};
  std::vector<int32_t> offers{};
};

struct UpliftModel {
  static UpliftModel Load(const ModelReader& in, const Schema& schema);
  void Save(ModelWriter out) const;

  // `risks` is by row of the table.
  [[nodiscard]] Uplifts Predict(const Table& table, std::span<const double> risks,
                                const Context& context) const;

  FeatureEncoder encoder;
  std::vector<OfferModel> offers{};
  // The column of offers at training, and its value for none.
  std::string treatment{}, untreated{};
  // The merit above which the top tenth of the training rows lay.
  double contact_cutoff = 0;
};

// What the list goes by if customers have no value: the uplift and, where that ties, the risk.
inline double Merit(double uplift, double risk) {
  return uplift > 0 ? uplift + 1e-9 * risk : uplift;
}

}  // namespace churnlab
