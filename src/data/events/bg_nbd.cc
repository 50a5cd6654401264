#include "data/events/bg_nbd.h"

#include "data/events/quasi_newton.h"

namespace churnlab {
namespace {

// The logs of r, alpha, a and b.
using Point = std::vector<double>;

const Point kStartingPoint = {std::log(0.5), std::log(30.0), 0, std::log(2.0)};

BgNbd ModelAt(const Point& logs) {
  return {std::exp(logs[0]), std::exp(logs[1]), std::exp(logs[2]), std::exp(logs[3])};
}

class Likelihood {
 public:
  explicit Likelihood(std::span<const BuyingRecord> customers) : customers_(customers) {
    for (const BuyingRecord& one : customers) {
      by_repeats_.resize(std::max<size_t>(by_repeats_.size(), one.repeats + 1));
      ++by_repeats_[one.repeats];
      longest_ = std::max(longest_, one.watched);
    }
  }

  // Minus the log posterior, for each customer.
  [[nodiscard]] Slope At(const Point& logs) const {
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
    Slope loss{-total / count, logs};
    for (size_t i = 0; i < logs.size(); ++i) {
      const double away = logs[i] - kStartingPoint[i];
      loss.value += kPriorPrecision * away * away / 2 / count;
      loss.gradient[i] = (kPriorPrecision * away - by[i] * std::exp(logs[i])) / count;
    }
    return loss;
  }

 private:
  std::span<const BuyingRecord> customers_;
  std::vector<double> by_repeats_;
  int longest_ = 0;
};

}  // namespace

BgNbd FitBgNbd(std::span<const BuyingRecord> customers) {
  if (customers.empty()) return ModelAt(kStartingPoint);
  const Likelihood likelihood(customers);
  return ModelAt(Minimise([&](const Point& logs) { return likelihood.At(logs); }, kStartingPoint));
}

double ChanceAlive(const BgNbd& model, const BuyingRecord& customer) {
  const auto [x, last, watched] = customer;
  if (x == 0) return 1;
  const double silence = (model.alpha + watched) / (model.alpha + last);
  return 1 / (1 + model.a / (model.b + (x - 1)) * std::pow(silence, model.r + x));
}

double ChanceOfNone(const BgNbd& model, const BuyingRecord& customer, int days) {
  const double time = model.alpha + customer.watched;
  const double buys_if_alive = 1 - std::pow(time / (time + days), model.r + customer.repeats);
  return 1 - buys_if_alive * ChanceAlive(model, customer);
}

// The paper's hypergeometric function, as a sum with no negative term: over n, the chance of at
// least n urges to buy, times that of not stopping after any of the purchases before.
double PurchasesIfAlive(const BgNbd& model, int repeats, int watched, double days) {
  if (days <= 0) return 0;
  const double shape = model.r + repeats;
  const double time = model.alpha + watched;
  const double odds = days / (time + days);
  double log_chance = -shape * std::log1p(days / time);
  double at_least = 1;
  double goes_on = 1;
  double purchases = 0;
  for (int n = 0; n < 4 * days + 100 && at_least > 1e-10; ++n) {
    at_least -= std::exp(log_chance);
    purchases += std::max(at_least, 0.0) * goes_on;
    log_chance += std::log(odds * (shape + n) / (n + 1));
    goes_on *= (model.b + repeats + n) / (model.a + model.b + repeats + n);
  }
  return std::min(purchases, days);
}

}  // namespace churnlab
