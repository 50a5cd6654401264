#include <fmt/format.h>

#include "base/limits.h"
#include "data/io/typing/duration_parser.h"
#include "data/io/typing/time_zone.h"
#include "data/table/cell_format.h"
#include "data/table/columns.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Notations : public TableTest {
 protected:
  static std::string Csv(size_t rows, const std::function<std::string(size_t)>& cell) {
    return MakeCsv("k\tx", rows, [&](size_t row, Dice&) { return "k\t" + cell(row); });
  }
  static std::string Csv(const Texts& cells) {
    return Csv(cells.size(), [&](size_t row) { return cells[row]; });
  }
  static Texts Iso(const Column& column) {
    Texts dates;
    for (size_t row = 0; row < column.size(); ++row)
      dates.push_back(column.IsMissing(row) ? "" : FormatIsoDate(column.numbers[row]));
    return dates;
  }
  // The batch's column, after training on sixty rows.
  Column After(const std::function<std::string(size_t)>& trained, const Texts& batch) {
    const Schema schema = SchemaOf(ReadText(Csv(60, trained)));
    return ReadThrough(schema, scratch_.Write("batch.csv", Csv(batch))).Get("x");
  }
  static std::string DayIn2021(size_t row) {
    return fmt::format("2021-{:02}-{:02}", 3 + row % 4, 1 + row % 28);
  }
};

TEST_F(Notations, MonthsAreNamedInTenLanguages) {
  for (const char* text :
       {"15-Mär-2021", "15. MÄRZ 2021", "15-Mrz-21", "Montag, 15. März 2021", "15 mars 2021",
        "lunes, 15 de marzo de 2021", "segunda-feira, 15 de março de 2021", "15 marco 2021",
        "15 mrt. 2021", "15 Mart 2021 Pazartesi", "15-3月-21", "15-三月-2021",
        "2021年3月15日星期一"}) {
    const Column column = ReadText(Csv({text})).Get("x");
    ASSERT_EQ(column.spec.type, ColumnType::kDate) << text;
    EXPECT_THAT(Iso(column), ElementsAre("2021-03-15")) << text;
  }
  EXPECT_THAT(Cells(ReadText(Csv({"1er févr. 2021", "3 AĞU 2021", "4 MAYIS 2021", "5-dic-21",
                                  "6 out 2021", "7 Jan 2021"}))
                        .Get("x")),
              ElementsAre("2021-02-01", "2021-08-03", "2021-05-04", "2021-12-05", "2021-10-06",
                          "2021-01-07"));
  for (const char* text : {"15 jui 2021", "SET-1001", "3月15日"})
    EXPECT_EQ(ReadText(Csv({text})).Get("x").spec.type, ColumnType::kCategory) << text;
}

TEST_F(Notations, TheFirstOfEachMonthSettlesTheOrderWhateverOtherColumnsShow) {
  const Table table = ReadText(MakeCsv("joined,us,uk", 13, [](size_t row, Dice&) {
    return fmt::format("25/01/19,{0:02}/01/{1},01/{0:02}/{1}", 1 + row % 12, 19 + row / 12);
  }));
  EXPECT_EQ(Iso(table.Get("us"))[11], "2019-12-01");
  EXPECT_EQ(Iso(table.Get("uk")), Iso(table.Get("us")));
  EXPECT_FALSE(table.Get("us").spec.date_order_guessed);
  EXPECT_THAT(context_.warnings(), IsEmpty());
  EXPECT_TRUE(ReadText(Csv({"01/01/19", "02/01/19", "03/01/19"})).Get("x").spec.date_order_guessed);
}

TEST_F(Notations, ATableThatGoesWithAnotherTakesEachColumnsOrderFromIt) {
  const Table first = ReadText("a,b\n25/01/2021,01/25/2021\n");
  const Table second = ReadText("a,b\n02/03/2021,02/03/2021\n", {.like = SchemaOf(first).columns});
  EXPECT_THAT(Iso(second.Get("a")), ElementsAre("2021-03-02"));
  EXPECT_THAT(Iso(second.Get("b")), ElementsAre("2021-02-03"));
}

TEST_F(Notations, ABatchsDatesAreReadToFitTrainingOrRefused) {
  const auto month_starts = [](size_t row) { return fmt::format("2021-{:02}-01", 1 + row % 3); };
  EXPECT_THAT(Iso(After(month_starts, {"04/01/2021"})), ElementsAre("2021-04-01"));
  EXPECT_THAT(Iso(After(month_starts, {"01/04/2021"})), ElementsAre("2021-04-01"));
  EXPECT_THAT(Iso(After(DayIn2021, {"04/01/2021"})), ElementsAre("2021-04-01"));
  EXPECT_THAT(Refusal([&] { After(DayIn2021, {"04/05/2021"}); }), HasSubstr("--date-order"));
}

TEST_F(Notations, ACountUnderADateColumnIsADateIfItComesNearTraining) {
  EXPECT_THAT(Iso(After(DayIn2021, {"44312", "44312.5", "1619395200", "22396", "7"})),
              ElementsAre("2021-04-26", "2021-04-26 12:00:00", "2021-04-26", "", ""));
}

TEST_F(Notations, DayCountsAreDatesAtTrainingOnlyUnderADatesName) {
  EXPECT_THAT(
      Lines(ReadText("StartDate,salary,paid_to_date,created_at\n44312,44312,44312,1619395200\n")),
      ElementsAre("StartDate|salary|paid_to_date|created_at", "2021-04-26|44312|44312|2021-04-26"));
  EXPECT_THAT(context_.warnings(),
              ElementsAre(HasSubstr("StartDate=number"), HasSubstr("created_at")));
}

TEST_F(Notations, BareNumbersBesidePaddedOnesShowThatAPointPartsThousands) {
  EXPECT_THAT(ReadText(Csv({"1.250", "6.915", "820", "75", "300", "9", "41"})).Get("x").numbers,
              ElementsAre(1250, 6915, 820, 75, 300, 9, 41));
  EXPECT_THAT(ReadText(Csv({"1.250", "820.000"})).Get("x").numbers, ElementsAre(1.25, 820));
}

TEST_F(Notations, ABatchsNumbersAreReadToFitTraining) {
  const auto thousands = [](size_t row) { return fmt::format("{}", 100 + 150 * row); };
  const auto units = [](size_t row) { return fmt::format("{},25", 1 + row % 9); };
  for (const char* text : {"6.915", "6,915"}) {
    EXPECT_THAT(After(thousands, {text, "820"}).numbers, ElementsAre(6915, 820));
    EXPECT_THAT(After(units, {text}).numbers, ElementsAre(6.915));
  }
}

TEST_F(Notations, ANotationThatLaterRowsContradictIsRefused) {
  const Schema schema = SchemaOf(ReadText(Csv({"25/01/2021"})));
  const std::string path = scratch_.Write(
      "long.csv", Csv(kBatchCells, [](size_t) { return "02/03/2021"; }) + "k\t01/25/2021\n");
  EXPECT_THAT(Refusal([&] { ReadThrough(schema, path); }), HasSubstr("in later rows"));
  EXPECT_THAT(Refusal([&] { ReadText(Csv({"1.5", "2,5", "1,250"})); }), HasSubstr("--decimal"));
}

TEST_F(Notations, DurationsAreNumbersInTheUnitOfTraining) {
  for (const char* text : {"P1DT12H", "36:00", "1 day, 12:00:00", "2 days -12:00:00", "P2DT-12H"})
    EXPECT_EQ(ParseDuration(text), 1.5 * kSecondsPerDay) << text;
  for (const char* text : {"P", "P1", "12", "1:5", "1:75", "3 weeks", "Premium"})
    EXPECT_FALSE(ParseDuration(text)) << text;
  const auto hours = [](size_t row) { return fmt::format("{}:00:00", 12 * row); };
  EXPECT_THAT(After(hours, {"P3D"}).numbers, ElementsAre(3));
  const auto seconds = [](size_t row) { return fmt::format("{}", 9000 * row); };
  EXPECT_THAT(After(seconds, {"3 days"}).numbers, ElementsAre(3 * kSecondsPerDay));
}

TEST(TimeZones, MidnightKeepsItsDay) {
  const double utc = ParseValue("2021-06-30 22:00", /*date=*/true).value();
  for (const char* zone : {"Europe/Berlin", "+02:00", "UTC+02:00"})
    EXPECT_EQ(FormatIsoDate(TimeZone(zone).WallClock(utc)), "2021-07-01") << zone;
  EXPECT_EQ(TimeZone("").WallClock(utc), utc);
}

}  // namespace
}  // namespace churnlab
