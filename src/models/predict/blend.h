#pragma once

#include <array>
#include <utility>

#include "math/metrics/mixing.h"
#include "models/predict/classifier.h"

namespace churnlab {

// Two classifiers of one kind, with logits mixed as (1 - weight) * first + weight * second.
class Blend final : public Classifier {
 public:
  Blend(std::shared_ptr<const Classifier> first, std::shared_ptr<const Classifier> second,
        double weight)
      : first_(std::move(first)), second_(std::move(second)), weight_(weight) {}

  // With their weights.
  [[nodiscard]] std::array<std::pair<const Classifier*, double>, 2> Members() const {
    return {{{first_.get(), 1 - weight_}, {second_.get(), weight_}}};
  }

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override {
    return Mix(first_->Logits(table, rows), second_->Logits(table, rows), weight_);
  }

  [[nodiscard]] Explanations Explain(const Table& table,
                                     std::span<const size_t> rows) const override {
    Explanations total;
    for (const auto& [member, weight] : Members()) {
      for (const auto& [feature, values] : member->Explain(table, rows))
        AddExplanations({&feature, 1}, {values}, weight, total);
    }
    return total;
  }

  void Save(ModelWriter out) const override {
    ModelWriter blend = out.Child("blend");
    first_->Save(blend.Child("first"));
    second_->Save(blend.Child("second"));
    blend.Put("weight", weight_);
  }

  [[nodiscard]] bool Reads(const std::string& feature) const override {
    return first_->Reads(feature) || second_->Reads(feature);
  }

 private:
  std::shared_ptr<const Classifier> first_;
  std::shared_ptr<const Classifier> second_;
  double weight_;
};

}  // namespace churnlab
