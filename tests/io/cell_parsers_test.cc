#include "data/io/typing/date_parser.h"
#include "data/table/cell_format.h"
#include "data/table/number_parser.h"
#include "support/support.h"

namespace churnlab {
namespace {

TEST(ParseNumber, ReadsNumbersAsPeopleWriteThem) {
  const std::vector<std::tuple<const char*, char, double>> cases = {{"1,234.50", '.', 1234.5},
                                                                    {"1.234,50", ',', 1234.5},
                                                                    {"1 234,5", ',', 1234.5},
                                                                    {"1'234.5", '.', 1234.5},
                                                                    {"12,34,567", '.', 1234567},
                                                                    {"$1,065.16", '.', 1065.16},
                                                                    {"($412.50)", '.', -412.5},
                                                                    {"-$3", '.', -3},
                                                                    {"$-3", '.', -3},
                                                                    {"3,20\u00a0€", ',', 3.2},
                                                                    {"EUR 7", '.', 7},
                                                                    {"17.5%", '.', 0.175},
                                                                    {"−2", '.', -2},
                                                                    {"5.25-", '.', -5.25},
                                                                    {".5", '.', 0.5},
                                                                    {"5.", '.', 5},
                                                                    {"+4", '.', 4},
                                                                    {"9.3448e-05", '.', 9.3448e-05},
                                                                    {"1E+3", '.', 1000},
                                                                    {"$ -", '.', 0},
                                                                    {"88元", '.', 88},
                                                                    {"１２．５％", '.', 0.125}};
  for (const auto& [text, mark, value] : cases) {
    const auto number = ParseNumber(text, mark);
    ASSERT_TRUE(number) << text;
    EXPECT_EQ(number->value, value) << text;
  }
}

TEST(ParseNumber, RefusesWhatOnlyLooksLikeANumber) {
  for (const char* text :
       {"",    "-",   ".",     "29,85,0", "1,23", "0,123", "1234,567", "1.2.3", "3+",   "10-20",
        "inf", "nan", "1e999", "0x1F",    "--3",  "$5%",   "12 34",    "K1001", "5 GB", "(EUR)"}) {
    EXPECT_FALSE(ParseNumber(text, '.')) << text;
  }
}

TEST(ParseNumber, CountsDecimals) {
  const auto decimals = [](const char* text) {
    const ParsedNumber number = ParseNumber(text, '.').value();
    return std::pair(number.written_decimals, number.needed_decimals);
  };
  EXPECT_EQ(decimals("45.070000"), std::pair(6, 2));
  EXPECT_EQ(decimals("100"), std::pair(0, 0));
  EXPECT_EQ(decimals("17.0%"), std::pair(3, 2));
  EXPECT_EQ(decimals("1.5e-3"), std::pair(4, 4));
}

TEST(ParseNumber, ReadsBackWhateverIsFormatted) {
  for (size_t i = 0; i < 2000; ++i) {
    Dice dice(i);
    const double value = dice.Normal() * std::pow(10.0, dice.Below(60) - 30);
    EXPECT_EQ(ParseNumber(FormatNumber(value), '.').value().value, value);
  }
}

TEST(ParseDate, ReadsTheUsualSpellingsAndWritesThemBack) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"2023-03-05", "2023-03-05"},
      {"2023/3/5", "2023-03-05"},
      {"05/03/2023", "2023-03-05"},
      {"5.3.23", "2023-03-05"},
      {"05-Mar-2023", "2023-03-05"},
      {"5 March 2023", "2023-03-05"},
      {"March 5, 2023", "2023-03-05"},
      {"05MAR2023", "2023-03-05"},
      {"2023年3月5日", "2023-03-05"},
      {"20230305", "2023-03-05"},
      {"2023-03", "2023-03-01"},
      {"Mar-23", "2023-03-01"},
      {"31/12/55", "1955-12-31"},
      {"Sunday, March 05, 2023", "2023-03-05"},
      {"Sun 5 Mar 2023 10:00 EST", "2023-03-05 10:00:00"},
      {"9999-12-31", "9999-12-31"},
      {"2023-03-05T14:07:09Z", "2023-03-05 14:07:09"},
      {"2023-03-05 14:07:09.250+01:00", "2023-03-05 14:07:09.250"},
      {"05/03/2023 2:07 PM", "2023-03-05 14:07:00"},
      {"05/03/2023 12:30 AM", "2023-03-05 00:30:00"}};
  for (const auto& [text, iso] : cases) {
    const auto date = ScanDate(text);
    ASSERT_TRUE(date) << text;
    const double seconds = ResolveDate(*date, DateOrder::kDayFirst).value();
    EXPECT_EQ(FormatIsoDate(seconds), iso);
    DateHabits habits;
    habits.Observe(*date, DateOrder::kDayFirst);
    EXPECT_EQ(FormatDate(seconds, DatePattern(*date, DateOrder::kDayFirst, habits)), text);
  }
}

TEST(ParseDate, RefusesWhatIsNoDate) {
  for (const char* text : {"2023-02-30", "13/13/2023", "10-20", "1234.56", "555-123-4567",
                           "7590-VHVEG", "12345678", "Market 2023", "192.168.1.1",
                           "2023-03-05 25:00", "12:30:45", "2023-03-05 later", "2023-01-31st0:11",
                           "0000-01-01", "Jan 20th", "Jan20th", "1/2nd/2023", "SEPT20", "JUNE15"}) {
    const auto date = ScanDate(text);
    EXPECT_FALSE(date && ResolveDate(*date, DateOrder::kDayFirst)) << text;
  }
}

}  // namespace
}  // namespace churnlab
