#include "math/graphical/markov_field.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace churnlab {
namespace {

// Makes the largest log 0. A negative count would push its cell down without end.
void Level(std::vector<double>& logs) {
  constexpr double kLowestLog = -30;
  const double most = std::ranges::max(logs);
  for (double& log : logs) log = std::max(log - most, kLowestLog);
}

}  // namespace

FieldFitter::FieldFitter(const std::vector<NoisyCounts>& singles) {
  for (const NoisyCounts& single : singles) {
    Record({field_.sizes.size()}, single);
    field_.sizes.push_back(single.counts.size());
    std::ranges::transform(single.counts, logs_.back().begin(), [&](double count) {
      return std::log(std::max(count, single.sigma / 2));
    });
    Level(logs_.back());
  }
  tree_.emplace(field_.sizes, field_.scopes);
  Improve(0);
}

void FieldFitter::Record(const Scope& scope, const NoisyCounts& measured) {
  field_.scopes.push_back(scope);
  field_.weights.emplace_back(measured.counts.size(), 1);
  logs_.emplace_back(measured.counts.size(), 0);
  measured_.push_back(measured);
}

size_t FieldFitter::Add(const Scope& scope, const NoisyCounts& measured) {
  const size_t index = std::ranges::find(field_.scopes, scope) - field_.scopes.begin();
  if (index == measured_.size()) {
    Record(scope, measured);
    tree_.emplace(field_.sizes, field_.scopes).Calibrate(field_.weights);
    return index;
  }
  NoisyCounts& earlier = measured_[index];
  const double share = 1 / (1 + std::pow(measured.sigma / earlier.sigma, 2));
  for (size_t cell = 0; cell < earlier.counts.size(); ++cell)
    earlier.counts[cell] += share * (measured.counts[cell] - earlier.counts[cell]);
  earlier.sigma = measured.sigma * std::sqrt(share);
  return index;
}

double FieldFitter::rows() const {
  double sum = 0;
  double precision = 0;
  for (const auto& [counts, sigma] : measured_) {
    const double weight = 1 / (sigma * sigma * static_cast<double>(counts.size()));
    sum += weight * std::accumulate(counts.begin(), counts.end(), 0.0);
    precision += weight;
  }
  return std::max(1.0, sum / precision);
}

double FieldFitter::Assess(const Tables& logs, Tables& gradient) {
  for (size_t i = 0; i < logs.size(); ++i)
    std::ranges::transform(logs[i], field_.weights[i].begin(),
                           [](double x) { return std::exp(x); });
  if (!tree_.value().Calibrate(field_.weights)) return HUGE_VAL;
  const double total = rows();
  double loss = 0;
  gradient.resize(logs.size());
  for (size_t i = 0; i < logs.size(); ++i) {
    const auto& [counts, sigma] = measured_[i];
    gradient[i] = tree().Marginal(i);
    for (size_t cell = 0; cell < counts.size(); ++cell) {
      const double miss = (total * gradient[i][cell] - counts[cell]) / sigma;
      loss += miss * miss / 2;
      gradient[i][cell] = miss * total / sigma;
    }
  }
  return loss;
}

// Mirror descent with momentum. A step that raises the loss is taken back and shortened.
void FieldFitter::Improve(int passes) {
  constexpr double kMomentum = 0.9;
  // The loss is half a chi-square, so far less than 1 is no gain.
  constexpr double kLeastGain = 0.002;
  constexpr int kPatience = 12;
  Tables gradient, next_gradient;
  double loss = Assess(logs_, gradient);
  Tables earlier = logs_;
  // Near the last fit's end, the step may have shrunk to nothing.
  const double sharpest = std::ranges::min(measured_, {}, &NoisyCounts::sigma).sigma;
  step_ = std::max(step_, std::pow(sharpest / rows(), 2));
  bool taken = true;
  for (int pass = 0, idle = 0; pass < passes && idle < kPatience; ++pass) {
    Tables next = logs_;
    for (size_t i = 0; i < next.size(); ++i) {
      for (size_t cell = 0; cell < next[i].size(); ++cell) {
        next[i][cell] +=
            kMomentum * (logs_[i][cell] - earlier[i][cell]) - step_ * gradient[i][cell];
      }
      Level(next[i]);
    }
    const double next_loss = Assess(next, next_gradient);
    earlier = logs_;
    taken = next_loss < loss;
    step_ *= taken ? 1.1 : 0.5;
    idle = loss - next_loss < kLeastGain ? idle + 1 : 0;
    if (!taken) continue;
    loss = next_loss;
    logs_ = std::move(next);
    std::swap(gradient, next_gradient);
  }
  if (!taken) Assess(logs_, gradient);
}

}  // namespace churnlab
