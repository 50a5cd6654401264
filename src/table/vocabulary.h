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
