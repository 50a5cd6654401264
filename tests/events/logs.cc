#include "events/logs.h"

#include <fmt/format.h>

#include "data/table/collector.h"

namespace churnlab {

std::string Purchase::Amount() const { return fmt::format("{:.2f}", cents / 100.0); }

Purchases MakePurchases(int customers, int days, uint64_t seed) {
  Purchases purchases = {{0, 0, 1}, {1, days - 1, 1}};
  for (int customer = 0; customer < customers; ++customer) {
    Dice dice(customer, seed);
    const int gap = 10 + dice.Below(50);
    for (int day = dice.Below(days); day < days; day += dice.Below(gap)) {
      const int cents = (dice.Below(20) == 0 ? -1 : 1) * (500 + dice.Below(9000));
      purchases.push_back(
          {customer, day, cents, 1 + dice.Below(4), Texts{"web", "app", "store"}[dice.Below(3)]});
      if (dice.Below(12) == 0) break;
    }
  }
  return purchases;
}

std::string PurchasesCsv(const Purchases& purchases, const std::string& header,
                         const std::function<std::string(const Purchase&, size_t)>& line) {
  std::string text = header.empty() ? "" : header + '\n';
  for (size_t i = 0; i < purchases.size(); ++i) {
    const Purchase& one = purchases[i];
    text += line ? line(one, i)
                 : fmt::format("{},{},{},{},{}", one.Id(), one.Date(), one.Amount(), one.items,
                               one.channel);
    text += '\n';
  }
  return text;
}

LogOptions LogTest::Write(const Files& files, const std::string& horizon) {
  LogOptions logs{.horizon = horizon};
  for (const auto& [name, text] : files) logs.sources.push_back({scratch_.Write(name, text)});
  return logs;
}

Table LogTest::Features(const LogOptions& logs, const RoleOptions& roles) {
  TableCollector rows;
  summary_ = MakeFeatures(logs, roles, rows, context_);
  return rows.table;
}

}  // namespace churnlab
