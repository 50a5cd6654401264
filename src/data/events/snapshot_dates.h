#pragma once

#include "data/events/history.h"
#include "data/table/columns.h"

namespace churnlab {

// A date on which each customer gets a row.
struct SnapshotDate {
  Day day;
  // The last day of the horizon after it, or kNeverDay if that has not ended.
  Day horizon_end = kNeverDay;
  // Fitted on the events up to `day`.
  BgNbd purchases{};
};

// The days that all the sources cover.
struct Period {
  Day first = 0;
  Day today = 0;
  // The last that is known to have ended.
  Day complete = 0;
};

// Whether customers leave, or are active, only as months turn. Horizons must then be whole months,
// or some would hold two such days and some none.
bool GoesByMonth(const History& history);

// Today is `as_of`, or the last day of the logs. It is earlier, with a warning, if a log ends early
// or has too few events at its end.
Period FindPeriod(const History& history, std::optional<Day> as_of, Context& context);

// At most `most` dates, the earliest first and today last. The others are one horizon apart, so
// each label is known by the next date.
std::vector<SnapshotDate> PlanDates(const History& history, const LogRecipe& recipe,
                                    const Period& period, size_t most);

// Sets each date's `purchases`.
void FitPurchases(const History& history, std::vector<SnapshotDate>& dates, const Context& context);

// A sentence that offers a horizon, from the gaps between each customer's active days.
std::string SuggestHorizon(const History& history, const std::string& noun);

// The customers in an order that neither the files' order nor later events can change.
RowList ShuffledCustomers(const History& history);

}  // namespace churnlab
