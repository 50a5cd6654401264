#pragma once

#include <span>
#include <vector>

#include "models/bayes/learning/observations.h"

namespace churnlab {

// What becomes of a row that is blank in a conditioning variable.
enum class Blanks { kLeftOut, kOwnStratum };

// The rows, split into strata by some conditioning variables, and each stratum into cells by the
// state of a subject variable. Only cells that hold rows exist, so there are never more of them
// than rows. Rows whose subject is blank are left out.
class Strata {
 public:
  // One stratum's counts of the subject against another variable.
  struct Crosstab {
    // By cell, the subject's state.
    std::span<const State> subject_states;
    size_t other_states;
    const uint32_t* counts;
    size_t stride;

    [[nodiscard]] size_t cells() const { return subject_states.size(); }
    [[nodiscard]] uint32_t At(size_t cell, size_t other_state) const {
      return counts[other_state * stride + cell];
    }
  };

  Strata(const Observations& data, size_t subject, std::span<const size_t> given = {},
         Blanks blanks = Blanks::kLeftOut);

  // Becomes `coarser`, which may be this, split further by `variable`.
  void Refine(const Strata& coarser, size_t variable, Blanks blanks);

  // Rows where `other` is blank are left out. Safe to call from several threads.
  template <typename Visit>
  void ForEachCrosstab(size_t other, const Visit& visit) const {
    Walk(Count(other), (*data_)[other].states, visit);
  }

  // The subject's own counts, as tables of one column.
  template <typename Visit>
  void ForEachStratum(const Visit& visit) const {
    Walk(totals_.data(), 1, visit);
  }

 private:
  // By code of `other` and then by cell. Valid until this thread's next call.
  [[nodiscard]] const uint32_t* Count(size_t other) const;

  template <typename Visit>
  void Walk(const uint32_t* counts, size_t other_states, const Visit& visit) const {
    for (size_t i = 0; i + 1 < starts_.size(); ++i) {
      visit(Crosstab{std::span(states_).subspan(starts_[i], starts_[i + 1] - starts_[i]),
                     other_states, counts + starts_[i], totals_.size()});
    }
  }

  const Observations* data_;
  // By row. Cell 0 holds the rows that are left out.
  std::vector<uint32_t> cell_of_row_;
  // By cell.
  std::vector<uint32_t> totals_;
  std::vector<State> states_;
  // By stratum, its first cell; and then the number of cells.
  std::vector<uint32_t> starts_;
};

// n log n, which is 0 at 0.
double CountTimesLog(size_t count);

}  // namespace churnlab
