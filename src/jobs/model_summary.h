#pragma once

#include <optional>
#include <string>
#include <vector>

#include "churnlab/results.h"
#include "churnlab/table.h"

namespace churnlab {

// What a model file says about itself.
struct ModelSummary {
  // How a churn model did on rows that it was not fitted on.
  struct Test {
    size_t rows;
    size_t positives;
    Estimate auc;
  };

  std::string name{};
  // "churn", "lifetime", "generator" or "network".
  std::string kind{};
  int format_version = 0;
  // The classifier, the generator or the way that the structure was learnt.
  std::string method{};
  // Empty if there is none.
  std::string target{};
  std::string positive{};
  std::vector<ColumnSpec> columns{};
  std::optional<Test> test{};
};

// Nothing if the location is not a model file. A damaged one is refused.
std::optional<ModelSummary> SummarizeModel(const std::string& location);

}  // namespace churnlab
