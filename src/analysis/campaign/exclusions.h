#pragma once

#include <set>

#include "analysis/campaign/id_set.h"
#include "churnlab/context.h"
#include "churnlab/table.h"

namespace churnlab {

// A do-not-contact list. In doubt it matches, since a wrong call does more harm than a missed one.
class Exclusions {
 public:
  // `list` has no columns if there is none. `id` is the customers' identifier, or empty.
  Exclusions(const Table& list, std::string id);

  // The list's first lines. One may name the column to match, in place of the identifier.
  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
  // By row of the batch, whether the customer is on the list.
  std::vector<bool> Match(const Table& batch);
  // Says how much of the list was found. Refuses one that matches nobody, if it is long or its
  // entries look unlike the identifiers in the table named `customers`.
  void Report(const std::string& customers, Context& context) const;

 private:
  const Column& ColumnToMatch(const Table& batch);

  std::string name_;
  std::string id_;
  std::vector<std::string> headings_;
  IdSet listed_;
  // The entries' patterns of letters and digits, and whether any customer's cell has one of them.
  std::set<std::string> shapes_;
  bool alike_ = false;
  size_t entries_ = 0;
  size_t blanks_ = 0;
  size_t matches_ = 0;
  // Whether one of `headings_` named a column.
  bool headed_ = false;
};

}  // namespace churnlab
