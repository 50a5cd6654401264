#include <numeric>

#include <fmt/format.h>

#include "base/limits.h"
#include "churnlab/error.h"
#include "data/table/cell_format.h"
#include "data/table/columns.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Typing : public TableTest {
 protected:
  Column ReadColumn(const Texts& cells, const ReadOptions& options = {}) {
    return ReadText(
               MakeCsv("k\tx", cells.size(), [&](size_t row, Dice&) { return "k\t" + cells[row]; }),
               options)
        .Get("x");
  }

  static Texts IsoDates(const Column& column) {
    Texts dates;
    for (const double seconds : column.numbers) dates.push_back(FormatIsoDate(seconds));
    return dates;
  }
};

TEST_F(Typing, CodesAreCategoriesAndKeepTheirDigits) {
  for (const Texts& cells : {Texts{"007", "07", "7"}, Texts{"9007199254740993", "9007199254740992"},
                             Texts{"0", "1", "2", "3", "4+"}, Texts{"NA", "None", "ZA"}}) {
    const Column column = ReadColumn(cells);
    EXPECT_EQ(column.spec.type, ColumnType::kCategory);
    EXPECT_EQ(Cells(column), cells);
  }
}

TEST_F(Typing, IdentifiersThatResembleValuesStayAsWritten) {
  for (const char* pattern : {"{}E3", "1,{}", "2000-{}"}) {
    const auto id = [&](size_t row) {
      return fmt::format(fmt::runtime(pattern), pattern[0] == '1' ? 100 + row : 1 + row);
    };
    const Table table =
        ReadText(MakeCsv("customer_id\tn", 12, [&](size_t row, Dice&) { return id(row) + "\t1"; }));
    EXPECT_EQ(table.columns[0].Text(2), id(2));
  }
  Texts mixed;
  for (int i = 0; i < 100; ++i)
    mixed.push_back(fmt::format("{}{}", i % 10 == 0 ? "C" : "", 5000 + i));
  EXPECT_EQ(Cells(ReadColumn(mixed)), mixed);
}

TEST_F(Typing, BetweenCommasAnotherColumnsDecimalCommaIsNotTakenSilently) {
  ReadText("products,points\n\"1,2\",\"82,406\"\n");
  EXPECT_THAT(context_.warnings(),
              ElementsAre(AllOf(HasSubstr("\"points\""), HasSubstr("--decimal"))));
  EXPECT_THAT(ReadText("a;b\n55.071 €;x\n").Get("a").numbers, ElementsAre(55071));
}

TEST_F(Typing, RemarksAmongNumbersAreMissingAndQuoted) {
  const Column column =
      ReadColumn({"1", "2", " ", "3", "NA", "#DIV/0!", "pending", "pending", "4.5"});
  EXPECT_THAT(Cells(column), ElementsAre("1", "2", "", "3", "", "", "", "", "4.5"));
  EXPECT_THAT(context_.warnings(), ElementsAre(AllOf(HasSubstr("2 cells"), HasSubstr("\"pending\""),
                                                     HasSubstr("line 8"))));
}

TEST_F(Typing, OptionsOverruleTypesAndAddMissingTokens) {
  EXPECT_EQ(ReadColumn({"1", "2"}, {.type = {{"X", ColumnType::kCategory}}}).spec.type,
            ColumnType::kCategory);
  EXPECT_THAT(ReadColumn({"007", "010"}, {.type = {{"x", ColumnType::kNumber}}}).numbers,
              ElementsAre(7, 10));
  EXPECT_THAT(Cells(ReadColumn({"5", "-999", "-999.0"}, {.missing = {"-999"}})),
              ElementsAre("5", "", ""));
  EXPECT_THAT(Refusal([&] {
                ReadColumn({"a", "b"}, {.type = {{"x", ColumnType::kNumber}}});
              }),
              HasSubstr("expected a number, found \"a\""));
  EXPECT_THAT(Refusal([&] {
                ReadColumn({"1"}, {.type = {{"y", ColumnType::kNumber}}});
              }),
              HasSubstr("Choose from \"k\" and \"x\""));
}

TEST_F(Typing, NumbersArePaddedOnlyIfEveryCellWas) {
  EXPECT_THAT(Cells(ReadColumn({"1.50", "2.00"})), ElementsAre("1.50", "2.00"));
  EXPECT_THAT(Cells(ReadColumn({"1.50", "2"})), ElementsAre("1.5", "2"));
}

TEST_F(Typing, TheDecimalMarkIsSettledByTheColumnThenTheFileThenSaid) {
  EXPECT_THAT(ReadColumn({"1,250", "3,5"}).numbers, ElementsAre(1.25, 3.5));
  EXPECT_THAT(ReadText("a;b\n1.250;3,5\n").Get("a").numbers, ElementsAre(1250));
  EXPECT_THAT(ReadColumn({"1,250"}, {.decimal = ','}).numbers, ElementsAre(1.25));
  EXPECT_THAT(context_.warnings(), IsEmpty());
  EXPECT_THAT(ReadColumn({"1,250"}).numbers, ElementsAre(1250));
  EXPECT_THAT(context_.warnings(), ElementsAre(AllOf(HasSubstr("1,250"), HasSubstr("--decimal"))));
}

TEST_F(Typing, OneCellSettlesTheDayOrderOfItsColumn) {
  EXPECT_THAT(IsoDates(ReadColumn({"01/02/2023", "25/02/2023"})),
              ElementsAre("2023-02-01", "2023-02-25"));
  EXPECT_THAT(IsoDates(ReadColumn({"01/02/2023", "02/25/2023"})),
              ElementsAre("2023-01-02", "2023-02-25"));
  EXPECT_THAT(IsoDates(ReadColumn({"01/02/2023"}, {.date_order = DateOrder::kMonthFirst})),
              ElementsAre("2023-01-02"));
  EXPECT_THAT(context_.warnings(), IsEmpty());
  ReadColumn({"01/02/2023"});
  EXPECT_THAT(context_.warnings(),
              ElementsAre(AllOf(HasSubstr("day first"), HasSubstr("--date-order"))));
  EXPECT_THAT(Refusal([&] {
                ReadColumn({"25/02/2023", "02/25/2023"});
              }),
              AllOf(HasSubstr("line 2"), HasSubstr("line 3")));
}

TEST_F(Typing, DatesKeepTheFormThatTheWholeColumnShows) {
  for (const Texts& cells : {Texts{"12/25/2023", "1/5/2023"}, Texts{"15 May 2023", "03 March 2023"},
                             Texts{"20230131", "20230201"}}) {
    const Column column = ReadColumn(cells);
    EXPECT_EQ(column.spec.type, ColumnType::kDate);
    EXPECT_EQ(Cells(column), cells);
  }
}

TEST_F(Typing, ABatchIsReadThroughTheSchemaAndNotInferredAgain) {
  const Schema schema =
      SchemaOf(ReadText("branch;day;fee;paid\n007;02/25/2023;1,5;TRUE\n12;02/26/2023;2,5;FALSE\n"));
  const Table batch = ReadThrough(
      schema,
      scratch_.Write(
          "b.csv", "Paid;extra;fee;day;branch\n1;x;1,250;01/02/2023;12\nfalse;y;2;01/03/2023;7\n"));
  EXPECT_THAT(Cells(batch.Get("branch")), ElementsAre("12", ""));
  EXPECT_THAT(IsoDates(batch.Get("day")), ElementsAre("2023-01-02", "2023-01-03"));
  EXPECT_THAT(batch.Get("fee").numbers, ElementsAre(1.25, 2));
  EXPECT_THAT(Cells(batch.Get("paid")), ElementsAre("TRUE", "FALSE"));
  EXPECT_THAT(context_.warnings(), ElementsAre(AllOf(HasSubstr("\"branch\""), HasSubstr("\"7\""))));
}

TEST_F(Typing, ReadingAheadKeepsTheOrderAndPassesOnEitherSidesFailure) {
  constexpr size_t kRows = 2 * kBatchCells + 5;
  std::string text = "n,m\n";
  for (size_t row = 0; row < kRows; ++row) text += std::to_string(row) + ",1\n";
  Context context(0, 2);
  const auto read = [&](const std::string& ending, const std::function<void(const Table&)>& use) {
    OpenTable(scratch_.Write("long.csv", text + ending), {}, context)
        ->ForEachBatch({.columns = {{.name = "n"}}}, use);
  };
  std::vector<double> numbers;
  read("", [&](const Table& batch) {
    numbers.insert(numbers.end(), batch.columns[0].numbers.begin(), batch.columns[0].numbers.end());
  });
  std::vector<double> expected(kRows);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(numbers == expected);

  EXPECT_THAT(Refusal([&] { read("1,2,3\n", [](const Table&) {}); }), HasSubstr("found 3 cells"));
  int batches = 0;
  const auto fail_third = [&](const Table&) {
    if (++batches == 3) throw InputError("disk full");
  };
  EXPECT_EQ(Refusal([&] { read("", fail_third); }), "disk full");
  EXPECT_EQ(batches, 3);
}

TEST_F(Typing, ABatchMayUseAnotherNotationIfItShowsIt) {
  const Schema schema = SchemaOf(ReadText("day,fee\n25/02/2023,1.5\n"));
  const Table batch =
      ReadThrough(schema, scratch_.Write("b.csv", "day;fee\n2023-01-02;1,250\n2023-01-03;3,5\n"));
  EXPECT_THAT(batch.Get("fee").numbers, ElementsAre(1.25, 3.5));
  EXPECT_THAT(IsoDates(batch.Get("day")), ElementsAre("2023-01-02", "2023-01-03"));
}

TEST_F(Typing, ALongSourceComesInBoundedBatches) {
  constexpr size_t kRows = 300'000;
  const Table whole = ReadText(MakeCsv(
      "id,n", kRows, [](size_t row, Dice&) { return fmt::format("c{},{}", row, row % 7); }));
  EXPECT_EQ(whole.Get("id").texts.back(), "c299999");
  const auto sizes_on = [&](int threads) {
    Context context(0, threads);
    std::vector<size_t> sizes;
    OpenTable(scratch_.Path("table.csv"), {}, context)
        ->ForEachBatch(SchemaOf(whole), [&](const Table& batch) { sizes.push_back(batch.rows()); });
    return sizes;
  };
  // A batch ends with the megabyte of text that fills it, and a line here has about ten bytes.
  const std::vector<size_t> sizes = sizes_on(1);
  ASSERT_EQ(sizes.size(), 2);
  EXPECT_THAT(sizes[0],
              AllOf(testing::Ge(kBatchCells / 2), testing::Le(kBatchCells / 2 + 105'000)));
  EXPECT_EQ(sizes[0] + sizes[1], kRows);
  EXPECT_EQ(sizes_on(5), sizes);
}

}  // namespace
}  // namespace churnlab
