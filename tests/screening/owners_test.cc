#include <fmt/format.h>

#include <cmath>

#include "analysis/screening/screening.h"
#include "data/dataset/owners.h"
#include "support/support.h"

namespace churnlab {
namespace {

class WhoseRows : public TableTest {
 protected:
  // `line` may use {0}, the row; {1}, its key; {2} and {3}, a birth date and an amount that go with
  // the key; {4}, an amount of its own; and {5}, its turn among the key's rows, from 1.
  size_t CustomersIn(const std::string& header, const std::string& line, size_t keys,
                     size_t rows = 600) {
    const Table table = ReadText(MakeCsv(header + ",a,b,c", rows, [&](size_t row, Dice& dice) {
      Dice own(row % keys, 3);
      const int year = 1950 + own.Below(50);
      const std::string born = fmt::format("{}-05-{}", year, 10 + own.Below(19));
      const double amount = dice.Normal();
      const int a = dice.Below(90);
      const int b = dice.Below(90);
      return fmt::format(fmt::runtime(line), row, row % keys, born,
                         std::round(1e6 * own.Uniform()) / 100, amount, 1 + row / keys) +
             fmt::format(",{},{},{:.4f}", a, b, dice.Normal());
    }));
    return CountCustomers(Screen(table, {}, TargetNeed::kOnlyIfNamed, context_).customers.owners);
  }
};

TEST_F(WhoseRows, APersonsDetailsTellTheirRowsWithoutAnIdentifier) {
  EXPECT_EQ(CustomersIn("order_id,born,salary", "{0},{2},{3}", 60), 60);
  EXPECT_EQ(CustomersIn("born,salary", "{2},{3}", 500), 500);
  EXPECT_EQ(CustomersIn("email,spend", "u{1}@example.com,{4:.2f}", 60), 60);
  EXPECT_EQ(CustomersIn("phone,spend", "+44 7700 900{1:03},{4:.2f}", 60), 60);
  EXPECT_EQ(CustomersIn("month,salary", "2023-{5:02}-01,{3}", 60), 60);
}

TEST_F(WhoseRows, AFewCustomersWithManyMonthsAreAFew) {
  EXPECT_EQ(CustomersIn("customer_id,month", "C{1},2023-{5:02}-01", 4, 48), 4);
  EXPECT_EQ(CustomersIn("month,born,salary", "2023-{5:02}-01,{2},{3}", 15, 180), 15);
}

TEST_F(WhoseRows, AProductOrAPostcodeIsNoCustomer) {
  EXPECT_EQ(CustomersIn("product,price,size,cost", "P{1},{3},{1},{1}.5", 30), 600);
  EXPECT_EQ(CustomersIn("customer_id,launched,price", "C{0},{2},{3}", 30), 600);
}

}  // namespace
}  // namespace churnlab
