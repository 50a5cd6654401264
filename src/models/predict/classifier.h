#pragma once

#include <map>
#include <memory>

#include "churnlab/context.h"
#include "models/predict/shap.h"

namespace churnlab {

// SHAP values in log-odds, by feature's name and then by row.
using Explanations = std::map<std::string, std::vector<double>>;

// Adds `weight` times `values[f]` to `total[features[f]]`, for each f.
void AddExplanations(std::span<const std::string> features, const ShapValues& values, double weight,
                     Explanations& total);

// A trained, immutable model of churn. Tables are coded as its training table was.
class Classifier {
 public:
  virtual ~Classifier() = default;
  // The log-odds of churn, before calibration. Safe to call from several threads.
  [[nodiscard]] virtual std::vector<double> Logits(const Table& table,
                                                   std::span<const size_t> rows) const = 0;
  // For each of the rows, what each feature adds to the average logit.
  [[nodiscard]] virtual Explanations Explain(const Table& table,
                                             std::span<const size_t> rows) const = 0;
  // The same to about six digits, which is enough to rank them, and may be quicker.
  [[nodiscard]] virtual Explanations ExplainRoughly(const Table& table,
                                                    std::span<const size_t> rows) const {
    return Explain(table, rows);
  }
  virtual void Save(ModelWriter out) const = 0;
  // Whether Logits needs that feature.
  [[nodiscard]] virtual bool Reads(const std::string& /*feature*/) const { return true; }
};

// As Classifier::Logits, in bounded memory and on the context's threads.
std::vector<double> LogitsInBlocks(const Classifier& classifier, const Table& table,
                                   std::span<const size_t> rows, const Context& context);

// The forms in which classifiers are saved.
using ClassifierLoad = std::unique_ptr<Classifier>(const ModelReader& in, const Schema& schema);
ClassifierLoad LoadStack, LoadLinear, LoadNetworkClassifier, LoadBaseline;

// `name` is that of the learner that made it.
std::unique_ptr<Classifier> LoadClassifier(const std::string& name, const ModelReader& in,
                                           const Schema& schema);

}  // namespace churnlab
