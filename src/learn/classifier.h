#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "store/model_file.h"
#include "table/splits.h"

namespace churnlab {

class Classifier {
 public:
  virtual ~Classifier() = default;
  // The log-odds of churn, before calibration. Safe to call from several threads.
  [[nodiscard]] virtual std::vector<double> Logits(const Table& table,
                                                   std::span<const size_t> rows) const = 0;
  virtual void Save(ModelWriter out) const = 0;
  // Whether Logits needs that feature.
  [[nodiscard]] virtual bool Reads(const std::string& /*feature*/) const { return true; }
};

// All that a classifier may learn from. Rows of `table` outside the split are not its to read.
struct LearningTask {
  const Table& table;
  const Labels& labels;
  // Settings are chosen by fitting on `train` and scoring `held_out`; the final fit uses both.
  Split split;
  const Context& context;
  // Called with the share of the work done so far.
  std::function<void(double)> progress;
  NetworkOptions network{};
  // Empty when each row is a customer.
  Groups groups{};

  // Both sides of the split, in rising order.
  [[nodiscard]] RowList Rows() const;
};

struct FittedClassifier {
  std::unique_ptr<Classifier> classifier;
  // For the split's held-out rows, from a fit that did not include them: what calibration needs.
  std::vector<double> held_out_logits;
};

std::vector<std::string> ClassifierNames();
bool IsNetworkClassifier(const std::string& name);
FittedClassifier FitClassifier(const std::string& name, const LearningTask& task);
std::unique_ptr<Classifier> LoadClassifier(const std::string& name, const ModelReader& in,
                                           const Schema& schema);

}  // namespace churnlab
