#pragma once

#include <algorithm>
#include <cmath>

#include "models/predict/classifier.h"

namespace churnlab {

// A linear model of standardised numbers and one-hot categories. A blank has a weight of its own.
struct LinearClassifier final : Classifier {
  explicit LinearClassifier(FeatureEncoder features)
      : encoder(std::move(features)), levels(encoder.Levels()) {}

  // By feature, the index of its first weight; and then the number of weights. The intercept is
  // weight 0. A feature has a weight for each level, or one slope, and then one for a blank.
  [[nodiscard]] std::vector<size_t> FirstWeights() const {
    std::vector<size_t> firsts = {1};
    for (const int some : levels) firsts.push_back(firsts.back() + std::max(some, 1) + 1);
    return firsts;
  }

  template <typename Visit>
  void ForEachTerm(const float* row, const Visit& visit) const {
    visit(0, 1.0);
    size_t first = 1;
    for (size_t f = 0; f < levels.size(); ++f) {
      const size_t blank = first + std::max(levels[f], 1);
      if (std::isnan(row[f])) {
        visit(blank, 1.0);
      } else if (levels[f] > 0) {
        visit(first + static_cast<size_t>(row[f]), 1.0);
      } else {
        visit(first, (row[f] - means[f]) * scales[f]);
      }
      first = blank + 1;
    }
  }

  [[nodiscard]] SparseRows Design(const FeatureMatrix& features) const {
    SparseRows design;
    design.columns.reserve(features.values.size() + features.rows());
    design.values.reserve(features.values.size() + features.rows());
    for (size_t row = 0; row < features.rows(); ++row) {
      ForEachTerm(features.Row(row),
                  [&](size_t weight, double value) { design.Add(weight, value); });
      design.EndRow();
    }
    return design;
  }

  [[nodiscard]] std::vector<double> Scores(const FeatureMatrix& features) const {
    std::vector<double> scores(features.rows());
    for (size_t row = 0; row < scores.size(); ++row) {
      ForEachTerm(features.Row(row),
                  [&](size_t weight, double value) { scores[row] += weights[weight] * value; });
    }
    return scores;
  }

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override {
    return Scores(encoder.Encode(table, rows));
  }

  [[nodiscard]] Explanations Explain(const Table& table,
                                     std::span<const size_t> rows) const override {
    const SparseRows design = Design(encoder.Encode(table, rows));
    Explanations values;
    AddExplanations(encoder.Names(), LinearShap(design, weights, design_means, FirstWeights()), 1,
                    values);
    return values;
  }

  void Save(ModelWriter out) const override {
    encoder.Save(out.Child("encoder"));
    out.PutArray("means", means);
    out.PutArray("scales", scales);
    out.PutArray("weights", weights);
    out.PutArray("design_means", design_means);
  }

  FeatureEncoder encoder;
  std::vector<int> levels;
  // By feature: a number is standardised as (value - mean) * scale.
  std::vector<double> means;
  std::vector<double> scales;
  std::vector<double> weights;
  // By weight, its term's mean over the training rows.
  std::vector<double> design_means;
};

}  // namespace churnlab
