#pragma once

#include <span>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/results.h"

// Compares many models on the same rows, by one bootstrap over customers.
namespace churnlab {

// One metric: element 0 is its value on all the rows, and the rest its value on each resample.
using Draws = std::vector<double>;

struct ScoreDraws {
  Draws auc, accuracy, log_loss, f1;
};

// One split's rows. Rows with the same `groups` value are drawn together, across splits too.
struct TestedRows {
  std::vector<int8_t> labels;
  std::vector<size_t> groups;
};

class PairedBootstrap {
 public:
  PairedBootstrap(std::vector<TestedRows> splits, const Context& context);

  // `logits` are log-odds by split and row. The AUC counts only pairs within a split, since each
  // has its own model. Accuracy and F1 cut at a risk of 0.5.
  [[nodiscard]] ScoreDraws Score(const std::vector<std::vector<double>>& logits) const;

 private:
  std::vector<TestedRows> splits_;
  size_t draws_;
  // By split, rows x draws: how often each row is drawn.
  std::vector<std::vector<uint8_t>> weights_;
};

Draws Difference(Draws a, const Draws& b);

// The value with its own 95% percentile interval.
Estimate Alone(const Draws& draws);

// Intervals that hold all together with a chance of 95%: each is as many standard errors wide as
// the largest error among them needs (Westfall and Young, 1993). None is narrower than Alone's.
std::vector<Estimate> Together(std::span<const Draws> all);

}  // namespace churnlab
