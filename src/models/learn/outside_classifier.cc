#include "models/learn/outside_classifier.h"

#include <stdexcept>

#include "base/fail.h"
#include "base/text.h"
#include "math/metrics/logistic.h"

namespace churnlab {
namespace {

class OutsideClassifier final : public Classifier {
 public:
  OutsideClassifier(std::string name, Predictor predict)
      : name_(std::move(name)), predict_(std::move(predict)) {}

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override {
    // Votes and pure leaves give exactly 0 and 1.
    constexpr double kSurest = 1e-6;
    if (rows.empty()) return {};
    std::vector<double> values = predict_(FeaturesOf(table, rows));
    const auto is_chance = [](double value) { return value >= 0 && value <= 1; };
    if (values.size() != rows.size() || !std::ranges::all_of(values, is_chance))
      Fail("The classifier {} must give one probability, from 0 to 1, for each row.", Quote(name_));
    for (double& value : values) value = Logit(std::clamp(value, kSurest, 1 - kSurest));
    return values;
  }

  [[nodiscard]] Explanations Explain(const Table& /*table*/,
                                     std::span<const size_t> /*rows*/) const override {
    throw std::logic_error(name_ + " cannot explain");
  }

  void Save(ModelWriter /*out*/) const override {
    throw std::logic_error(name_ + " cannot be saved");
  }

 private:
  std::string name_;
  Predictor predict_;
};

}  // namespace

FittedClassifier FitOutside(const std::string& name, const ClassifierFactory& factory,
                            const LearningTask& task) {
  return FitTwice(task, [&](const RowList& rows, double /*done*/) {
    return std::make_unique<OutsideClassifier>(
        name, factory(FeaturesOf(task.dataset.table, rows), Take(task.dataset.outcome.labels, rows),
                      task.churner_weight, task.context));
  });
}

}  // namespace churnlab
