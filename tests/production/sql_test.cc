// Runs exported models on SQLite and PostgreSQL. The Python tests have DuckDB and Spark.

#include "churnlab/sql.h"

#include <fmt/format.h>

#include "data/table/columns.h"
#include "models/learn/learner.h"
#include "support/sources.h"

namespace churnlab {
namespace {

// In each feature, some cells become blank, and some a level or a text that the model never saw.
Table Roughened(Table table, const TableSummary& seen) {
  for (size_t i = 0; i < table.columns.size(); ++i) {
    Column& column = table.columns[i];
    if (seen.columns[i].role != Role::kFeature) continue;
    if (!column.IsNumeric()) column.spec.levels.emplace_back("never ' seen");
    for (size_t row = 0; row < column.size(); ++row) {
      const int lot = Dice(row, i).Below(40);
      if (lot == 0 && column.IsNumeric()) column.numbers[row] = NAN;
      if (lot <= 1 && !column.IsNumeric())
        column.codes[row] =
            lot == 0 ? kMissingCode : static_cast<int32_t>(column.spec.levels.size()) - 1;
    }
  }
  return table;
}

class SqlExport : public TableTest {
 protected:
  void Store(const Table& customers) {
    WriteTable(customers, scratch_.Path("today.csv"));
    const std::string sql = "DROP TABLE IF EXISTS customers; " + ToSql(customers);
    RunSqlite(scratch_.Path("crm.sqlite"), sql);
    server_.Run(sql);
  }

  void ExpectTheRisksOfScore(const ChurnModel& model) {
    const Table scores = Scores(model, scratch_.Path("today.csv"));
    std::map<std::string, double> wanted;
    for (size_t row = 0; row < scores.rows(); ++row)
      wanted[scores.columns[0].Text(row)] = scores.columns[1].numbers[row];
    for (const auto& [dialect, database] :
         {std::pair("sqlite", scratch_.Path("crm.sqlite")), {"postgresql", server_.Url()}}) {
      const Table found = ReadTable(
          database, {.query = ExportSql(model, {dialect, "customers"}, context_)}, context_);
      ASSERT_THAT(ColumnNames(found),
                  ElementsAre(scores.columns[0].spec.name, "churn_probability"));
      ASSERT_EQ(found.rows(), scores.rows());
      for (size_t row = 0; row < found.rows(); ++row)
        ASSERT_NEAR(found.columns[1].numbers[row], wanted.at(found.columns[0].Text(row)), 1e-6)
            << dialect << ' ' << found.columns[0].Text(row);
    }
  }

  void TrainAndCompare(const Table& table, const Texts& classifiers) {
    Store(Roughened(table, Inspect(table, {}, context_)));
    for (const std::string& classifier : classifiers) {
      SCOPED_TRACE(classifier);
      ExpectTheRisksOfScore(Train(table, {}, {.classifier = classifier}, context_).model);
    }
  }

  PostgresServer server_;
};

TEST_F(SqlExport, EveryClassifierGivesTheRisksOfScoreWithOddNamesDatesAndBlanks) {
  Table table = SimulateCustomers(500, 1);
  table.columns[2].spec.name = R"(months"); DROP TABLE customers; -- {{ 7*7 }})";
  table.columns[3].spec.levels = {"it's \\ {% monthly %}", "按年", "$1 -- two"};
  Column& joined = table.columns[1] = {
      {.name = "joined", .type = ColumnType::kDate, .date_pattern = "%Y-%m-%d"}};
  for (size_t row = 0; row < 500; ++row)
    joined.numbers.push_back(
        86'400.0 * (19'000 + Dice(row).Below(300) + 150 * table.columns.back().codes[row]));
  TrainAndCompare(table, ClassifierNames());
}

TEST_F(SqlExport, CellsStoredAsTextAreReadAsAFilesWouldBe) {
  const Table table = SimulateCustomers(500, 1);
  const ChurnModel model = Train(table, {}, {}, context_).model;
  const Texts amounts = {"$71.50", "91.50 EUR", "CHF 1’200.50", "kr. 12", "5-",
                         "($12)",  "$ -",       "–7",           "A12"};
  Table texts = table;
  for (Column& column : texts.columns) column = ToText(column);
  for (size_t row = 0; row + 3 < texts.rows(); row += 25) {
    texts.columns[3].texts[row] = " ONE YEAR ";
    texts.columns[5].texts[row + 1] = "yes";
    texts.columns[8].texts[row + 2] = amounts[row / 25 % amounts.size()];
    texts.columns[9].texts[row + 3] = row % 2 == 0 ? "1,234.50" : "N/A";
  }
  Store(texts);
  ExpectTheRisksOfScore(model);
}

TEST_F(SqlExport, AModelOfLogsIsRefusedWithTheReason) {
  const ChurnModel model = ChurnModel::Load(CHURNLAB_TESTS "/released/format-2/models/log");
  EXPECT_THAT(Refusal([&] {
                ExportSql(model, {"sqlite", "t"}, context_);
              }),
              HasSubstr("features from logs"));
}

using SqlSimulations = SqlExport;

TEST_F(SqlSimulations, PublicTablesGiveTheRisksOfScore) {
  if (!std::filesystem::exists(CHURNLAB_SHARED "/data/telco.csv"))
    GTEST_SKIP() << "The public tables are not in " CHURNLAB_SHARED;
  for (const std::string name : {"data/telco.csv", "data/bank.csv", "cases/score-markup.csv"}) {
    SCOPED_TRACE(name);
    Table table = ReadTable(CHURNLAB_SHARED "/" + name, {}, context_);
    // PostgreSQL would cut the names of bank.csv's two leaks to the same 63 bytes.
    std::erase_if(table.columns, [](const Column& column) { return column.spec.name.size() > 63; });
    TrainAndCompare(table, {"stack", "blanket"});
  }
}

}  // namespace
}  // namespace churnlab
