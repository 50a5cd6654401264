#include "data/table/column_name.h"

#include <algorithm>
#include <cstdint>

#include "base/text.h"

namespace churnlab {
namespace {

bool Says(std::string_view word, const Wording& wording) {
  if (wording.match == Wording::Match::kStart) return word.starts_with(wording.text);
  if (wording.match == Wording::Match::kPart) return HasPart(word, wording.text);
  return word == wording.text;
}

bool IsWordFor(std::string_view word, Term term) {
  return std::ranges::count(WordingsOf(term), word, &Wording::text) > 0;
}

}  // namespace

ColumnName::ColumnName(std::string_view written) {
  const std::string name = WithoutAccents(written);
  const auto at = [&](size_t i) { return i < name.size() ? static_cast<uint8_t>(name[i]) : 0; };
  const auto is_lower = [&](size_t i) { return std::islower(at(i)) != 0; };
  const auto is_upper = [&](size_t i) { return std::isupper(at(i)) != 0; };
  const auto is_wide = [&](size_t i) { return at(i) >= 0x80; };
  bool in_word = false;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool was_in_word = in_word;
    in_word = std::isalpha(at(i)) != 0 || is_wide(i);
    if (!in_word) continue;
    const bool starts = !was_in_word || (is_upper(i) && (!is_upper(i - 1) || is_lower(i + 1)));
    if (starts) words_.emplace_back();
    words_.back() += name[i];
  }
  for (std::string& word : words_) joined_ += word = Fold(word);
}

bool ColumnName::Mentions(Term term) const {
  return std::ranges::any_of(WordingsOf(term), [&](const Wording& wording) {
    return Says(joined_, wording) || (wording.match != Wording::Match::kWhole &&
                                      std::ranges::any_of(words_, [&](const std::string& word) {
                                        return Says(word, wording);
                                      }));
  });
}

bool ColumnName::Is(Term term) const { return IsWordFor(joined_, term); }

bool ColumnName::EndsWith(Term term) const {
  return !words_.empty() && std::ranges::any_of(WordingsOf(term), [&](const Wording& wording) {
    const bool whole_name =
        wording.match == Wording::Match::kWhole || wording.match == Wording::Match::kPart;
    return Says(whole_name ? joined_ : words_.back(), wording);
  });
}

bool ColumnName::SaysOnly(Term term, std::initializer_list<Term> others) const {
  enum Reach : uint8_t { kNot, kWithoutTerm, kWithTerm };
  // By place in the joined words: where its word ends, and whether all before it is accounted for.
  std::vector<size_t> word_ends;
  for (const std::string& word : words_)
    word_ends.resize(word_ends.size() + word.size(), word_ends.size() + word.size());
  std::vector<Reach> reach(joined_.size() + 1, kNot);
  reach[0] = kWithoutTerm;
  const auto step = [&](size_t at, Term with, Reach after) {
    for (const Wording& wording : WordingsOf(with)) {
      if (!std::string_view(joined_).substr(at).starts_with(wording.text)) continue;
      const size_t end = at + wording.text.size();
      reach[end] = std::max(reach[end], after);
      // A stem may have an ending, but in a language without spaces the rest is other words.
      const bool stem = wording.match == Wording::Match::kStart ||
                        (wording.match == Wording::Match::kPart && IsAsciiLetter(wording.text[0]) &&
                         word_ends[end - 1] <= end + 3);
      if (stem) reach[word_ends[end - 1]] = std::max(reach[word_ends[end - 1]], after);
    }
  };
  for (size_t at = 0; at < joined_.size(); ++at) {
    if (reach[at] == kNot) continue;
    step(at, term, kWithTerm);
    for (const Term other : others) step(at, other, reach[at]);
  }
  return reach.back() == kWithTerm;
}

bool ColumnName::HasWord(Choices words) const {
  return std::ranges::any_of(words_, [&](const std::string& word) { return IsOneOf(word, words); });
}

bool ColumnName::EndsWithWord(Choices words) const {
  return !words_.empty() && IsOneOf(words_.back(), words);
}

bool ColumnName::Is(Choices names) const { return IsOneOf(joined_, names); }

bool ColumnName::Contains(Choices parts) const {
  return std::ranges::any_of(parts, [&](std::string_view part) { return HasPart(joined_, part); });
}

bool ColumnName::IsCustomerThen(Choices endings) const {
  std::string_view rest = joined_;
  for (const std::string& word : words_) {
    for (const Wording& customer : WordingsOf(Term::kCustomer)) {
      if (rest.starts_with(customer.text) && IsOneOf(rest.substr(customer.text.size()), endings))
        return true;
    }
    // "months_as_customer" is no customer.
    if (IsOneOf("", endings)) break;
    rest.remove_prefix(word.size());
  }
  return false;
}

bool ColumnName::NamesCustomerKey() const {
  return std::ranges::any_of(WordingsOf(Term::kKey), [&](const Wording& key) {
    // "num_accounts" and "no_user" count or deny, so only these may come first.
    const bool leads =
        IsOneOf(key.text, {"id", "numero", "codigo", "codice"}) && joined_.starts_with(key.text);
    return IsCustomerThen({key.text}) ||
           (leads && IsWordFor(std::string_view(joined_).substr(key.text.size()), Term::kCustomer));
  });
}

bool ColumnName::NamesId() const {
  return HasWord({"id", "uid", "uuid", "guid"}) || Contains({"编号"});
}

}  // namespace churnlab
