#include "math/metrics/paired.h"

#include "base/parallel.h"
#include "math/metrics/bootstrap.h"
#include "math/metrics/logistic.h"
#include "math/metrics/metrics.h"

namespace churnlab {
namespace {

// Sums under every draw's weights at once.
struct Sums {
  explicit Sums(size_t draws)
      : pairs(draws), ordered(draws), loss(draws), flagged(2, Draws(draws)), all(2, Draws(draws)) {}

  void AddSplit(const std::vector<double>& logits, const std::vector<int8_t>& labels,
                const std::vector<uint8_t>& weights) {
    const size_t draws = loss.size();
    const std::vector<size_t> order = FallingOrder(logits);
    std::vector<Draws> above(2, Draws(draws));
    std::vector<Draws> tied = above;
    for (size_t i = 0; i < order.size(); ++i) {
      const size_t row = order[i];
      const uint8_t* weight = &weights[row * draws];
      const double own_loss = std::min(LossAtLogit(logits[row], labels[row]), -std::log(kSurest));
      Draws& like = tied[labels[row] == 1 ? 1 : 0];
      for (size_t d = 0; d < draws; ++d) like[d] += weight[d];
      for (size_t d = 0; d < draws; ++d) loss[d] += own_loss * weight[d];
      if (i + 1 < order.size() && logits[order[i + 1]] == logits[row]) continue;
      for (size_t d = 0; d < draws; ++d) ordered[d] += tied[0][d] * (above[1][d] + tied[1][d] / 2);
      for (const size_t label : {0, 1}) {
        if (logits[row] >= 0) Add(tied[label], flagged[label]);
        Add(tied[label], above[label]);
        std::fill(tied[label].begin(), tied[label].end(), 0);
      }
    }
    for (size_t d = 0; d < draws; ++d) pairs[d] += above[0][d] * above[1][d];
    for (const size_t label : {0, 1}) Add(above[label], all[label]);
  }

  static void Add(const Draws& some, Draws& total) {
    for (size_t d = 0; d < total.size(); ++d) total[d] += some[d];
  }

  // Of a churner and a stayer, and those of them in the right order.
  Draws pairs, ordered;
  Draws loss;
  // By label.
  std::vector<Draws> flagged, all;
};

double StandardError(const Draws& draws) {
  double squares = 0;
  for (const double draw : draws) squares += std::pow(draw - draws[0], 2);
  return std::sqrt(squares / static_cast<double>(draws.size() - 1));
}

}  // namespace

PairedBootstrap::PairedBootstrap(std::vector<TestedRows> splits, const Context& context)
    : splits_(std::move(splits)) {
  size_t rows = 0;
  for (const TestedRows& split : splits_) rows += split.labels.size();
  draws_ = 1 + ResamplesFor(rows);
  for (const TestedRows& split : splits_) {
    std::vector<uint8_t>& weights = weights_.emplace_back(split.groups.size() * draws_, 1);
    ParallelFor(context, split.groups.size(), [&](size_t row) {
      for (size_t d = 1; d < draws_; ++d)
        weights[row * draws_ + d] =
            static_cast<uint8_t>(TimesDrawn(context.seed(), d - 1, split.groups[row]));
    });
  }
}

ScoreDraws PairedBootstrap::Score(const std::vector<std::vector<double>>& logits) const {
  Sums sums(draws_);
  for (size_t s = 0; s < splits_.size(); ++s)
    sums.AddSplit(logits[s], splits_[s].labels, weights_[s]);
  ScoreDraws scores;
  for (size_t d = 0; d < draws_; ++d) {
    const double rows = std::max(sums.all[0][d] + sums.all[1][d], 1.0);
    const double found = sums.flagged[1][d];
    const double false_alarms = sums.flagged[0][d];
    scores.auc.push_back(sums.pairs[d] > 0 ? sums.ordered[d] / sums.pairs[d] : 0.5);
    scores.accuracy.push_back((found + sums.all[0][d] - false_alarms) / rows);
    scores.log_loss.push_back(sums.loss[d] / rows);
    scores.f1.push_back(2 * found / std::max(found + false_alarms + sums.all[1][d], 1.0));
  }
  return scores;
}

Draws Difference(Draws a, const Draws& b) {
  for (size_t d = 0; d < a.size(); ++d) a[d] -= b[d];
  return a;
}

Estimate Alone(const Draws& draws) {
  return PercentileInterval(draws[0], {draws.begin() + 1, draws.end()});
}

std::vector<Estimate> Together(std::span<const Draws> all) {
  if (all.empty()) return {};
  std::vector<double> largest(all[0].size() - 1);
  for (const Draws& draws : all) {
    const double error = StandardError(draws);
    for (size_t d = 1; d < draws.size() && error > 0; ++d)
      largest[d - 1] = std::max(largest[d - 1], std::abs(draws[d] - draws[0]) / error);
  }
  std::ranges::sort(largest);
  const double errors = largest[largest.size() * 19 / 20];
  std::vector<Estimate> estimates;
  for (const Draws& draws : all) {
    const Estimate alone = Alone(draws);
    const double margin = errors * StandardError(draws);
    estimates.push_back({alone.value, std::min(alone.low, alone.value - margin),
                         std::max(alone.high, alone.value + margin)});
  }
  return estimates;
}

}  // namespace churnlab
