#include "math/metrics/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/parallel.h"
#include "math/metrics/bootstrap.h"
#include "math/metrics/logistic.h"

namespace churnlab {
namespace {

using Values = std::array<double, kMetrics.size()>;

struct RankedRow {
  double score;
  size_t group;
  bool positive;
};

// A bootstrap sorts once, and then reads the rows in that order under many weights.
std::vector<RankedRow> Rank(std::span<const double> scores, std::span<const int8_t> labels,
                            std::span<const size_t> groups = {}) {
  std::vector<RankedRow> ranked;
  ranked.reserve(scores.size());
  for (const size_t row : FallingOrder(scores))
    ranked.push_back({scores[row], groups.empty() ? row : groups[row], labels[row] == 1});
  return ranked;
}

template <typename Weight>
std::vector<Tie> CountTies(const std::vector<RankedRow>& ranked, const Weight& weight_of_group) {
  std::vector<Tie> ties;
  ties.reserve(ranked.size());
  for (const RankedRow& row : ranked) {
    const double weight = weight_of_group(row.group);
    if (weight == 0) continue;
    if (ties.empty() || ties.back().score != row.score) ties.push_back({row.score});
    (row.positive ? ties.back().positives : ties.back().negatives) += weight;
  }
  return ties;
}

Tie Total(const std::vector<Tie>& ties) {
  Tie total;
  for (const Tie& tie : ties) total.Add(tie);
  return total;
}

double AucOf(const std::vector<Tie>& ties, const Tie& total) {
  double above = 0;
  double pairs = 0;
  for (const Tie& tie : ties) {
    pairs += tie.negatives * (above + tie.positives / 2);
    above += tie.positives;
  }
  return pairs / (total.positives * total.negatives);
}

// The sum of `of_tie` over the top `share` of rows. A tie across the cut counts in proportion.
template <typename OfTie>
double SumOverTop(const std::vector<Tie>& ties, const Tie& total, double share,
                  const OfTie& of_tie) {
  double room = share * total.rows();
  double sum = 0;
  for (auto tie = ties.begin(); tie != ties.end() && room > 0; room -= tie->rows(), ++tie)
    sum += of_tie(*tie) * std::min(1.0, room / tie->rows());
  return sum;
}

// The share of churners among them.
double Gain(const std::vector<Tie>& ties, const Tie& total, double share) {
  return SumOverTop(ties, total, share, [](const Tie& tie) { return tie.positives; }) /
         total.positives;
}

std::vector<Decile> Deciles(const std::vector<Tie>& ties, const Tie& total) {
  std::vector<Decile> deciles;
  for (int tenth = 0; tenth < 10; ++tenth) {
    const auto mean = [&](const auto& of_tie) {
      return (SumOverTop(ties, total, (tenth + 1) / 10.0, of_tie) -
              SumOverTop(ties, total, tenth / 10.0, of_tie)) /
             (total.rows() / 10);
    };
    deciles.push_back({mean([](const Tie& tie) { return tie.score * tie.rows(); }),
                       mean([](const Tie& tie) { return tie.positives; })});
    deciles.back().lift = deciles.back().churn_rate / (total.positives / total.rows());
  }
  return deciles;
}

// In the order of kMetrics. Nothing if a class is absent.
std::optional<Values> Compute(const std::vector<Tie>& ties) {
  const Tie total = Total(ties);
  if (total.positives == 0 || total.negatives == 0) return std::nullopt;
  Tie above;
  Tie flagged;
  double precision = 0;
  double loss = 0;
  double squares = 0;
  for (const Tie& tie : ties) {
    above.Add(tie);
    if (tie.score >= 0.5) flagged = above;
    precision += tie.positives * above.positives / above.rows();
    if (tie.positives > 0) loss -= tie.positives * std::log(std::max(tie.score, kSurest));
    if (tie.negatives > 0) loss -= tie.negatives * std::log(std::max(1 - tie.score, kSurest));
    squares +=
        tie.positives * (1 - tie.score) * (1 - tie.score) + tie.negatives * tie.score * tie.score;
  }
  return Values{AucOf(ties, total),
                precision / total.positives,
                loss / total.rows(),
                (flagged.positives + total.negatives - flagged.negatives) / total.rows(),
                2 * flagged.positives / (flagged.rows() + total.positives),
                squares / total.rows(),
                Gain(ties, total, 0.1) / 0.1};
}

}  // namespace

std::vector<size_t> FallingOrder(std::span<const double> scores) {
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t row) { return scores[row]; });
  return order;
}

std::vector<Tie> RankedTies(std::span<const double> scores, std::span<const int8_t> labels) {
  return CountTies(Rank(scores, labels), [](size_t) { return 1.0; });
}

double Auc(std::span<const double> scores, std::span<const int8_t> labels) {
  const std::vector<Tie> ties = RankedTies(scores, labels);
  return AucOf(ties, Total(ties));
}

double Auc(std::vector<Tie> sets) {
  std::ranges::sort(sets, std::greater(), &Tie::score);
  std::vector<Tie> ties;
  for (const Tie& set : sets) {
    if (ties.empty() || ties.back().score != set.score) ties.push_back({set.score});
    ties.back().Add(set);
  }
  return AucOf(ties, Total(ties));
}

double AucStandardError(double auc, size_t positives, size_t negatives) {
  const auto p = static_cast<double>(positives);
  const auto n = static_cast<double>(negatives);
  const double square = auc * auc;
  const double variance = auc * (1 - auc) + (p - 1) * (auc / (2 - auc) - square) +
                          (n - 1) * (2 * square / (1 + auc) - square);
  return std::sqrt(std::max(variance, 0.0) / (p * n));
}

// The two samples are independent, so their intervals add in quadrature.
int ClearChange(const Estimate& then, const Estimate& now) {
  const double margin = std::hypot(now.high - now.low, then.high - then.low) / 2;
  return now.value < then.value - margin ? -1 : now.value > then.value + margin ? 1 : 0;
}

Metrics Measure(std::span<const double> probabilities, std::span<const int8_t> labels,
                std::span<const size_t> groups, const Context& context) {
  const std::vector<RankedRow> ranked = Rank(probabilities, labels, groups);
  const std::vector<Tie> ties = CountTies(ranked, [](size_t) { return 1.0; });
  const Tie total = Total(ties);
  const Values values = Compute(ties).value();
  const Values baselines =
      Compute({{total.positives / total.rows(), total.positives, total.negatives}}).value();

  std::vector<std::optional<Values>> resamples(ResamplesFor(labels.size()));
  ParallelFor(context, resamples.size(), [&](size_t i) {
    const auto drawn = [&](size_t group) { return TimesDrawn(context.seed(), i, group); };
    resamples[i] = Compute(CountTies(ranked, drawn));
  });

  Metrics metrics;
  metrics.rows = labels.size();
  metrics.positives = static_cast<size_t>(total.positives);
  for (size_t m = 0; m < kMetrics.size(); ++m) {
    std::vector<double> spread;
    for (const std::optional<Values>& resample : resamples) {
      if (resample) spread.push_back(resample->at(m));
    }
    metrics.*kMetrics.at(m).member = {PercentileInterval(values.at(m), std::move(spread)),
                                      baselines.at(m)};
  }
  for (int percent = 0; percent <= 100; ++percent)
    metrics.gains.push_back(Gain(ties, total, percent / 100.0));
  metrics.deciles = Deciles(ties, total);
  for (const Decile& decile : metrics.deciles) metrics.mean_risk += decile.mean_risk / 10;
  return metrics;
}

}  // namespace churnlab
