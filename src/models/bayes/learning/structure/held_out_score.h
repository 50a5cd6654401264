#pragma once

#include <vector>

#include "models/bayes/learning/structure/search.h"

namespace churnlab {

// How well families predict the target, each customer by the counts of all the others. Leaving out
// single rows would reward a family for finding the customer's other rows.
class HeldOutScore {
 public:
  // What one or more families say of the target.
  struct Factor {
    // By scored row and state of the target.
    std::vector<double> values;
    double parameters = 0;
  };

  explicit HeldOutScore(const Search& search);

  [[nodiscard]] Factor Nothing() const {
    return {std::vector<double>(scored_.size() * states_, 1)};
  }
  // The family holds the target. A blank parent counts as a state, in place of being summed out.
  [[nodiscard]] Factor Of(size_t child, const NodeList& parents) const;
  // The targets' log-likelihood under both factors, less a charge for the parameters.
  [[nodiscard]] double Score(const Factor& first, const Factor& second) const;

 private:
  class Tally;

  [[nodiscard]] Factor OfTarget(Observations::Patterns settings) const;
  [[nodiscard]] Factor OfChild(size_t child, Observations::Patterns settings) const;
  // Calls fill(row, values) for each scored row, with its customer taken out of both tallies.
  template <typename Fill>
  Factor LeavingOut(Tally& first, Tally& second, const Fill& fill) const;

  const Search& search_;
  const Observations& data_;
  size_t target_;
  size_t states_;
  // The customers that are scored, and their rows end to end.
  RowList customers_;
  std::vector<Observations::Entry> scored_;
};

}  // namespace churnlab
