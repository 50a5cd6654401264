#include <sqlite3.h>

#include "io/formats/readers.h"
#include "io/formats/record.h"
#include "io/formats/sql.h"
#include "table/cell_format.h"

namespace churnlab {
namespace {

using Statement = Owned<sqlite3_stmt, sqlite3_finalize>;

class SqliteReader {
 public:
  explicit SqliteReader(const ReadJob& job) : job_(job) {
    sqlite3* database = nullptr;
    const int status =
        sqlite3_open_v2(job.location.c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
    database_.reset(database);
    if (status != SQLITE_OK) FailWithCause();
    // Otherwise a misspelt "column" in double quotes is silently read as a string.
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    constexpr int kInstructionsBetweenChecks = 100'000;
    sqlite3_progress_handler(
        database, kInstructionsBetweenChecks,
        [](void* context) { return static_cast<Context*>(context)->Cancelled() ? 1 : 0; },
        &job.context);
  }

  void Read() {
    const Statement query = Prepare(
        job_.options.query.empty() ? SelectOnlyTable(Tables(), job_.location) : job_.options.query);
    Header header{.origin = {.name = job_.location}};
    const int columns = sqlite3_column_count(query.get());
    for (int i = 0; i < columns; ++i)
      header.names.emplace_back(Trim(sqlite3_column_name(query.get(), i)));
    job_.handler.OnHeader(header);
    Record record;
    for (size_t row = 1; Step(query); ++row) {
      for (int i = 0; i < columns; ++i) {
        const int type = sqlite3_column_type(query.get(), i);
        if (type == SQLITE_BLOB) {
          Fail("{}: column {} holds binary data. Leave it out with --query.", header.origin.At(row),
               Quote(header.names[i]));
        }
        record.Set(i,
                   type == SQLITE_FLOAT ? FormatNumber(sqlite3_column_double(query.get(), i))
                                        : Trim(Text(query, i)),
                   type == SQLITE_FLOAT || type == SQLITE_INTEGER);
      }
      job_.handler.OnRow(record.Cells(), row);
    }
  }

 private:
  [[noreturn]] void FailWithCause() const {
    job_.context.ThrowIfCancelled();
    Fail("Cannot read {}: {}. Check the file and --query.", job_.location,
         Printable(sqlite3_errmsg(database_.get())));
  }

  Statement Prepare(const std::string& sql) {
    const char* rest = sql.c_str();
    const auto next = [&] {
      sqlite3_stmt* statement = nullptr;
      if (sqlite3_prepare_v2(database_.get(), rest, -1, &statement, &rest) != SQLITE_OK)
        FailWithCause();
      return Statement(statement);
    };
    Statement statement = next();
    if (!statement || next() || sqlite3_stmt_readonly(statement.get()) == 0 ||
        sqlite3_column_count(statement.get()) == 0) {
      Fail("--query must be one statement that reads rows, such as SELECT.");
    }
    return statement;
  }

  bool Step(const Statement& statement) {
    const int status = sqlite3_step(statement.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) FailWithCause();
    return status == SQLITE_ROW;
  }

  static std::string_view Text(const Statement& statement, int column) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), column));
    return text == nullptr ? "" : text;
  }

  std::vector<std::string> Tables() {
    const Statement list = Prepare(R"(SELECT printf('"%w"', name) FROM sqlite_master
        WHERE type = 'table' AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name)");
    std::vector<std::string> tables;
    while (Step(list)) tables.emplace_back(Text(list, 0));
    return tables;
  }

  const ReadJob& job_;
  Owned<sqlite3, sqlite3_close> database_;
};

}  // namespace

void ReadSqlite(const ReadJob& job) { SqliteReader(job).Read(); }

}  // namespace churnlab
