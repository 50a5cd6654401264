#pragma once

// Matrix products within one team. Ours are too small for a library: a step would spend its time
// starting them. Sums are made in a fixed order, which is the same for every row.

#include "math/diffusion/cuda/device.h"

namespace churnlab::diffusion::cuda {

// A patch is kTeamRows x 4 elements of a product. Each row of these two is one of its terms: the
// outer product of the first kTeamRows elements on the left and the first four on the right.
struct PatchFactors {
  Matrix left;
  Matrix right;
};

// Sums the terms of up to kTeamThreads patches. Each thread takes a slice of one patch's terms.
template <typename Team>
class PatchSums {
 public:
  CHURNLAB_HOST_DEVICE PatchSums(Team& team, unsigned patches)
      : team_(team), patches_(patches), slices_(Least(kTeamThreads / patches, kMostSlices)) {}

  // factors(patch) gives its PatchFactors.
  template <typename Factors>
  CHURNLAB_HOST_DEVICE void Add(unsigned terms, const Factors& factors) {
    const unsigned length = DivideUp(terms, slices_);
    team_.ForEach(slices_ * patches_, [&](unsigned thread) {
      const unsigned slice = thread / patches_;
      const unsigned patch = thread % patches_;
      Patch sums{};
      AddTerms(factors(patch), slice * length, Least((slice + 1) * length, terms), sums);
      for (unsigned row = 0; row < kTeamRows; ++row) {
        Quad& partial = Partial(slice, row, patch);
        if (started_) AddTo(sums[row], partial);
        partial = sums[row];
      }
    });
    started_ = true;
  }

  // Calls take(patch, row, sums) for each row of each patch.
  template <typename Take>
  CHURNLAB_HOST_DEVICE void Finish(const Take& take) {
    team_.ForEach(kTeamRows * patches_, [&](unsigned item) {
      const unsigned row = item / patches_;
      const unsigned patch = item % patches_;
      Quad sums{};
      for (unsigned slice = 0; slice < slices_; ++slice) AddTo(sums, Partial(slice, row, patch));
      take(patch, row, sums);
    });
  }

 private:
  using Patch = std::array<Quad, kTeamRows>;
  static constexpr unsigned kMostSlices = 16;

  CHURNLAB_HOST_DEVICE Quad& Partial(unsigned slice, unsigned row, unsigned patch) {
    return team_.scratch().partial_sums[(slice * kTeamRows + row) * patches_ + patch];
  }

  CHURNLAB_HOST_DEVICE static void AddTerms(const PatchFactors& factors, unsigned begin,
                                            unsigned end, Patch& sums) {
    // So many terms are fetched before any is used, so that the waits for memory overlap.
    constexpr unsigned kFetched = 6;
    struct Term {
      std::array<Quad, kTeamRows / 4> left;
      Quad right;
    };
    for (unsigned first = begin; first < end; first += kFetched) {
      std::array<Term, kFetched> terms{};
      for (unsigned i = 0; i < kFetched; ++i) {
        if (first + i >= end) continue;
        terms[i].right = factors.right.QuadAt(first + i, 0);
        for (unsigned row = 0; row < kTeamRows; row += 4)
          terms[i].left[row / 4] = factors.left.QuadAt(first + i, row);
      }
      for (unsigned i = 0; i < kFetched; ++i) {
        for (unsigned row = 0; row < kTeamRows; ++row) {
          for (unsigned lane = 0; lane < 4; ++lane)
            sums[row].at[lane] += terms[i].left[row / 4].at[row % 4] * terms[i].right.at[lane];
        }
      }
    }
  }

  Team& team_;
  unsigned patches_;
  unsigned slices_;
  bool started_ = false;
};

// Multiplies kTeamRows x `terms` by `terms` x `columns`. Calls take(row, column, sums) for every
// fourth column, with the sums from there on.
template <typename Team, typename Take>
CHURNLAB_HOST_DEVICE void MultiplyRows(Team& team, Matrix rows, Matrix weights, unsigned terms,
                                       unsigned columns, const Take& take) {
  constexpr unsigned kPanelColumns = 256;
  const Matrix staged{team.scratch().staged.data(), kTeamRows};
  for (unsigned panel = 0; panel < columns; panel += kPanelColumns) {
    PatchSums<Team> sums(team, DivideUp(Least(columns - panel, kPanelColumns), 4));
    for (unsigned first = 0; first < terms; first += Scratch::kStagedTerms) {
      const unsigned count = Least(terms - first, Scratch::kStagedTerms);
      ForEachCell(team, 0, DivideUp(count, 4), [&](unsigned row, unsigned quad) {
        const Quad values = rows.QuadAt(row, first + 4 * quad);
        for (unsigned lane = 0; lane < 4; ++lane) staged.At(4 * quad + lane, row) = values.at[lane];
      });
      sums.Add(count, [&](unsigned patch) {
        return PatchFactors{staged, weights.From(first, panel + 4 * patch)};
      });
    }
    sums.Finish(
        [&](unsigned patch, unsigned row, Quad quad) { take(row, panel + 4 * patch, quad); });
  }
}

}  // namespace churnlab::diffusion::cuda
