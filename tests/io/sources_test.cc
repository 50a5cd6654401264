#include "support/sources.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/owned.h"
#include "data/io/formats/stat_calendar.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

using Sources = TableTest;

TEST_F(Sources, TheSameTableInEveryFormatGivesTheSameScores) {
  Table table = SimulateCustomers(400, 3);
  table.columns[4].spec.levels[1] = "光纤";
  Column joined{{.name = "joined", .type = ColumnType::kDate}};
  for (const double months : table.Get("tenure_months").numbers)
    joined.numbers.push_back((19700 - 30 * months) * kSecondsPerDay);
  table.columns.push_back(joined);

  const PostgresServer server;
  server.Run(ToSql(table));
  RunSqlite(scratch_.Path("t.db"), ToSql(table));
  WriteTable(table, scratch_.Path("t.csv"));
  WriteTable(table, scratch_.Path("t.xlsx"));
  WriteStatFile(table, StatFormat::kSpss, scratch_.Path("t.sav"));
  WriteStatFile(table, StatFormat::kStata, scratch_.Path("t.dta"));
  WriteStatFile(table, StatFormat::kSas, scratch_.Path("t.sas7bdat"));

  const std::string csv = scratch_.Path("t.csv");
  const auto train = [&](const std::string& location) {
    return Train(ReadTable(location, {}, context_), {}, {}, context_).model;
  };
  const ChurnModel model = train(csv);
  const Texts expected = Lines(Scores(model, csv));
  ASSERT_EQ(expected.size(), 401);
  for (const std::string& location :
       {scratch_.Path("t.xlsx"), scratch_.Path("t.sav"), scratch_.Path("t.dta"),
        scratch_.Path("t.sas7bdat"), scratch_.Path("t.db"), server.Url()}) {
    EXPECT_EQ(ReadTable(location, {}, context_).Get("joined").numbers, joined.numbers) << location;
    EXPECT_EQ(Lines(Scores(model, location)), expected) << "scoring " << location;
    EXPECT_EQ(Lines(Scores(train(location), csv)), expected) << "training on " << location;
  }
}

TEST_F(Sources, LabelledCodesMatchTheirLabelsInEitherDirection) {
  Table table = SimulateCustomers(300, 3);
  WriteStatFile(table, StatFormat::kSpss, scratch_.Path("labels.sav"));
  for (Column& column : table.columns) {
    for (size_t code = 0; code < column.spec.levels.size(); ++code)
      column.spec.levels[code] = std::to_string(50 - code);
  }
  WriteTable(table, scratch_.Path("codes.csv"));
  for (const char* trained_on : {"labels.sav", "codes.csv"}) {
    const ChurnModel model =
        Train(ReadTable(scratch_.Path(trained_on), {}, context_), {.positive = "49"}, {}, context_)
            .model;
    model.Save(scratch_.Path("model"));
    const auto auc = [&](const char* name) {
      return ChurnModel::Load(scratch_.Path("model"))
          .Evaluate(*OpenTable(scratch_.Path(name), {}, context_), {}, context_)
          .metrics.auc.value;
    };
    EXPECT_EQ(auc("labels.sav"), auc("codes.csv")) << trained_on;
  }
}

TEST_F(Sources, AFlagGivesTheSameModelAsWordsOrAsDigits) {
  const auto scores = [&](const Texts& levels) {
    Table table = SimulateCustomers(300, 3);
    table.columns[5].spec.levels = levels;
    WriteTable(table, scratch_.Path("t.csv"));
    // The reasons quote each cell as it is written.
    return Scores(Train(ReadTable(scratch_.Path("t.csv"), {}, context_), {}, {}, context_).model,
                  scratch_.Path("t.csv"))
        .Get("churn_probability")
        .numbers;
  };
  EXPECT_EQ(scores({"False", "True"}), scores({"0", "1"}));
}

TEST_F(Sources, HalfAStatisticsFileIsRefused) {
  for (const auto& [format, name] : {std::pair(StatFormat::kSpss, "t.sav"),
                                     {StatFormat::kStata, "t.dta"},
                                     {StatFormat::kSas, "t.sas7bdat"}}) {
    WriteStatFile(SimulateCustomers(400, 3), format, scratch_.Path(name));
    const std::string bytes = scratch_.Read(name);
    const std::string half = scratch_.Write(name, bytes.substr(0, bytes.size() / 2));
    EXPECT_THAT(Refusal([&] { ReadTable(half, {}, context_); }), HasSubstr(name));
  }
}

TEST_F(Sources, ASasTableWithDeletedRowsIsRefusedAndABadCatalogueOnlyWarnedOf) {
  const std::string path = scratch_.Path("t.sas7bdat");
  WriteStatFile(SimulateCustomers(40, 3), StatFormat::kSas, path);
  scratch_.Write("formats.sas7bcat", "junk");
  EXPECT_EQ(ReadTable(path, {}, context_).rows(), 40);
  EXPECT_THAT(context_.warnings(), Contains(HasSubstr("without their labels")));
  std::string bytes = BytesOf(path);
  bytes.at(bytes.find("\xF7\xF7\xF7\xF7") + 56) = 3;
  EXPECT_THAT(Refusal([&] { ReadTable(scratch_.Write("t.sas7bdat", bytes), {}, context_); }),
              HasSubstr("3 deleted rows"));
}

TEST_F(Sources, ATransportFileMustHoldOneWholeTable) {
  WriteStatFile(ReadText("a,b\n1,2\n3,4\n"), StatFormat::kSasTransport, scratch_.Path("t.xpt"));
  const std::string whole = scratch_.Read("t.xpt");
  const auto read = [&](const std::string& bytes) {
    return ReadTable(scratch_.Write("t.xpt", bytes), {}, context_);
  };
  EXPECT_THAT(Lines(read(whole)), ElementsAre("a|b", "1|2", "3|4"));
  EXPECT_THAT(Refusal([&] { read(whole.substr(0, whole.size() - 60)); }), HasSubstr("cut short"));
  EXPECT_THAT(Refusal([&] { read(whole + whole.substr(240)); }), HasSubstr("2 tables"));
}

TEST(Calendars, FollowTheDisplayFormat) {
  const auto date = [](StatFormat file, const char* format, double value) {
    const std::optional<Calendar> calendar = CalendarOf(file, format);
    return calendar ? FormatIsoDate(calendar->ToSeconds(value)) : "no date";
  };
  EXPECT_EQ(date(StatFormat::kStata, "%tw", 53), "1961-01-08");
  EXPECT_EQ(date(StatFormat::kStata, "%-tm", -1), "1959-12-01");
  EXPECT_EQ(date(StatFormat::kStata, "%tq", 5), "1961-04-01");
  EXPECT_EQ(date(StatFormat::kSas, "DTDATE9", 86400), "1960-01-02");
  EXPECT_EQ(date(StatFormat::kSas, "YYQ6", 366), "1961-01-01");
  EXPECT_EQ(date(StatFormat::kSas, "YEAR4", 366), "1961-01-01");
  EXPECT_EQ(date(StatFormat::kSas, "MONTH", 31), "1960-02-01");
  EXPECT_EQ(date(StatFormat::kSas, "YEARGRP", 1), "no date");
  EXPECT_EQ(date(StatFormat::kSas, "DATEGRP", 1), "no date");
}

TEST_F(Sources, SqliteRunsOneReadingQuery) {
  const std::string path = scratch_.Path("t.db");
  RunSqlite(
      path,
      R"(CREATE TABLE "odd ""name" (id INTEGER, fee REAL); INSERT INTO "odd ""name" VALUES (9007199254740993, 1.234))");
  EXPECT_THAT(Lines(ReadTable(path, {}, context_)),
              ElementsAre("id|fee", "9007199254740993|1.234"));
  RunSqlite(path, "CREATE TABLE plans (name TEXT); INSERT INTO plans VALUES ('max')");
  const auto refusal = [&](const std::string& query) {
    return Refusal([&] { ReadTable(path, {.query = query}, context_); });
  };
  EXPECT_THAT(refusal(""), AllOf(HasSubstr("plans"), HasSubstr("--query")));
  EXPECT_THAT(refusal("DELETE FROM plans RETURNING name"), HasSubstr("reads rows"));
  EXPECT_THAT(refusal("SELECT * FROM plans; DROP TABLE plans"), HasSubstr("one statement"));
  EXPECT_THAT(refusal(R"(SELECT "nmae" FROM plans)"), HasSubstr("no such column"));
  EXPECT_THAT(Lines(ReadTable(path, {.query = "SELECT * FROM plans;"}, context_)),
              ElementsAre("name", "max"));
}

TEST_F(Sources, ASqliteViewMayHaveStringsInDoubleQuotes) {
  const std::string path = scratch_.Path("what? 50%.db");
  RunSqlite(path, R"(CREATE TABLE t (n); INSERT INTO t VALUES (1);
                     CREATE VIEW v AS SELECT iif(n = 1, "yes", "no") AS "has left" FROM t)");
  EXPECT_THAT(Lines(ReadTable(path, {.query = R"(SELECT "has left", '"a"' b /* it's */ FROM "v")"},
                              context_)),
              ElementsAre("has left|b", "yes|\"a\""));
  EXPECT_THAT(Refusal([&] { ReadTable(path, {.query = R"(SELECT "lfet" FROM v)"}, context_); }),
              HasSubstr("no such column"));
}

TEST_F(Sources, SqliteWaitsForAWriter) {
  // Hears that the reader is waiting, since only then does so short a read ask whether to stop.
  struct Writer : Observer {
    [[nodiscard]] bool Cancelled() const override {
      sqlite3_exec(database.get(), "COMMIT", nullptr, nullptr, nullptr);
      return false;
    }
    Owned<sqlite3, sqlite3_close> database;
  } writer;
  sqlite3* database = nullptr;
  sqlite3_open(scratch_.Path("t.db").c_str(), &database);
  writer.database.reset(database);
  sqlite3_exec(database, "CREATE TABLE t (n); BEGIN EXCLUSIVE; INSERT INTO t VALUES (7)", nullptr,
               nullptr, nullptr);
  Context context(0, 1, &writer);
  EXPECT_THAT(Lines(ReadTable(scratch_.Path("t.db"), {}, context)), ElementsAre("n", "7"));
}

TEST_F(Sources, SqliteReadsAWriteAheadLogInAReadOnlyFolder) {
  const std::string path = scratch_.Path("t.db");
  RunSqlite(path, "PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)");
  RunShell(scratch_, "mkdir closed open; cp t.db closed");
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  const Owned<sqlite3, sqlite3_close> writer(database);
  sqlite3_exec(database, "INSERT INTO t VALUES (2)", nullptr, nullptr, nullptr);
  // Root could write there all the same.
  const ShellResult outcome = RunShell(
      scratch_,
      fmt::format("cp t.db t.db-wal open; chmod a-w closed open; for d in closed open; do {} {} "
                  "inspect $d/t.db --json | grep '\"rows\"'; done; chmod u+w closed open",
                  geteuid() == 0 ? "setpriv --bounding-set=-dac_override" : "", CHURNLAB_BINARY));
  EXPECT_EQ(outcome.out, "  \"rows\": 1,\n  \"rows\": 2,\n") << outcome.err;
}

TEST_F(Sources, AFolderThatKeepsOldVersionsIsRefusedAndSoIsAPartOfIt) {
  RunShell(
      scratch_,
      "mkdir -p d/_delta_log d/y=1 h/.hoodie i/metadata i/data; touch i/metadata/v1.metadata.json");
  for (const auto& item : {std::pair("d", "Delta"),
                           {"d/y=1", "Delta"},
                           {"h", "Hudi"},
                           {"i", "Iceberg"},
                           {"i/data", "Iceberg"}}) {
    EXPECT_THAT(Refusal([&] { ReadTable(scratch_.Path(item.first), {}, context_); }),
                HasSubstr(item.second));
  }
}

TEST_F(Sources, SpssNamesItsWeights) {
  Table table = ReadText("fee,customers\n1,20\n2,30\n");
  table.weight = "customers";
  WriteStatFile(table, StatFormat::kSpss, scratch_.Path("t.sav"));
  EXPECT_EQ(ReadTable(scratch_.Path("t.sav"), {}, context_).weight, "customers");
}

TEST_F(Sources, PostgresReadsOnlyAndFailsCleanly) {
  const PostgresServer server;
  server.Run(
      "CREATE TABLE a (ok boolean, fee numeric, at timestamp); INSERT INTO a VALUES (true, 1.250, "
      "'2023-01-02 03:04:05')");
  EXPECT_THAT(Lines(ReadTable(server.Url(), {}, context_)),
              ElementsAre("ok|fee|at", "TRUE|1.250|2023-01-02 03:04:05"));
  EXPECT_THAT(
      Lines(ReadTable(server.Url(), {.query = "SELECT 1200::numeric(30, 14) AS id"}, context_)),
      ElementsAre("id", "1200"));
  EXPECT_THAT(
      ReadTable(server.Url(),
                {.query = "SELECT unnest('{1 mon 2 days, -1.5 sec, 0}'::interval[]) AS gap"},
                context_)
          .Get("gap")
          .numbers,
      ElementsAre(32 * kSecondsPerDay, -1.5, 0));
  server.Run(
      "CREATE TABLE b (n int) PARTITION BY LIST (n); CREATE TABLE b1 PARTITION OF b DEFAULT");
  const auto refusal = [&](const std::string& query) {
    return Refusal([&] { ReadTable(server.Url(), {.query = query}, context_); });
  };
  EXPECT_THAT(refusal(""), HasSubstr("public.a, public.b. "));
  EXPECT_THAT(refusal("SELECT * FROM b"), HasSubstr("no rows"));
  EXPECT_THAT(refusal("DELETE FROM a RETURNING *"), HasSubstr("read-only"));
  EXPECT_THAT(refusal("COMMIT; DELETE FROM a"), HasSubstr("multiple commands"));
  // A failure after many rows must not pass for the end of the table.
  EXPECT_THAT(refusal("SELECT 1 / (5000 - n) FROM generate_series(1, 9000) n"),
              HasSubstr("division by zero"));
  EXPECT_THAT(refusal("SELECT n < 5000 OR pg_terminate_backend(pg_backend_pid()) FROM "
                      "generate_series(1, 9000) n"),
              HasSubstr("Cannot read"));
}

TEST_F(Sources, APasswordReachesNoMessageReportOrModel) {
  const PostgresServer server;
  server.Run(ToSql(SimulateCustomers(300, 1)));
  const ShellResult done =
      RunShell(scratch_,
               fmt::format("churnlab analyze '{}' --steps 5 --out out && cat out/*", server.Url()));
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.out + done.err, Not(HasSubstr("lily")));
  const std::string url = server.Url();
  for (const std::string& arguments :
       {fmt::format("inspect '{}'", server.Url("wrong-lily")),
        fmt::format("inspect '{}'", server.Url("x%lily")),
        fmt::format("inspect '{}'", server.Url("x@lily")),
        fmt::format("inspect '{}'", server.Url("x/lily")),
        fmt::format("inspect '{}' --query nonsense", url),
        fmt::format("inspect '{}' --target nope", url), fmt::format("inspect a.csv '{}'", url),
        fmt::format("inspect 'x{}'", url), fmt::format("evaluate '{}' model", url)}) {
    const ShellResult failed = RunShell(scratch_, "churnlab " + arguments);
    EXPECT_EQ(failed.status, 2) << arguments;
    EXPECT_THAT(failed.out + failed.err, Not(HasSubstr("lily"))) << arguments;
  }
}

}  // namespace
}  // namespace churnlab
