#include "data/dataset/validation_plan.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "data/dataset/as_of.h"

namespace churnlab {
namespace {

constexpr size_t kFolds = 5;

// The first of the latest periods, which together hold a fifth of the labelled rows.
int32_t FirstTestedPeriod(const DistinctValues& periods, const RowList& labelled) {
  std::vector<size_t> counts(periods.size());
  for (const size_t row : labelled) {
    if (periods.codes[row] != kMissingCode) ++counts[periods.codes[row]];
  }
  auto first = static_cast<int32_t>(periods.size());
  for (size_t tested = 0; first > 1 && kFolds * tested < labelled.size();)
    tested += counts[--first];
  return first;
}

// Dates made from logs are tested one at a time while that is enough: across dates, an AUC also
// rewards guessing the season.
int32_t FirstTestedDate(const DistinctValues& dates, const RowList& labelled,
                        const Labels& labels) {
  constexpr size_t kEnoughOfEach = 200;
  const int32_t earliest = FirstTestedPeriod(dates, labelled);
  auto first = static_cast<int32_t>(dates.size()) - 1;
  for (std::array<size_t, 2> counts{}; first > earliest; --first) {
    for (const size_t row : labelled) counts.at(labels[row]) += dates.codes[row] == first ? 1 : 0;
    if (std::ranges::min(counts) >= kEnoughOfEach) break;
  }
  return first;
}

void RequireChurners(const RowList& rows, const Dataset& dataset, size_t least,
                     std::string_view when) {
  const auto churners = static_cast<size_t>(
      std::ranges::count_if(rows, [&](size_t row) { return dataset.outcome.labels[row] == 1; }));
  if (std::min(churners, rows.size() - churners) >= least) return;
  Fail("{} has {} who left and {} who stayed{}. At least {} of each are needed; add more history.",
       dataset.table.name, Counted(churners, "customer"), Grouped(rows.size() - churners), when,
       least);
}

void ValidateForward(const Dataset& dataset, const Column& time, ValidationPlan& plan) {
  const DistinctValues periods = FindDistinct(time);
  if (periods.size() < 2 || !IsInTimeOrder(time)) {
    Fail(
        "[[time]] needs two or more periods in a known order: dates, numbers, or text such as "
        "2023-Q1. Column {} has {}.",
        Quote(time.spec.name),
        time.IsNumeric() || periods.size() < 2 ? Counted(periods.size(), "value")
                                               : QuoteList(time.spec.levels, 4));
  }
  const int32_t first = dataset.logs ? FirstTestedDate(periods, plan.tested, dataset.outcome.labels)
                                     : FirstTestedPeriod(periods, plan.tested);
  // A panel whose labels are all about what came after it has no earlier outcome to learn from.
  if (dataset.as_of.is_panel && std::ranges::none_of(plan.tested, [&](size_t row) {
        return dataset.outcome.labels[row] == 1 && periods.codes[row] < first;
      }))
    return;
  plan.tested_from = time.Text(periods.first_rows[first]);
  const auto not_earlier = [&](size_t row) {
    return periods.codes[row] == kMissingCode || periods.codes[row] >= first;
  };
  RowList earlier = plan.tested;
  std::erase_if(earlier, not_earlier);
  RequireChurners(earlier, dataset, kMinChurners, " before " + Printable(plan.tested_from));
  std::erase_if(plan.tested, [&](size_t row) { return periods.codes[row] < first; });
  RequireChurners(plan.tested, dataset, 2, fmt::format(" from {} on", Printable(plan.tested_from)));
  for (Split& split : plan.splits) std::erase_if(split.train, not_earlier);
}

}  // namespace

ValidationPlan PlanValidation(const Dataset& dataset, uint64_t seed, uint32_t deal) {
  ValidationPlan plan;
  plan.tested = LabelledRows(dataset.outcome.labels);
  RequireChurners(plan.tested, dataset, kMinChurners, "");
  const std::vector<RowList> folds =
      DealFolds(AllRows(dataset.table.rows()), dataset.customers.groups, dataset.outcome.labels,
                kFolds, {seed, Purpose::kFolds, deal});
  for (size_t fold = 0; fold < kFolds; ++fold) {
    Split& split = plan.splits.emplace_back(HoldOut(folds, fold));
    std::erase_if(split.train,
                  [&](size_t row) { return dataset.outcome.labels[row] == kUnknownLabel; });
  }
  if (dataset.as_of.periods)
    ValidateForward(dataset, dataset.table.columns[*dataset.as_of.periods], plan);
  plan.tested = dataset.Weighted(plan.tested);
  for (Split& split : plan.splits) split.train = dataset.Weighted(split.train);
  return plan;
}

}  // namespace churnlab
