#include <fmt/format.h>

#include <chrono>

#include "support/sources.h"

namespace churnlab {
namespace {

// The parameter says whether the database is PostgreSQL, and not SQLite.
class WriteBack : public TableTest, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) server_.emplace();
    Table table = SimulateCustomers(300, 1);
    table.columns[0].texts[0] = "=1+1\t\\N'\"";
    Train(table, {}, {.classifier = "logistic"}, context_).model.Save(scratch_.Path("m"));
    Run(ToSql(table));
  }

  std::string Database() const { return server_ ? server_->Url() : scratch_.Path("crm.sqlite"); }
  void Run(const std::string& sql) const {
    server_ ? server_->Run(sql) : RunSqlite(Database(), sql);
  }
  Table Select(const std::string& query) {
    return ReadTable(Database(), {.query = query}, context_);
  }
  ShellResult Score(const std::string& more) {
    return RunShell(
        scratch_,
        fmt::format("churnlab score m '{0}' --query 'SELECT * FROM customers' -o '{0}' {1}",
                    Database(), more));
  }

  std::optional<PostgresServer> server_;
};

std::string EngineName(const testing::TestParamInfo<bool>& test) {
  return test.param ? "postgresql" : "sqlite";
}
INSTANTIATE_TEST_SUITE_P(Each, WriteBack, testing::Bool(), EngineName);

TEST_P(WriteBack, TheTableHoldsWhatTheFileWouldAndIsReplacedWhole) {
  ASSERT_EQ(Score("--into scores --reasons 1").status, 0);
  const ShellResult again = Score("--into scores --json --page scores.html");
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_THAT(again.out + again.err + scratch_.Read("scores.html"),
              AllOf(HasSubstr("PSI"), Not(HasSubstr(PostgresServer::kPassword))));
  const Table wanted = Scores(ChurnModel::Load(scratch_.Path("m")), Database(),
                              {.query = "SELECT * FROM customers"});
  const Table found = Select("SELECT * FROM scores");
  ASSERT_EQ(found.columns.size(), wanted.columns.size());
  EXPECT_EQ(found.columns[1].numbers, wanted.columns[1].numbers);
  for (const char* name : {"customer_id", "contact", "reason_3"})
    EXPECT_EQ(Cells(found.Get(name)), Cells(wanted.Get(name)));
}

TEST_P(WriteBack, AnothersTableOrViewIsNeverReplaced) {
  Run("CREATE VIEW everyone AS SELECT * FROM customers");
  for (const std::string name : {"customers", "everyone"}) {
    const ShellResult refused = Score("--into " + name);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err,
                AllOf(HasSubstr("did not make"), Not(HasSubstr(PostgresServer::kPassword))));
    EXPECT_EQ(Select("SELECT * FROM " + name).columns.size(), 11);
  }
  ASSERT_EQ(Score(R"(--into 'x"; DROP TABLE customers; --')").status, 0);
  EXPECT_EQ(Select("SELECT * FROM customers").rows(), 300);
}

using WriteBackSimulations = WriteBack;
INSTANTIATE_TEST_SUITE_P(Each, WriteBackSimulations, testing::Bool(), EngineName);

TEST_P(WriteBackSimulations, AKillAtAnyMomentLeavesAWholeTable) {
  // Each run has its own count of rows, and every other one has other columns too.
  const auto rows_of = [](size_t run) { return 20'000 + run % 3; };
  for (size_t run = 0; run < 3; ++run)
    WriteTable(SimulateCustomers(rows_of(run), 2), scratch_.Path(fmt::format("{}.csv", run)));
  const auto command = [&](size_t run) {
    return fmt::format("churnlab score m {}.csv -o '{}' --into scores --reasons {} --quiet",
                       run % 3, Database(), 1 + run % 2);
  };
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(RunShell(scratch_, command(0)).status, 0);
  double moment = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  size_t held = rows_of(0);
  for (size_t run = 1, kills = 0; kills < 50; ++run) {
    // The moments gather near the end, where the transaction is, however busy the machine.
    const double delay = moment * (0.5 + 0.6 * Dice(run).Uniform());
    const bool killed = RunShell(scratch_, fmt::format("timeout --foreground -s KILL {:.4f} {}",
                                                       delay, command(run)))
                            .status != 0;
    moment *= killed ? 1.02 : 0.9;
    kills += killed ? 1 : 0;
    // SQLite rolls back when the file is next opened for writing.
    if (!server_) Run("SELECT 1 FROM scores LIMIT 1");
    const auto rows =
        static_cast<size_t>(Select("SELECT count(*) AS n FROM scores").columns[0].numbers.at(0));
    ASSERT_THAT(rows, testing::AnyOf(killed ? held : rows_of(run), rows_of(run))) << run;
    held = rows;
  }
}

}  // namespace
}  // namespace churnlab
