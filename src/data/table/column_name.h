#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/vocabulary.h"

namespace churnlab {

// A column's name, or a cell, as lower-case words without accents: "customerID" and "Customer Id 2"
// are both customer, id.
class ColumnName {
 public:
  using Choices = std::initializer_list<std::string_view>;

  explicit ColumnName(std::string_view written);

  [[nodiscard]] bool Mentions(Term term) const;
  // Whether the whole name is a word for the term, and whether its last word is.
  [[nodiscard]] bool Is(Term term) const;
  [[nodiscard]] bool EndsWith(Term term) const;
  // Whether it has the term, and nothing else but the `others`: "is_churned", or "ISCHURNED".
  [[nodiscard]] bool SaysOnly(Term term, std::initializer_list<Term> others) const;

  [[nodiscard]] bool HasWord(Choices words) const;
  [[nodiscard]] bool EndsWithWord(Choices words) const;
  // These compare the words run together, so "first_name" and "FIRSTNAME" are alike.
  [[nodiscard]] bool Is(Choices names) const;
  [[nodiscard]] bool Contains(Choices parts) const;
  // Whether it ends with a word for a customer, such as "account", and then one of the endings.
  [[nodiscard]] bool IsCustomerThen(Choices endings) const;
  // Such as "customer_id", "ACCTNO", "id_cliente" and "subscription_ref".
  [[nodiscard]] bool NamesCustomerKey() const;
  // Such as "id" and "store_id".
  [[nodiscard]] bool NamesId() const;
  [[nodiscard]] size_t size() const { return joined_.size(); }

 private:
  std::vector<std::string> words_;
  std::string joined_;
};

}  // namespace churnlab
