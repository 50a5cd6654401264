#pragma once

#include <optional>
#include <string>

#include "data/dataset/dataset.h"

// What a column says about who left. Only names and values decide that, never counts or position.
namespace churnlab {

struct OutcomeColumn {
  // A category in which "Yes" and "YES" are one level, and NA is a blank.
  Column column;
  // By level. Those who have only just joined have no label.
  Labels level_labels{};
  // The commonest level that means "left". Empty if the words do not say.
  std::string positive{};
  // Completes "..., because".
  std::string evidence{};
  // The real column holds the dates on which customers left, and is blank for the others.
  bool exit_dates = false;

  // By row.
  [[nodiscard]] Labels RowLabels() const;
};

// `as_of` is the date after which an exit has not happened yet. `trust_yes` takes yes, true or 1
// for leaving under a name that says neither.
OutcomeColumn ReadOutcome(const Column& column, std::optional<double> as_of, bool trust_yes);

// Makes the level of --positive the one that means "left". Refuses an unknown level.
void SetPositive(OutcomeColumn& outcome, const std::string& level, const std::string& table_name);

// Says why `positive` is empty, and what to do.
std::string DescribeUnsettled(const OutcomeColumn& outcome, const std::string& table_name);

enum class Said { kNothing, kLeft, kStayed, kJoined };

// Of a name or a level, such as "Not renewed".
Said OutcomeIn(std::string_view text);

}  // namespace churnlab
