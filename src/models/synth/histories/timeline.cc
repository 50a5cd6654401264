#include "models/synth/histories/timeline.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "data/table/months.h"
#include "models/synth/column_values.h"
#include "models/synth/holdings.h"

namespace churnlab {

Timeline::Timeline(const Column& times, const Histories& histories, Owners owners) {
  const RowList rows = Concatenate(histories.customers);
  RowList holders;
  for (const size_t row : rows) holders.push_back(owners[row]);
  const std::vector<double> values = ValuesOf(times, rows);
  const std::vector<Holding> holdings = HoldingsOf(values, holders);
  const double grid = FindGrid(times.spec, values);
  step_ = std::max(grid, Resolution(times.spec));
  end_ = SafeRange(times.spec, grid, holdings).high;

  size_t common_rows = 0;
  for (const Holding& holding : holdings) {
    if (!holding.IsCommon()) continue;
    periods_.push_back(holding.value);
    common_rows += holding.rows;
  }
  double gaps = 0;
  double next_periods = 0;
  double whole_months = 0;
  for (const RowList& history : histories.customers) {
    const std::vector<double> own = ValuesOf(times, history);
    for (size_t i = 1; i < own.size(); ++i) {
      ++gaps;
      next_periods += !periods_.empty() && PlaceOf(own[i]) == PlaceOf(own[i - 1]) + 1 ? 1 : 0;
      whole_months += times.spec.type == ColumnType::kDate && own[i] > own[i - 1] &&
                              AddMonths(own[0], CalendarMonthsBetween(own[0], own[i])) == own[i]
                          ? 1
                          : 0;
    }
  }
  // Few periods, or ones that most customers go through in turn.
  constexpr size_t kFewPeriods = 60;
  if (!periods_.empty() &&
      (!times.IsNumeric() || (100 * common_rows >= 98 * rows.size() &&
                              (periods_.size() <= kFewPeriods || 2 * next_periods > gaps)))) {
    end_ = periods_.back();
    return;
  }
  periods_.clear();
  monthly_ = whole_months > 0.9 * gaps;
}

Timeline::Timeline(const ModelReader& in, const ColumnSpec& spec)
    : periods_(in.GetArray<double>("periods")),
      monthly_(in.Get<bool>("monthly")),
      step_(in.GetWithin("step", 1e-300, 1e300)),
      end_(in.Get<double>("end")) {
  in.Require(AllFinite(periods_) && std::ranges::is_sorted(periods_) &&
                 FitsColumn(periods_, spec) &&
                 (spec.type != ColumnType::kCategory || !periods_.empty()),
             "periods");
}

void Timeline::Save(ModelWriter out) const {
  out.PutArray("periods", periods_);
  out.Put("monthly", monthly_);
  out.Put("step", step_);
  out.Put("end", end_);
}

size_t Timeline::PlaceOf(double time) const {
  return std::lower_bound(periods_.begin(), periods_.end() - 1, time) - periods_.begin();
}

double Timeline::Gap(double from, double to) const {
  if (!periods_.empty()) return static_cast<double>(PlaceOf(to) - PlaceOf(from));
  return monthly_ ? CalendarMonthsBetween(from, to) : std::round((to - from) / step_);
}

double Timeline::After(double first, double gap) const {
  if (!(gap >= 0)) return kBlank;
  if (!periods_.empty()) {
    const double place = static_cast<double>(PlaceOf(first)) + gap;
    return place < static_cast<double>(periods_.size()) ? periods_[static_cast<size_t>(place)]
                                                        : kBlank;
  }
  const double time = monthly_ ? AddMonths(first, gap) : first + gap * step_;
  return time <= end_ ? time : kBlank;
}

double Timeline::Start(double time) const {
  if (!periods_.empty()) return periods_[PlaceOf(time)];
  return time <= end_ ? time : end_;
}

}  // namespace churnlab
