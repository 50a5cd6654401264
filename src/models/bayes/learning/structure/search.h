#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <set>

#include "churnlab/context.h"
#include "churnlab/options.h"
#include "models/bayes/dag.h"
#include "models/bayes/learning/independence.h"

namespace churnlab {

enum class Score { kBdeu, kBic };

struct SearchSettings {
  Statistic statistic = Statistic::kG2;
  double alpha = NetworkOptions().alpha;
  size_t most_conditions = NetworkOptions().max_conditions;
  Score score = Score::kBdeu;
  // The Dirichlet prior, in rows, of the probability tables that will be estimated.
  double prior = NetworkOptions().prior;
};

// The arcs that the user requires or forbids.
struct ArcRules {
  Dag required;
  std::set<NodePair> forbidden{};

  [[nodiscard]] bool Allow(size_t from, size_t to) const { return !forbidden.contains({from, to}); }
  [[nodiscard]] bool AllowJoining(size_t a, size_t b) const { return Allow(a, b) || Allow(b, a); }
};

// What every search for a structure is given. Ties go to the lower-numbered node.
struct Search {
  const Observations& data;
  const SearchSettings& settings;
  const ArcRules& rules;
  std::optional<size_t> target;
  const Context& context;
  // Whether only the target's prediction matters, so that other columns need no arcs.
  bool only_to_predict = false;
  // Called with a rough share of the work done.
  std::function<void(double)> progress = [](double) {};
  // Whether `data` is a bootstrap sample.
  bool resampled = false;
  // Tests made and families scored.
  mutable std::atomic<size_t> tests = 0;

  [[nodiscard]] Association Test(const Strata& strata, size_t other) const {
    ++tests;
    Association test = Associate(strata, other, settings.statistic);
    // Resampling adds about one to the statistic for each degree of freedom, which would put
    // unrelated columns in most samples' networks.
    if (resampled) test.statistic = std::max(test.statistic - test.degrees_of_freedom, 0.0);
    return test;
  }
};

// PC-stable (Colombo and Maathuis, 2014).
Dag SearchPc(const Search& search);
Dag SearchHillClimb(const Search& search);
// These need a target.
Dag SearchBlanket(const Search& search);
Dag SearchTan(const Search& search);
Dag SearchNaive(const Search& search);

}  // namespace churnlab
