#pragma once

#include "analysis/audit/attack_score.h"
#include "analysis/audit/compared.h"
#include "churnlab/results.h"
#include "models/encode/similarity/neighbours.h"

namespace churnlab {

// What nearest neighbours show of some `drawn` rows. `control` holds real rows from which they were
// not learnt. Every row can be a neighbour, but only a sample of rows is asked for theirs.
class Nearness {
 public:
  Nearness(const Compared& compared, const Context& context);

  [[nodiscard]] size_t sample() const { return sample_; }
  // By row; equal for equal rows.
  [[nodiscard]] std::span<const uint64_t> hashes() const { return hashes_; }

  struct Distances {
    AttackScore closer_to_train;
    AttackScore near_copy_risk;
  };
  // Also fills in `privacy`'s dcr, nndr and mean distances.
  Distances MeasureDistances(Part drawn, Part control, Privacy& privacy) const;
  // The share of training rows that equal another.
  [[nodiscard]] double RepeatedShare() const;
  // How many of the `drawn` rows equal a training row.
  [[nodiscard]] size_t CountCopies(Part drawn) const;

  struct Attacks {
    AttackScore membership_auc;
    AttackScore inference_risk;
    // The customers who are nearer than 99% of the control customers.
    Hits most_exposed;
  };
  // From real customers' nearest `drawn` rows, guesses who was trained on, and one hidden cell.
  [[nodiscard]] Attacks Attack(Part drawn, Part control) const;

 private:
  struct Found;

  [[nodiscard]] Found Search(size_t point, Part among, size_t secret) const;
  [[nodiscard]] bool Agree(size_t column, size_t a, size_t b) const;

  const Compared& compared_;
  const Context& context_;
  Points points_;
  std::vector<uint64_t> hashes_;
  // Sorted.
  std::vector<uint64_t> train_hashes_;
  size_t sample_;
};

}  // namespace churnlab
