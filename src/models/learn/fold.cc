#include "models/learn/fold.h"

#include <algorithm>

#include "base/fail.h"

namespace churnlab {

TrainingFold::TrainingFold(const Dataset& source, const RowList& rows, uint64_t seed, bool refits)
    : dataset(source) {
  constexpr size_t kParts = 5;
  // The last part is the lightest, so it never takes a group that holds most of the churners.
  inner = HoldOut(DealFolds(rows, source.customers.groups, source.outcome.labels, kParts,
                            {seed, Purpose::kValidationSplit}),
                  kParts - 1);
  final_rows = refits ? rows : inner.train;
  const Labels trained = Take(source.outcome.labels, inner.train);
  const auto churners = std::ranges::count(trained, 1);
  if (inner.held_out.empty() || churners == 0 || churners == std::ssize(trained)) {
    Fail(
        "{} has too few separate customers to validate a model: some split is left without those "
        "who left or those who stayed. Check [[group]], [[id]] and [[time]].",
        source.table.name);
  }
}

}  // namespace churnlab
