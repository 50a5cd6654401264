#pragma once

#include "data/events/event_features.h"
#include "data/table/columns.h"

namespace churnlab {

// One row for each customer and date on which they were a customer: the identifier, the date, the
// features and the label. Events on the date feed the features, and later ones only the label.
class Snapshots {
 public:
  // `today_is_last` is false if the last date is one that the user gave.
  Snapshots(const History& history, const LogRecipe& recipe, std::vector<SnapshotDate> dates,
            bool today_is_last);

  // Hands over those customers' rows in order, some thousands at a time.
  void Write(std::span<const size_t> customers, TableSink& sink, Context& context) const;
  // The customers who have a row.
  [[nodiscard]] RowList Members() const;

  struct Counts {
    size_t rows = 0;
    size_t positives = 0;
    // Customers who left before the last horizon, and those of them who were active again.
    size_t leavers = 0;
    size_t returned = 0;
  };
  [[nodiscard]] Counts Count() const;

 private:
  [[nodiscard]] bool IsMember(size_t customer, const SnapshotDate& date) const;
  // 1, 0, or NaN if the horizon has not ended.
  [[nodiscard]] double Label(size_t customer, const SnapshotDate& date,
                             const std::vector<Day>& active) const;
  [[nodiscard]] Table Make(std::span<const size_t> customers) const;
  [[nodiscard]] Column Join(size_t feature, const RowList& customers,
                            const std::vector<double>& dates) const;

  const History& history_;
  const LogRecipe& recipe_;
  std::vector<SnapshotDate> dates_;
  bool today_is_last_;
  bool has_exits_;
  std::vector<Day> first_days_;
  // By joined feature: its column, and the dates from which that is known. Either may be null.
  std::vector<std::pair<const Column*, const Column*>> joined_;
};

// The column's cell for each of the customers, from their latest row up to `dates` (by row, in
// seconds). Blank where there is none, or where `known_from` is later.
Column JoinAsOf(const History& history, size_t source, const Column& column,
                const Column* known_from, const RowList& customers,
                const std::vector<double>& dates);

}  // namespace churnlab
