#include "analysis/screening/copies.h"
#include "analysis/screening/identifiers.h"
#include "analysis/screening/leaks.h"
#include "analysis/screening/spellings.h"
#include "analysis/screening/steps.h"
#include "base/parallel.h"
#include "base/remedy.h"
#include "base/text.h"
#include "data/dataset/owners.h"
#include "data/table/levels.h"

namespace churnlab {

void TidyLevels(Screening& work) {
  for (size_t i = 0; i < work.width(); ++i) {
    if (!work.IsOpen(i) || work.column(i).spec.type != ColumnType::kCategory) continue;
    const std::vector<std::string> replaced = MergeSpellings(work.column(i), LevelKey);
    if (replaced.empty()) continue;
    work.values[i] = FindDistinct(work.column(i));
    // Pages show warnings, so the example is of a common level.
    const std::vector<HolderCount> holders = CountHolders(work.values[i], work.owners.Build());
    std::string example;
    for (size_t code = 0; code < holders.size() && example.empty(); ++code) {
      const auto merged =
          std::ranges::find(replaced, work.column(i).Text(work.values[i].first_rows[code]));
      if (holders[code].IsCommon() && merged != replaced.end())
        example = fmt::format(", such as {} into {}", Quote(merged[-1]), Quote(*merged));
    }
    work.context.Warn(Message("Column {}: merged {} of a level{}. [[keep]] overrules this.",
                              work.name(i), Counted(replaced.size() / 2, "other spelling"),
                              example));
  }
}

void FindLeaks(Screening& work) {
  const Labels& labels = work.dataset.outcome.labels;
  const std::vector<RowList> folds = DealFolds(LabelledRows(labels), work.groups.Build(), labels, 5,
                                               {work.context.seed(), Purpose::kScreening});
  std::vector<std::optional<Suspicion>> suspicions(work.width());
  ParallelFor(work.context, work.width(), [&](size_t i) {
    if (!work.IsOpen(i)) return;
    suspicions[i] = FindLeak(work.column(i), work.values[i], labels, folds);
    if (work.column(i).spec.type != ColumnType::kDate) return;
    for (const Column& other : work.dataset.table.columns) {
      if (!suspicions[i] && other.spec.type == ColumnType::kNumber &&
          other.spec.role == Role::kFeature)
        suspicions[i] = FindEndDateLeak(work.column(i), other, labels, folds);
    }
  });
  for (size_t i = 0; i < work.width(); ++i) {
    const std::optional<Suspicion>& suspicion = suspicions[i];
    if (!suspicion) continue;
    // To lose what decided who had an offer biases its effect. Under a lot, to lose a column is
    // safe.
    const bool by_lot = work.dataset.treatment && work.dataset.treatment->vouched;
    if (by_lot || (suspicion->is_leak && !(work.chose_offer[i] && suspicion->auc < 0.95))) {
      work.SetAside(i, Role::kLeak, "is set aside as a leak", suspicion->evidence);
    } else {
      work.context.Warn(
          Message("Column {} may be a leak, because {}. If it was not known before the "
                  "customer left, pass it to [[drop]].",
                  work.name(i), suspicion->evidence));
    }
  }
}

void FindUnusable(Screening& work) {
  for (size_t i = 0; i < work.width(); ++i) {
    if (!work.IsOpen(i)) continue;
    if (work.values[i].size() == 0 || (work.values[i].size() == 1 && work.values[i].missing == 0)) {
      work.SetAside(i, Role::kConstant, "is not used",
                    work.values[i].size() == 0 ? "it is empty" : "it never varies");
    } else if (const std::optional<std::string> evidence =
                   FindFreeText(work.column(i), work.values[i])) {
      work.SetAside(i, Role::kFreeText, "is not used", *evidence);
    }
  }
}

void FindCopies(Screening& work) {
  std::vector<const Column*> features;
  std::vector<const DistinctValues*> feature_values;
  std::vector<const DistinctValues*> described;
  for (size_t i = 0; i < work.width(); ++i) {
    const Role role = work.column(i).spec.role;
    if (role != Role::kId && role != Role::kPersonal) described.push_back(&work.values[i]);
    if (role != Role::kFeature) continue;
    features.push_back(&work.column(i));
    feature_values.push_back(&work.values[i]);
  }
  work.dataset.summary.duplicate_rows = CountRepeats(described);
  // Where known customers have several rows each, a row that two of them share is a coincidence,
  // and joining such rows would chain everyone together.
  if (3 * CountCustomers(work.owners.Build()) <= 2 * work.dataset.table.rows()) return;
  JoinUnlikelyTwins(feature_values, work.owners);
  if (const size_t joined = JoinExactCopies(feature_values, work.context.seed(), work.groups)) {
    const std::string text = fmt::format(
        "Exact copies: {} the features of another row, more than chance gives. Copies stay on "
        "one side of every split.",
        joined == 1 ? "1 row has" : Grouped(joined) + " rows have");
    if (50 * joined >= work.dataset.table.rows()) {
      work.context.Warn(text);
    } else {
      work.context.Note(text);
    }
  }
  const NearCopies near = JoinNearCopies(features, feature_values, work.dataset.outcome.labels,
                                         work.groups, work.context);
  if (near.joined == 0) return;
  work.context.Warn(
      Message("{} rows are near copies of other rows: they differ in the target {:.2f} times as "
              "often as merely similar rows do. They stay on one side of every split, but some may "
              "have been missed, so the scores may remain optimistic. If a column names the "
              "customer, pass it to [[group]].",
              Grouped(near.joined), near.disagreement));
}

}  // namespace churnlab
