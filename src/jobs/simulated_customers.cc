#include "jobs/simulated_customers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/random/normal.h"
#include "base/random/stream.h"
#include "math/metrics/logistic.h"

namespace churnlab {
namespace {

struct Customer {
  int contract, internet, payment, support;
  double age, tenure, monthly, total, calls;
  int churned;
};

// Short contracts, new customers, high bills and calls to support raise the risk.
Customer Simulate(const RandomStream& stream, size_t row) {
  uint32_t draws = 0;
  const auto uniform = [&] { return stream.Uniform(row, draws++); };
  const auto normal = [&] { return NormalQuantile(uniform()); };
  const auto pick = [&](double first, double second) {
    const double u = uniform();
    return u < first ? 0 : u < first + second ? 1 : 2;
  };
  const auto cents = [](double amount) { return std::round(amount * 100) / 100; };

  Customer c{};
  c.contract = pick(0.52, 0.25);
  c.internet = pick(0.35, 0.45);
  c.payment = c.contract == 0 ? pick(0.25, 0.25) : pick(0.45, 0.4);
  c.support = c.internet != 2 && uniform() < 0.25 + 0.15 * c.contract ? 1 : 0;
  c.age = std::clamp(std::round(46 + 15 * normal()), 18.0, 90.0);
  c.tenure = std::ceil(72 * std::pow(uniform(), 2.2 - 0.8 * c.contract));
  c.monthly = cents((c.internet == 0   ? 48
                     : c.internet == 1 ? 82
                                       : 21) *
                        std::exp(0.14 * normal()) +
                    8 * c.support);
  c.total = cents(c.tenure * c.monthly * (1 + 0.02 * normal()));
  c.calls = std::floor(-std::log(uniform()) * (c.internet == 1 ? 1.6 : 1.0));
  const double logit = -0.3 - 1.1 * c.contract - 0.45 * std::log(c.tenure) +
                       0.018 * (c.monthly - 30) + 0.3 * std::min(c.calls, 5.0) - 0.6 * c.support +
                       (c.payment == 2 ? 0.45 : 0);
  c.churned = uniform() < Sigmoid(logit) ? 1 : 0;
  if (uniform() < 0.03) c.age = std::numeric_limits<double>::quiet_NaN();
  return c;
}

Table TableOf(const std::vector<Customer>& customers, std::string_view id_prefix) {
  Column ids{{.name = "customer_id", .type = ColumnType::kText}};
  for (size_t row = 0; row < customers.size(); ++row)
    ids.texts.push_back(fmt::format("{}-{:05}", id_prefix, row + 1));
  const auto category = [&](const char* name, int Customer::*field,
                            std::vector<std::string> levels) {
    Column column{{.name = name, .type = ColumnType::kCategory, .levels = std::move(levels)}};
    for (const Customer& customer : customers) column.codes.push_back(customer.*field);
    return column;
  };
  const auto number = [&](const char* name, double Customer::*field, int decimals) {
    Column column{{.name = name, .decimals = decimals, .padded_decimals = decimals}};
    for (const Customer& customer : customers) column.numbers.push_back(customer.*field);
    return column;
  };
  return {
      .name = "Simulated telecom customers",
      .columns = {std::move(ids), number("age", &Customer::age, 0),
                  number("tenure_months", &Customer::tenure, 0),
                  category("contract", &Customer::contract, {"Monthly", "One year", "Two years"}),
                  category("internet", &Customer::internet, {"DSL", "Fibre", "None"}),
                  category("tech_support", &Customer::support, {"No", "Yes"}),
                  category("payment", &Customer::payment, {"Card", "Direct debit", "Invoice"}),
                  number("support_calls", &Customer::calls, 0),
                  number("monthly_charge", &Customer::monthly, 2),
                  number("total_charge", &Customer::total, 2),
                  category("churned", &Customer::churned, {"No", "Yes"})}};
}

}  // namespace

Table SimulateCustomers(size_t rows, uint64_t seed) {
  std::vector<Customer> customers;
  for (size_t row = 0; row < rows; ++row)
    customers.push_back(Simulate({seed, Purpose::kDemo}, row));
  return TableOf(customers, "SIM");
}

Table SimulateCampaign(size_t rows, uint64_t seed) {
  const RandomStream lots{seed, Purpose::kDemo, 3};
  std::vector<Customer> customers;
  Column offers{{.name = "offer", .type = ColumnType::kCategory, .levels = {"call", "none"}}};
  for (size_t row = 0; row < rows; ++row) {
    Customer& customer = customers.emplace_back(Simulate({seed, Purpose::kDemo, 2}, row));
    const bool called = lots.Uniform(row, 0) < 0.5;
    offers.codes.push_back(called ? 0 : 1);
    if (called && customer.contract == 0 && lots.Uniform(row, 1) < 0.5) customer.churned = 0;
  }
  Table table = TableOf(customers, "TRIAL");
  table.columns.insert(table.columns.end() - 1, std::move(offers));
  return table;
}

}  // namespace churnlab
