#pragma once

#include "analysis/campaign/past_list.h"
#include "models/predict/churn_model.h"

namespace churnlab {

// Keeps those who had an offer out of an evaluation. The list, or else a model's own column of
// offers, says who they are. Its arguments must outlive it.
class UntreatedRows {
 public:
  UntreatedRows(const ChurnModel::Parts& model, const Table& list);

  void AlsoReadOffers(Schema& schema) const;
  // Of `rows`, the untreated. A list takes the riskiest, so each of its controls comes so often
  // that they stand for all of it.
  RowList Keep(const Table& batch, const RowList& rows, const Labels& labels);
  // Nothing if nobody had an offer. Refuses a list that has none of the customers.
  [[nodiscard]] std::optional<Evaluation::Untreated> Finish(const std::string& table) const;

 private:
  const ChurnModel::Parts& model_;
  std::string list_name_;
  std::optional<PastList> list_;
  Evaluation::Untreated counts_;
  size_t listed_ = 0;
  double owed_ = 0.5;
};

}  // namespace churnlab
