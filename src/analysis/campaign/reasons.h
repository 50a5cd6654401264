#pragma once

#include "models/predict/churn_model.h"

namespace churnlab {

struct Reasons {
  // reason_1, reason_2 and so on. A cell is empty if no further column raises the risk.
  std::vector<Column> columns;
  // By row, its first reason as a number for ReasonWriter::Kind, or -1.
  std::vector<int32_t> main;
};

// Puts a customer's largest positive SHAP values into words.
class ReasonWriter {
 public:
  ReasonWriter(const ChurnModel::Parts& model, const CampaignOptions& options);

  [[nodiscard]] Reasons Blank(size_t rows) const;
  // Writes those rows' reasons into a Blank of the table's size. The table has the model's schema.
  void Fill(const Classifier& classifier, const Table& table, std::span<const size_t> rows,
            const Context& context, Reasons& reasons) const;
  // A kind of reason, without any one customer's number: "tenure is low".
  [[nodiscard]] const std::string& Kind(int32_t kind) const { return kinds_[kind]; }
  // Empty for -1.
  [[nodiscard]] const std::string& ColumnOf(int32_t kind) const;

 private:
  struct Feature {
    const FeatureProfile* profile;
    // "tenure is "
    std::string lead;
    std::string typical;
    // " (typical: 29)"
    std::string aside;
    // The place in `kinds_` of its "missing". Its levels follow, or low, typical and high.
    int32_t first_kind;
  };

  void Word(const Feature& feature, const Column& column, size_t row, size_t place,
            Reasons& reasons) const;

  size_t count_;
  std::optional<Dating> dating_;
  std::vector<Feature> features_;
  std::vector<std::string> kinds_;
};

// Refuses a column to hide that the training table lacked: a typing slip would expose the real one.
void CheckReasonOptions(const CampaignOptions& options, std::span<const std::string> columns);

}  // namespace churnlab
