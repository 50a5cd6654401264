#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "models/bayes/learning/structure/search.h"

namespace churnlab {

// How well families (a node with its parents) predict the target, each customer by the counts of
// all the others. Leaving out single rows would reward finding the customer's other rows.
class HeldOutScore {
 public:
  // One or more families' part in the target's posterior, not normalised.
  struct Factor {
    // Scored rows x states of the target, row-major.
    std::vector<double> values;
    double parameters = 0;
  };

  explicit HeldOutScore(const Search& search);

  [[nodiscard]] Factor Nothing() const {
    return {std::vector<double>(scored_.size() * states_, 1)};
  }
  // The target must be `child` or a parent. A blank parent is a state, not summed out.
  // Safe to call from several threads.
  [[nodiscard]] std::shared_ptr<const Factor> Of(size_t child, const NodeList& parents) const;
  // The targets' log-likelihood under both factors, less a charge for the parameters.
  [[nodiscard]] double Score(const Factor& first, const Factor& second) const;

 private:
  class Tally;

  [[nodiscard]] Factor OfTarget(Observations::Patterns settings) const;
  [[nodiscard]] Factor OfChild(size_t child, Observations::Patterns settings) const;
  // Calls fill(row, values) for each scored row, with its customer taken out of both tallies.
  template <typename Fill>
  Factor LeavingOut(Tally& first, Tally& second, size_t parameters, const Fill& fill) const;

  const Search& search_;
  const Observations& data_;
  size_t target_;
  size_t states_;
  // The customers that are scored, and their rows end to end.
  RowList customers_;
  std::vector<Observations::Entry> scored_;
  // By child and parents. A search meets most families again in each round.
  mutable std::map<std::pair<size_t, NodeList>, std::shared_ptr<const Factor>> known_;
  mutable std::mutex mutex_;
};

}  // namespace churnlab
