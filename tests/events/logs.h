#pragma once

#include "churnlab/logs.h"
#include "data/dataset/horizon.h"
#include "support/support.h"

namespace churnlab {

// 2023-01-01.
inline constexpr Day kFirstTestDay = 19358;

struct Purchase {
  int customer;
  // From kFirstTestDay.
  int day;
  int cents;
  int items = 1;
  std::string channel = "web";

  [[nodiscard]] std::string Id() const { return "C" + std::to_string(1000 + customer); }
  [[nodiscard]] std::string Date() const { return FormatDay(kFirstTestDay + day); }
  [[nodiscard]] std::string Amount() const;
};
using Purchases = std::vector<Purchase>;

// Customers come at their own pace, at times twice a day, and may stop for good. A few purchases
// are refunds. The first and last days have one.
Purchases MakePurchases(int customers, int days, uint64_t seed);

std::string PurchasesCsv(const Purchases& purchases,
                         const std::string& header = "customer_id,date,amount,items,channel",
                         const std::function<std::string(const Purchase&, size_t)>& line = {});

class LogTest : public TableTest {
 protected:
  // Each is a file's name and its text.
  using Files = std::vector<std::pair<std::string, std::string>>;

  LogOptions Write(const Files& files, const std::string& horizon = "30d");
  Table Features(const LogOptions& logs, const RoleOptions& roles = {});
  Table Features(const std::string& orders, const RoleOptions& roles = {}) {
    return Features(Write({{"orders.csv", orders}}), roles);
  }

  LogSummary summary_;
};

}  // namespace churnlab
