#pragma once

#include <optional>
#include <span>

#include "data/io/typing/raw_column.h"

// What a column's cells could be, before a notation is chosen.
namespace churnlab {

// Counts cells of some kind, in rows and in entries. `first` is the first entry's index.
struct Tally {
  size_t rows = 0;
  size_t entries = 0;
  size_t first = 0;

  void Add(size_t index, const Entry& entry) {
    if (entries++ == 0) first = index;
    rows += entry.count;
  }
  [[nodiscard]] bool any() const { return entries > 0; }
};

// How well a type fits: `values` parse as it, and `strays` neither parse nor stand for "missing".
struct Fit {
  Tally values;
  Tally strays;
  bool strays_have_digits = false;

  // Whether the column has this type, its strays being only remarks such as "pending".
  [[nodiscard]] bool Convincing() const;
};

// Evidence on a choice between two notations: the decimal mark, or the order of day and month.
struct Evidence {
  // Cells that only the first notation can read, and only the second.
  Tally only_first;
  Tally only_second;
  // Cells that they read differently.
  Tally ambiguous;

  // True for the first notation, if all the evidence points one way.
  [[nodiscard]] std::optional<bool> Verdict() const {
    if (only_first.any() == only_second.any()) return std::nullopt;
    return only_first.any();
  }
  // Adds another column's evidence.
  void Merge(const Evidence& other);
};

struct NumberSurvey {
  Fit fit;
  // The decimal point, against the decimal comma.
  Evidence marks;
  // Cells that IsCode() accepts, and whether any number is written with decimals.
  Tally codes;
  bool fractions = false;
};

struct DateSurvey {
  Fit fit;
  // Day first, against month first.
  Evidence orders;
  // Cells such as 99/01/31 that need the year first, and cells that rule it out.
  Tally only_year_first;
  Tally never_year_first;
};

NumberSurvey SurveyNumbers(std::span<const Entry> entries);
DateSurvey SurveyDates(std::span<const Entry> entries);

}  // namespace churnlab
