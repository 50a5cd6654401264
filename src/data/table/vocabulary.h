#pragma once

#include <span>
#include <string>

// The words by which columns and their values are recognised, in English, Spanish, Portuguese,
// French, German, Italian, Dutch, Turkish, Chinese and Japanese.
namespace churnlab {

enum class Term {
  // Who a row is about, and what identifies them.
  kCustomer,
  kKey,
  // Personal columns. kName is a name of anything, and is personal alone or beside a kPerson.
  kPersonName,
  kName,
  kPerson,
  kPhone,
  kDocument,
  kAddress,
  kPassword,
  // In a cell: a kind of street.
  kStreet,

  // Outcomes. kChurn is unmistakable. The next two are also said of orders and features.
  kChurn,
  kLeaving,
  kStaying,
  kJoining,
  // An end to a stay that is not churn.
  kOtherEnding,
  // A good outcome, whose absence is churn; what a customer does with an offer; and getting none.
  kSuccess,
  kResponse,
  kUntreated,
  kAfterwards,
  kLabel,
  kStatus,
  // Words that add nothing to an outcome, as in is_churned, and what a customer may leave.
  kFiller,
  kLeftThing,
  // Words that make a column about the outcome rather than the outcome itself, as in churn_risk.
  kAboutOutcome,
  // In a level, as in "Likely to churn".
  kNotYet,
  kNegation,
  kYes,
  kNo,

  // Time. kFuture is for dates that may be yet to come.
  kDate,
  kEnd,
  kFuture,
  kPeriod,
  kMonthly,
  kYearly,
  // How long a customer has stayed, and its units.
  kTenure,
  kDays,
  kWeeks,
  kMonths,
  kQuarters,
  kYears,

  // What a row of sums is labelled.
  kTotal,

  // The columns of a log. A kSideAmount is not what the customer paid.
  kAmount,
  kPrice,
  kSideAmount,
  kQuantity,
  kKind,
  kOrder,
  // In place of a customer's identifier.
  kGuest,
  // The columns of a customer table: the date of joining, what never changes, and what is
  // overwritten whatever else its name says.
  kStart,
  kFixed,
  kLatest,
};

// One way to say a term. Letter case and accents do not count.
struct Wording {
  enum class Match {
    // A word of the text, or all its words run together.
    kWord,
    // The start of either.
    kStart,
    // Anywhere, for compounds and for languages without spaces.
    kPart,
    // All the words run together.
    kWhole
  };
  Match match;
  std::string text;
};

std::span<const Wording> WordingsOf(Term term);

}  // namespace churnlab
