#include "data/events/bg_nbd.h"

#include <array>
#include <numeric>

namespace churnlab {
namespace {

// The logs of r, alpha, a and b.
using Point = std::array<double, 4>;

const Point kStartingPoint = {std::log(0.5), std::log(30.0), 0, std::log(2.0)};

BgNbd ModelAt(const Point& logs) {
  return {std::exp(logs[0]), std::exp(logs[1]), std::exp(logs[2]), std::exp(logs[3])};
}

double Dot(const Point& u, const Point& v) {
  return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
}

// Minus the log posterior, for each customer, and its gradient.
struct Loss {
  double value = 0;
  Point slope{};
};

class Likelihood {
 public:
  explicit Likelihood(std::span<const BuyingRecord> customers) : customers_(customers) {
    for (const BuyingRecord& one : customers) {
      by_repeats_.resize(std::max<size_t>(by_repeats_.size(), one.repeats + 1));
      ++by_repeats_[one.repeats];
      longest_ = std::max(longest_, one.watched);
    }
  }

  [[nodiscard]] Loss At(const Point& logs) const {
    constexpr double kPriorPrecision = 0.05;
    const auto [r, alpha, a, b] = ModelAt(logs);
    const auto count = static_cast<double>(customers_.size());
    double total = count * r * logs[1];
    Point by = {count * logs[1], count * r / alpha, 0, 0};
    // With whole counts, the ratios of gamma and beta functions are products.
    std::vector<double> log_stop(by_repeats_.size());
    double more = count;
    for (size_t j = 0; j + 1 < by_repeats_.size(); ++j) {
      more -= by_repeats_[j];
      const auto x = static_cast<double>(j);
      total += more * std::log((r + x) * (b + x) / (a + b + x));
      by[0] += more / (r + x);
      by[2] -= more / (a + b + x);
      by[3] += more * (1 / (b + x) - 1 / (a + b + x));
      log_stop[j + 1] = std::log(a / (b + x));
    }
    std::vector<double> log_time(longest_ + 1);
    for (int day = 0; day <= longest_; ++day) log_time[day] = std::log(alpha + day);
    for (const auto [x, last, watched] : customers_) {
      total -= (r + x) * log_time[watched];
      by[0] -= log_time[watched];
      by[1] -= (r + x) / (alpha + watched);
      if (x == 0) continue;
      const double silence = log_time[watched] - log_time[last];
      const double logit = log_stop[x] + (r + x) * silence;
      const double small = std::exp(-std::abs(logit));
      const double stopped = (logit > 0 ? 1 : small) / (1 + small);
      total += std::max(logit, 0.0) + std::log(1 + small);
      by[0] += stopped * silence;
      by[1] += stopped * (r + x) * (1 / (alpha + watched) - 1 / (alpha + last));
      by[2] += stopped / a;
      by[3] -= stopped / (b + x - 1);
    }
    Loss loss{-total / count};
    for (size_t i = 0; i < logs.size(); ++i) {
      const double away = logs[i] - kStartingPoint[i];
      loss.value += kPriorPrecision * away * away / 2 / count;
      loss.slope[i] = (kPriorPrecision * away - by[i] * std::exp(logs[i])) / count;
    }
    return loss;
  }

 private:
  std::span<const BuyingRecord> customers_;
  std::vector<double> by_repeats_;
  int longest_ = 0;
};

using Curvature = std::array<Point, 4>;

Point Times(const Curvature& matrix, const Point& v) {
  return {Dot(matrix[0], v), Dot(matrix[1], v), Dot(matrix[2], v), Dot(matrix[3], v)};
}

// The BFGS update of an inverse Hessian, after a step that changed the gradient by `change`.
void UpdateInverse(const Point& step, const Point& change, Curvature& inverse) {
  const double bend = Dot(step, change);
  if (bend <= 0) return;
  const Point mapped = Times(inverse, change);
  const double weight = (1 + Dot(change, mapped) / bend) / bend;
  for (size_t i = 0; i < step.size(); ++i) {
    for (size_t j = 0; j < step.size(); ++j)
      inverse[i][j] +=
          weight * step[i] * step[j] - (mapped[i] * step[j] + step[i] * mapped[j]) / bend;
  }
}

}  // namespace

BgNbd FitBgNbd(std::span<const BuyingRecord> customers) {
  constexpr int kMostTries = 200;
  Point at = kStartingPoint;
  if (customers.empty()) return ModelAt(at);
  const Likelihood likelihood(customers);
  Loss loss = likelihood.At(at);
  Curvature inverse = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
  double share = 1;
  for (int tries = 0; tries < kMostTries && Dot(loss.slope, loss.slope) > 1e-11; ++tries) {
    Point step = Times(inverse, loss.slope);
    const double scale = -share / std::max(1.0, std::sqrt(Dot(step, step)));
    Point next = at;
    for (size_t i = 0; i < step.size(); ++i) next[i] += step[i] *= scale;
    const Loss there = likelihood.At(next);
    if (!(there.value < loss.value)) {
      share /= 2;
      if (share < 1e-4) break;
      continue;
    }
    Point change = there.slope;
    for (size_t i = 0; i < change.size(); ++i) change[i] -= loss.slope[i];
    UpdateInverse(step, change, inverse);
    at = next;
    loss = there;
    share = 1;
  }
  return ModelAt(at);
}

double ChanceOfNone(const BgNbd& model, const BuyingRecord& customer, int days) {
  const auto [x, last, watched] = customer;
  const double time = model.alpha + watched;
  const double stopped_odds =
      x == 0 ? 0
             : model.a / (model.b + (x - 1)) * std::pow(time / (model.alpha + last), model.r + x);
  const double buys_if_alive = 1 - std::pow(time / (time + days), model.r + x);
  return 1 - buys_if_alive / (1 + stopped_odds);
}

}  // namespace churnlab
