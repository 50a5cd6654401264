#pragma once

#include "analysis/screening/stays/stays.h"

// The steps from a table to its stays, in their order. `dates` is as DateColumns gives it.
namespace churnlab {

// The name of the column of tenures, or none. If `plain_only`, a name such as "duration" is too
// little.
std::string FindTenure(const Table& table, const StayOptions& options, bool plain_only);

// Refuses a table that does not tell how long its customers stayed.
Clock ChooseClock(const Dataset& dataset, const Table& dates, const std::string& tenure,
                  const StayOptions& options, Context& context);
// The column that says from when each customer was seen, or null.
const Column* FindEntries(const Dataset& dataset, const Table& dates, const Clock& clock,
                          const StayOptions& options);

// Leaves out, with a warning, the rows that make no sense.
CustomerStays ReadStays(const Dataset& dataset, const Table& dates, const Clock& clock,
                        const StayOptions& options, std::optional<Day> as_of, Context& context);

// Sets each stay's entry. With no column and no date, it looks for a time before which the table
// has lost those who left.
void EnterLate(const Column* entries, std::optional<Day> date, const std::vector<Day>& ends,
               CustomerStays& found, Context& context);

// Adds the features that grow with the tenure, or restate it, to `found.telling`.
void FindDisguises(const Table& table, CustomerStays& found, const Context& context);

}  // namespace churnlab
