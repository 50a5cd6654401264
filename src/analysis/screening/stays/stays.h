#pragma once

#include "data/dataset/clock.h"
#include "data/dataset/dataset.h"
#include "math/survival/stay.h"

// What a table says about how long its customers stayed.
namespace churnlab {

struct CustomerStays {
  Clock clock{};
  // By stay, of which a weighted row has several: the row that describes it, and the day on which
  // it began or kNeverDay.
  std::vector<Stay> stays{};
  RowList rows{};
  std::vector<Day> starts{};
  // As in SurvivalCurves.
  double from = 0;
  bool rounded_down = false;
  // In a panel, what a period adds to the tenure.
  double tenure_per_row = 0;

  // The rows that stand for customers today; and by row of the table, as in ClockReadings.
  RowList current{};
  std::vector<double> tenures{};
  Labels ended{};

  // The features that tell the tenure or the ending, and so may not predict them: each one's place
  // in the table, and why.
  std::vector<std::pair<size_t, std::string>> telling{};
};

// As Screen, with no feature left that gives the length of a stay away.
std::pair<Dataset, CustomerStays> ScreenStays(Table table, const RoleOptions& roles,
                                              const StayOptions& options, Context& context);

// Screening rewrites dates, so FindStays needs these from before.
Table DateColumns(const Table& table);
// For a table that was screened for churn. Nothing unless it plainly has stays that can be used, or
// the options name them.
std::optional<CustomerStays> FindStays(const Dataset& dataset, const Table& dates,
                                       const StayOptions& options, const std::string& as_of,
                                       Context& context);

}  // namespace churnlab
