#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/results.h"

// How well scores predict churn. Labels are by row, 1 for a churner or 0, and both must occur.
namespace churnlab {

struct NamedMetric {
  // In JSON and in model files.
  const char* key;
  Metric Metrics::*member;
};

inline constexpr std::array<NamedMetric, 7> kMetrics = {
    {{"auc", &Metrics::auc},
     {"pr_auc", &Metrics::pr_auc},
     {"log_loss", &Metrics::log_loss},
     {"accuracy", &Metrics::accuracy},
     {"f1", &Metrics::f1},
     {"brier", &Metrics::brier},
     {"top_decile_lift", &Metrics::top_decile_lift}}};

// Whether an AUC is clearly better than chance.
inline bool ShowsSkill(const Estimate& auc) { return auc.low > 0.5; }

// -1 or 1 if `now` is clearly below or above `then`, an estimate from another sample; else 0.
int ClearChange(const Estimate& then, const Estimate& now);

// The churners (positives) and stayers (negatives) that share a score.
struct Tie {
  double score = 0;
  double positives = 0;
  double negatives = 0;

  [[nodiscard]] double rows() const { return positives + negatives; }
  void Add(const Tie& other) {
    positives += other.positives;
    negatives += other.negatives;
  }
};

// The row numbers, highest score first.
std::vector<size_t> FallingOrder(std::span<const double> scores);

// One Tie for each distinct score, the highest first.
std::vector<Tie> RankedTies(std::span<const double> scores, std::span<const int8_t> labels);

// The chance that a churner scores above a stayer, a tie counting half. `sets` may be in
// any order, and may repeat a score.
double Auc(std::span<const double> scores, std::span<const int8_t> labels);
double Auc(std::vector<Tie> sets);

// Hanley and McNeil (1982).
double AucStandardError(double auc, size_t positives, size_t negatives);

// Intervals come from a bootstrap over customers: rows with the same `groups` value are drawn
// together.
Metrics Measure(std::span<const double> probabilities, std::span<const int8_t> labels,
                std::span<const size_t> groups, const Context& context);

}  // namespace churnlab
