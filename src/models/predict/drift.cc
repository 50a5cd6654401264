#include "models/predict/drift.h"

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "math/metrics/shift.h"

namespace churnlab {

void DriftWatch::Add(const Table& batch) {
  for (size_t i = 0; i < profile_.size(); ++i) {
    const Column& column = batch.Get(profile_[i].name);
    profile_[i].Count(column, seen_[i].counts);
    seen_[i].unread += static_cast<double>(column.unread);
    if (!seen_[i].levels.empty()) continue;
    for (const int32_t code : profile_[i].common)
      seen_[i].levels.push_back(column.spec.levels[code]);
  }
  rows_ += static_cast<double>(batch.rows());
}

// A small batch has a large PSI by chance, so a shift must also be more than chance gives.
ColumnDrift DriftWatch::Judge(const FeatureProfile& feature, const Seen& seen) const {
  constexpr double kWatchFrom = 0.1;
  constexpr double kActFrom = 0.25;
  constexpr double kFalseAlarmsPerBatch = 0.001;
  const auto is_sure = [&](const Shift& shift) {
    return shift.p_value < kFalseAlarmsPerBatch / static_cast<double>(profile_.size());
  };
  const Shift shift = MeasureShift(feature.counts, seen.counts);
  ColumnDrift drift{feature.name, shift.psi, seen.unread / rows_};

  const double trained = std::accumulate(feature.counts.begin(), feature.counts.end(), 0.0);
  const bool many_unseen =
      seen.unread * trained > feature.lone_levels * rows_ &&
      is_sure(MeasureShift(
          std::array{feature.lone_levels, std::max(0.0, trained - feature.lone_levels)},
          std::array{seen.unread, rows_ - seen.unread}));
  for (size_t bin = 0; many_unseen && bin < seen.levels.size(); ++bin) {
    const double expected = feature.counts[bin] / trained * rows_;
    if (seen.counts[bin] <= expected / 10 && seen.unread >= expected / 4)
      drift.renamed.push_back(seen.levels[bin]);
  }
  if (is_sure(shift) && shift.psi >= kWatchFrom) drift.level = ColumnDrift::Level::kWatch;
  if ((is_sure(shift) && shift.psi >= kActFrom) || !drift.renamed.empty())
    drift.level = ColumnDrift::Level::kDrifted;
  return drift;
}

void DriftWatch::RequireUsable(const FeatureProfile& feature, const Seen& seen,
                               const ColumnDrift& drift, const std::string& table_name) const {
  constexpr double kLeastImportance = 0.05;
  constexpr double kMostLost = 0.2;
  constexpr double kFewestRows = 20;
  double importance = 0;
  for (const FeatureProfile& other : profile_) importance += other.importance;
  if (rows_ < kFewestRows || feature.importance <= kLeastImportance * importance) return;
  const double trained = std::accumulate(feature.counts.begin(), feature.counts.end(), 0.0);
  const std::string lead =
      fmt::format("{}, column {}, which the model relies on", table_name, Quote(feature.name));
  if (!drift.renamed.empty()) {
    Fail(
        "{}: it has all but lost {}, and has new levels. If those are new names, restore the "
        "old ones; otherwise train again.",
        lead, QuoteList(drift.renamed, 5));
  }
  // A number that cannot be read is counted among the blanks, and may be as common as at training.
  const double usual = (seen.levels.empty() && feature.lone_levels == 0 ? feature.counts.back()
                                                                        : feature.lone_levels) /
                       trained;
  if (drift.unseen > usual + kMostLost) {
    Fail(
        "{}: {:.0f}% of its cells cannot be read, or are levels new to the model. Correct the "
        "export, or train again.",
        lead, 100 * drift.unseen);
  }
  if (seen.counts.back() == rows_ && 2 * feature.counts.back() < trained)
    Fail("{}, is blank in every row. Fill it in, or train again with [[drop]].", lead);
}

std::vector<ColumnDrift> DriftWatch::Measure() const {
  std::vector<ColumnDrift> columns;
  for (size_t i = 0; i < profile_.size() && rows_ > 0; ++i) {
    if (!profile_[i].grows) columns.push_back(Judge(profile_[i], seen_[i]));
  }
  return columns;
}

Drift DriftWatch::Finish(const TableSource& table, Context& context) const {
  Drift drift;
  for (size_t i = 0; i < profile_.size(); ++i) {
    if (profile_[i].grows) continue;
    drift.columns.push_back(Judge(profile_[i], seen_[i]));
    if (!table.IsPiece()) RequireUsable(profile_[i], seen_[i], drift.columns.back(), table.name());
  }
  std::ranges::stable_sort(drift.columns, std::greater(), &ColumnDrift::psi);
  for (const ColumnDrift& column : drift.columns) {
    if (!column.renamed.empty()) {
      context.Warn(fmt::format(
          "Column {} has all but lost {}, common at training, and has new levels. If they are new "
          "names, restore the old ones or train again: these scores are unreliable.",
          Quote(column.column), QuoteList(column.renamed, 5)));
    } else if (column.level == ColumnDrift::Level::kDrifted) {
      context.Warn(
          fmt::format("Column {} has drifted since training (PSI {:.2f}). Check the "
                      "export, or train again on recent customers.",
                      Quote(column.column), column.psi));
    }
  }
  return drift;
}

}  // namespace churnlab
