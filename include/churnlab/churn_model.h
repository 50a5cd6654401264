#pragma once

#include <memory>
#include <string>

#include "churnlab/results.h"

namespace churnlab {

// Gives customers their risk of churn. It is immutable, cheap to copy and safe to share by threads.
// It holds real values, and is as confidential as its table. A program that uses only this and io.h
// can link churnlab::scoring, which has no training code.
class ChurnModel {
 public:
  // Defined inside the library only.
  struct Parts;

  static ChurnModel Load(const std::string& path);
  static ChurnModel Deserialize(std::string bytes);

  // The bytes of a model file.
  [[nodiscard]] std::string Serialize() const;
  // An earlier file at `path` stays whole if this fails.
  void Save(const std::string& path) const;

  // The target's value for a customer who left.
  [[nodiscard]] std::string positive() const;

  // Writes one row of `scores` for each row read, in order; and to `calls`, if given, those to
  // contact, best first. Memory is bounded, unless the customers must be ranked.
  ScoringSummary Score(TableSource& customers, const CampaignOptions& options, TableSink& scores,
                       Context& context, TableSink* calls = nullptr) const;
  [[nodiscard]] Evaluation Evaluate(TableSource& customers, const EvaluateOptions& options,
                                    Context& context) const;

 private:
  explicit ChurnModel(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace churnlab
