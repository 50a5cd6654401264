#pragma once

#include <map>
#include <vector>

#include "churnlab/results.h"
#include "models/bayes/learning/observations.h"
#include "models/bayes/network.h"

namespace churnlab {

// Counts who left, among the rows with a known target, by the states of a network's nodes.
class ChurnCounts {
 public:
  ChurnCounts(const Network& network, const Observations& data, size_t target, State positive)
      : network_(network), data_(data), target_(target), positive_(positive) {}

  // Levels too rare to show without pointing at someone are put together.
  [[nodiscard]] std::vector<Segment> ByLevel(size_t node) const;

  // Up to five sizeable segments that clearly leave more often than the rest, each set by at most
  // three of the leading `members`, and mostly apart from the others.
  [[nodiscard]] std::vector<Segment> Riskiest(const NodeList& members) const;

 private:
  struct Candidate;

  void Count(size_t row, Segment& segment) const;
  // Whether the row has these states, and a known target.
  [[nodiscard]] bool Matches(size_t row, const NodeList& nodes,
                             const std::vector<State>& states) const;
  // By the nodes' states, kNoState for a blank.
  [[nodiscard]] std::map<std::vector<State>, Segment> Tally(const NodeList& nodes) const;
  // Whether enough customers have these states for a page to show them.
  [[nodiscard]] bool IsCommon(const NodeList& nodes, const std::vector<State>& states) const;
  [[nodiscard]] std::vector<Candidate> Candidates(const NodeList& members) const;
  [[nodiscard]] Segment Describe(const Candidate& candidate) const;

  const Network& network_;
  const Observations& data_;
  size_t target_;
  State positive_;
};

}  // namespace churnlab
