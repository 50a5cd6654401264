#pragma once

#include "churnlab/context.h"
#include "churnlab/results.h"
#include "math/graphical/markov_field.h"
#include "models/ledger/ledger.h"
#include "models/privacy/binned_column.h"

// The code in this folder learns about the rows only by asking the ledger, so whatever it makes of
// the answers keeps the guarantee. tests/layers.cmake holds it to that.
namespace churnlab {

struct PrivateModel {
  // Those that noise did not hide. They are the field's variables.
  std::vector<BinnedColumn> columns{};
  MarkovField field{};
  size_t rounds = 0;
  PrivacyGuarantee guarantee{};
};

Budget BudgetFor(std::span<const ColumnPlan> plans, const PrivacyOptions& options);

// `customer` names the column by which the ledger groups its rows, and is empty if there is none.
PrivateModel FitPrivateModel(Ledger& ledger, std::span<const ColumnPlan> plans,
                             const std::string& customer, const PrivacyOptions& options,
                             Context& context);

}  // namespace churnlab
