#include <map>

#include "analysis/lifetime/buyers.h"
#include "base/limits.h"
#include "base/parallel.h"

namespace churnlab {
namespace {

// A blank amount counts as `usual`.
double SpentBetween(const History& history, size_t source, size_t customer, Day after, Day until,
                    double usual) {
  const EventLog& log = history.sources[source].log;
  double spent = 0;
  for (auto [i, end] = history.Events(source, customer); i < end; ++i) {
    if (log.days[i] > after && log.days[i] <= until)
      spent += std::isnan(log.values[0][i]) ? usual : log.values[0][i];
  }
  return spent;
}

// Those who had bought by the cut, by what the model expects of any new customer.
void Track(const History& history, const std::vector<Buyer>& buyers, const BgNbd& model, Day first,
           Day cut, Day today, BuyingTest& test, const Context& context) {
  constexpr int kMostWeeks = 160;
  const int step = test.tracking_days = 7 * (1 + (today - first) / 7 / kMostWeeks);
  test.tracked_before = (cut - first) / step + 1;
  const Day origin = cut - step * static_cast<int>(test.tracked_before);
  test.tracking.resize((today - origin) / step);
  std::vector<double> by_age(today - origin + 1);
  ParallelFor(context, by_age.size(), [&](size_t age) {
    by_age[age] = PurchasesIfAlive(model, 0, 0, static_cast<double>(age));
  });
  std::map<Day, double> joined;
  std::vector<Day> days;
  for (const Buyer& buyer : buyers) {
    history.ActiveDays(buyer.customer, days);
    ++joined[days.front()];
    for (const Day day : std::span(days).subspan(1)) {
      const size_t week = (day - origin - 1) / step;
      if (week < test.tracking.size()) ++test.tracking[week].actual;
    }
  }
  for (int week = 0; week < std::ssize(test.tracking); ++week) {
    for (const auto& [day, count] : joined) {
      const int age = origin + step * (week + 1) - day;
      test.tracking[week].predicted +=
          count * (by_age[std::max(age, 0)] - by_age[std::max(age - step, 0)]);
    }
  }
}

// Joins the rarer counts of repeat purchases with those above them.
void ListFrequencies(const std::map<int, BuyingTest::Frequency>& by_repeats, BuyingTest& test) {
  constexpr size_t kMostRows = 8;
  size_t rest = test.customers;
  BuyingTest::Frequency row{};
  int least = 0;
  for (const auto& [repeats, some] : by_repeats) {
    if (row.customers == 0) least = repeats;
    row.customers += some.customers;
    row.purchases.actual += some.purchases.actual;
    row.purchases.predicted += some.purchases.predicted;
    rest -= some.customers;
    if (rest > 0 &&
        (std::min(row.customers, rest) < std::max(kFewestCustomers, test.customers / 100) ||
         test.by_frequency.size() + 1 == kMostRows))
      continue;
    row.repeats = std::to_string(least) + (least == repeats ? ""
                                           : rest == 0      ? " or more"
                                                            : " to " + std::to_string(repeats));
    row.purchases.actual /= static_cast<double>(row.customers);
    row.purchases.predicted /= static_cast<double>(row.customers);
    test.by_frequency.push_back(std::exchange(row, {}));
  }
}

}  // namespace

std::optional<BuyingTest> TestOnLastDays(const History& history, Day today, int days,
                                         const Context& context) {
  constexpr size_t kFewestBuyers = 20;
  const Day first = std::ranges::min(history.first_active);
  days = std::min(days, (today - first + 1) / 2);
  const Day cut = today - days;
  const std::vector<Buyer> buyers = BuyersOn(history, cut);
  if (days < 1 || buyers.size() < kFewestBuyers) return std::nullopt;
  const BgNbd model = FitBuying(buyers);
  const std::optional<GammaGamma> spend = FitGammaGamma(buyers);
  const std::optional<size_t> spending = FindSpending(history);
  BuyingTest test{FormatDay(cut), days, buyers.size()};
  BuyingTest::Totals spent;
  std::map<int, BuyingTest::Frequency> by_repeats;
  std::map<std::pair<int, int>, double> if_alive;
  std::vector<Day> active;
  for (const Buyer& buyer : buyers) {
    const auto [repeats, last, watched] = buyer.record;
    const auto [known, is_new] = if_alive.try_emplace({repeats, watched});
    if (is_new) known->second = PurchasesIfAlive(model, repeats, watched, days);
    const double predicted = known->second * ChanceAlive(model, buyer.record);
    history.ActiveDays(buyer.customer, active);
    const double actual = RecordOn(active, today).repeats - repeats;
    BuyingTest::Frequency& row = by_repeats[repeats];
    ++row.customers;
    for (BuyingTest::Totals* totals : {&test.purchases, &row.purchases})
      *totals = {totals->actual + actual, totals->predicted + predicted};
    test.rmse += std::pow(predicted - actual, 2);
    test.past_rate_rmse += std::pow(1.0 * repeats * days / std::max(watched, 1) - actual, 2);
    if (!spend || !spending) continue;
    spent.actual += SpentBetween(history, *spending, buyer.customer, cut, today, spend->usual);
    spent.predicted += predicted * spend->Expected(buyer.spend_days, buyer.mean_spend);
  }
  if (spend) test.spend = spent;
  for (double* error : {&test.rmse, &test.past_rate_rmse})
    *error = std::sqrt(*error / static_cast<double>(buyers.size()));
  ListFrequencies(by_repeats, test);
  Track(history, buyers, model, first, cut, today, test, context);
  return test;
}

}  // namespace churnlab
