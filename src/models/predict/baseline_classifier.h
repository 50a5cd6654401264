#pragma once

#include <algorithm>

#include "math/metrics/logistic.h"
#include "models/predict/classifier.h"

namespace churnlab {

// Ranks customers by one feature of their logs: the days since the last event, or a chance of none.
// A blank is a customer with no event yet, who ranks highest.
struct BaselineClassifier final : Classifier {
  BaselineClassifier(std::string column, bool chance)
      : feature(std::move(column)), is_chance(chance) {}

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override {
    // Half the last decimal of a chance, and more days than a log has.
    constexpr double kMargin = 0.00005;
    constexpr double kMostDays = 10'000;
    std::vector<double> logits = Take(table.Get(feature).numbers, rows);
    for (double& value : logits) {
      value = std::isnan(value) ? kMostDays : value;
      value = is_chance ? Logit(std::clamp(value, kMargin, 1 - kMargin))
                        : std::log1p(std::max(value, 0.0));
    }
    return logits;
  }

  [[nodiscard]] Explanations Explain(const Table& table,
                                     std::span<const size_t> rows) const override {
    std::vector<double> values = Logits(table, rows);
    for (double& value : values) value -= mean_logit;
    return {{feature, values}};
  }

  void Save(ModelWriter out) const override {
    out.Put("feature", feature);
    out.Put("is_chance", is_chance);
    out.Put("mean_logit", mean_logit);
  }

  [[nodiscard]] bool Reads(const std::string& column) const override { return column == feature; }

  std::string feature;
  bool is_chance;
  double mean_logit = 0;
};

}  // namespace churnlab
