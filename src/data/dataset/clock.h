#pragma once

#include "base/store/model_file.h"
#include "churnlab/context.h"
#include "data/dataset/splits.h"
#include "data/dataset/time_unit.h"

namespace churnlab {

// How a table tells each customer's tenure: by a column of them; or else from the start to the end
// or to today; or else by counting a panel's periods. A column's name is empty if there is none.
struct Clock {
  static Clock Load(const ModelReader& in);
  void Save(ModelWriter out) const;

  TimeUnit unit = TimeUnit::kUnknown;
  std::string tenure{}, start{}, end{};
  // `period` is set only for a panel, which has an `id` too.
  std::string id{}, period{};
  // The column that shows the endings that are not churn, and their LevelKeys.
  std::string ending{};
  std::vector<std::string> other_endings{};
  // At training; kAlways without dates.
  Day today = kAlways;
};

// What a clock's columns say, by row.
class ClockReadings {
 public:
  explicit ClockReadings(const Clock& clock) : clock_(clock) {}

  // A column that the batch lacks is blank. `labels` say who has left.
  void Add(const Table& batch, const Labels& labels);
  // The latest day that the dates show to have passed; kAlways if there are none.
  [[nodiscard]] Day Today() const;
  // Fills in `tenures`, and forgets what is dated after `today`.
  void Settle(Day today);

  // Of a panel: each customer's rows, from the earliest.
  [[nodiscard]] std::vector<RowList> Histories() const;
  // The rows that stand for customers today: all, or each one's latest in a panel. Whoever is
  // absent from a panel's last period is then marked as having ended.
  RowList TakeCurrentRows(Context& context);

  // Whether the stay has ended, in any way; and whether not by churn.
  Labels ended;
  std::vector<bool> other;
  // NaN if unknown, and negative for an end before the start.
  std::vector<double> tenures;
  // kNeverDay if blank. A panel has the starts of its periods, if they are dates.
  std::vector<Day> starts, ends, period_starts;
  // Of a panel, as PeriodAt gives them; NaN for a row that does not count.
  std::vector<double> periods;

 private:
  void CountPeriods();

  const Clock& clock_;
  std::vector<size_t> customers_;
};

}  // namespace churnlab
