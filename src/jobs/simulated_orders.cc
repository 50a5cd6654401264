#include <fmt/format.h>

#include <cmath>

#include "base/random/normal.h"
#include "base/random/stream.h"
#include "data/table/cell_format.h"
#include "jobs/simulated_customers.h"

namespace churnlab {

// Each customer orders at a pace of their own until they stop. A refund makes that likelier, and
// the app less so.
Table SimulateOrders(size_t customers, uint64_t seed) {
  constexpr double kDays = 730;
  const double start = SecondsAt(std::chrono::year(2023) / 1 / 1);
  Table log{
      .name = "Simulated orders",
      .columns = {
          {{.name = "customer_id", .type = ColumnType::kText}},
          {{.name = "order_date", .type = ColumnType::kDate}},
          {{.name = "channel", .type = ColumnType::kCategory, .levels = {"app", "store", "web"}}},
          {{.name = "amount", .decimals = 2, .padded_decimals = 2}}}};
  const RandomStream stream{seed, Purpose::kDemo, 1};
  for (size_t customer = 0; customer < customers; ++customer) {
    uint32_t draws = 0;
    const auto uniform = [&]() -> double { return stream.Uniform(customer, draws++); };
    const auto spread = [&](double by) {
      return std::exp(by * NormalQuantile(static_cast<float>(uniform())));
    };
    const auto add = [&](double day, int channel, double amount) {
      log.columns[0].texts.push_back(fmt::format("SIM-{:05}", customer + 1));
      log.columns[1].numbers.push_back(start + std::floor(day) * kSecondsPerDay);
      log.columns[2].codes.push_back(channel);
      log.columns[3].numbers.push_back(std::round(100 * amount) / 100);
    };
    const double gap = 25 * spread(0.7);
    const double basket = 45 * spread(0.5);
    const int habit = static_cast<int>(3 * uniform());
    double day = kDays * uniform();
    while (day < kDays) {
      const int channel = uniform() < 0.7 ? habit : static_cast<int>(3 * uniform());
      const double amount = basket * spread(0.3);
      add(day, channel, amount);
      const bool refunded = uniform() < 0.06;
      if (refunded) add(day, channel, -amount);
      if (uniform() < (refunded ? 0.45 : habit == 0 ? 0.015 : 0.06)) break;
      day += gap * spread(0.5);
    }
  }
  return log;
}

}  // namespace churnlab
