#include "models/predict/classifier.h"

#include "base/parallel.h"
#include "models/predict/baseline_classifier.h"
#include "models/predict/blend.h"
#include "models/predict/linear_classifier.h"

namespace churnlab {

void AddExplanations(std::span<const std::string> features, const ShapValues& values, double weight,
                     Explanations& total) {
  for (size_t f = 0; f < features.size(); ++f) {
    std::vector<double>& sums = total[features[f]];
    sums.resize(values[f].size());
    for (size_t row = 0; row < sums.size(); ++row) sums[row] += weight * values[f][row];
  }
}

std::vector<double> LogitsInBlocks(const Classifier& classifier, const Table& table,
                                   std::span<const size_t> rows, const Context& context) {
  constexpr size_t kBlockRows = 2048;
  std::vector<double> logits(rows.size());
  ParallelFor(context, (rows.size() + kBlockRows - 1) / kBlockRows, [&](size_t block) {
    const size_t first = block * kBlockRows;
    const std::vector<double> some =
        classifier.Logits(table, rows.subspan(first, std::min(kBlockRows, rows.size() - first)));
    std::ranges::copy(some, &logits[first]);
  });
  return logits;
}

std::unique_ptr<Classifier> LoadLinear(const ModelReader& in, const Schema& schema) {
  auto model = std::make_unique<LinearClassifier>(FeatureEncoder(in.Child("encoder"), schema));
  const auto read = [&](const std::string& key, size_t size) {
    std::vector<double> values = in.GetArray<double>(key);
    in.Require(values.size() == size && AllFinite(values), key);
    return values;
  };
  model->means = read("means", model->levels.size());
  model->scales = read("scales", model->levels.size());
  model->weights = read("weights", model->FirstWeights().back());
  model->design_means = read("design_means", model->weights.size());
  return model;
}

std::unique_ptr<Classifier> LoadBaseline(const ModelReader& in, const Schema& schema) {
  auto model = std::make_unique<BaselineClassifier>(in.Get<std::string>("feature"),
                                                    in.Get<bool>("is_chance"));
  const auto spec = std::ranges::find(schema.columns, model->feature, &ColumnSpec::name);
  in.Require(spec != schema.columns.end() && spec->type == ColumnType::kNumber &&
                 spec->role == Role::kFeature,
             "feature");
  model->mean_logit = in.GetWeight("mean_logit");
  return model;
}

std::unique_ptr<Classifier> LoadClassifier(const std::string& name, const ModelReader& in,
                                           const Schema& schema) {
  static const std::map<std::string, ClassifierLoad*> kForms = {
      {"stack", LoadStack},
      {"xgboost", LoadStack},
      {"tree", LoadStack},
      {"svm", LoadLinear},
      {"logistic", LoadLinear},
      {"blanket", LoadNetworkClassifier},
      {"tan", LoadNetworkClassifier},
      {"naive-bayes", LoadNetworkClassifier},
      {"recency", LoadBaseline},
      {"bg-nbd", LoadBaseline}};
  if (!kForms.contains(name)) in.FailUnknown("classifier", name);
  const auto load = [&](const ModelReader& part) { return kForms.at(name)(part, schema); };
  if (!in.Has("blend")) return load(in);
  const ModelReader blend = in.Child("blend");
  return std::make_unique<Blend>(load(blend.Child("first")), load(blend.Child("second")),
                                 blend.GetWithin("weight", 0, 1));
}

}  // namespace churnlab
