#include <sqlite3.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <thread>

#include "base/owned.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/sql.h"

namespace churnlab {
namespace {

using Statement = Owned<sqlite3_stmt, sqlite3_finalize>;

// SQLite reads a misspelt "column" in double quotes as a string, and views may rely on that. In
// backquotes it is always a name.
std::string WithStrictNames(std::string_view sql) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSpans = {
      {{"\"", "\""}, {"'", "'"}, {"`", "`"}, {"[", "]"}, {"--", "\n"}, {"/*", "*/"}}};
  std::string strict;
  while (!sql.empty()) {
    const auto* span =
        std::ranges::find_if(kSpans, [&](const auto& ends) { return sql.starts_with(ends.first); });
    size_t length = 1;
    if (span != kSpans.end()) {
      const size_t end = sql.find(span->second, span->first.size());
      if (end == std::string_view::npos) return strict += sql;
      length = end + span->second.size();
    }
    const std::string_view piece = sql.substr(0, length);
    sql.remove_prefix(length);
    // A name that holds a quote of either kind stays as it is.
    const bool name = span == kSpans.begin() && !HasPart(piece, '`') && !strict.ends_with('"') &&
                      !sql.starts_with('"');
    strict += name ? fmt::format("`{}`", piece.substr(1, length - 2)) : std::string(piece);
  }
  return strict;
}

std::string FileUri(const std::string& path, std::string_view parameters) {
  std::string uri = "file:";
  for (const unsigned char c : path) uri += fmt::format("%{:02X}", c);
  return uri + '?' + std::string(parameters);
}

int WaitWhileBusy(void* context, int tries) {
  constexpr std::chrono::milliseconds kSpell(20);
  constexpr std::chrono::seconds kPatience(60);
  if (static_cast<Context*>(context)->Cancelled() || tries * kSpell > kPatience) return 0;
  std::this_thread::sleep_for(kSpell);
  return 1;
}

class SqliteReader {
 public:
  explicit SqliteReader(const ReadJob& job) : job_(job) {
    int status = Open("");
    // A write-ahead log needs an index beside it, which cannot be made in a read-only folder. While
    // there is no index nobody is writing, so the file can be read without locks.
    if (std::error_code ignored; (status == SQLITE_READONLY || status == SQLITE_CANTOPEN) &&
                                 !std::filesystem::exists(job.location + "-journal", ignored)) {
      status = std::filesystem::exists(job.location + "-wal", ignored)
                   ? Open("vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE;")
                   : Open("immutable=1");
    }
    if (status != SQLITE_OK) FailWithCause();
  }

  void Read() {
    const Statement query =
        Prepare(job_.options.query.empty() ? SelectOnlyTable(Tables(), job_)
                                           : WithStrictNames(job_.options.query));
    Header header{.origin = {.name = job_.location}};
    const int columns = sqlite3_column_count(query.get());
    for (int i = 0; i < columns; ++i)
      header.names.emplace_back(Trim(sqlite3_column_name(query.get(), i)));
    job_.handler.OnHeader(header);
    std::vector<Cell> cells(columns);
    for (size_t row = 1; Step(query); ++row) {
      for (int i = 0; i < columns; ++i) {
        const int type = sqlite3_column_type(query.get(), i);
        if (type == SQLITE_BLOB) {
          Fail("{}: column {} holds binary data. Leave it out with [[query]].",
               header.origin.At(row), Quote(header.names[i]));
        }
        const bool number = type == SQLITE_FLOAT || type == SQLITE_INTEGER;
        const double value = number ? sqlite3_column_double(query.get(), i) : 0;
        const bool exact = type == SQLITE_FLOAT || (number && std::abs(value) < kSmallestCode);
        cells[i] = exact ? Cell::Number(value) : Cell{Trim(Text(query, i)), number};
      }
      job_.handler.OnRow(cells, row);
    }
  }

 private:
  // Returns the status of a first read.
  int Open(std::string_view parameters, const std::string& set_up = "") {
    sqlite3* database = nullptr;
    const int status = sqlite3_open_v2(FileUri(job_.location, parameters).c_str(), &database,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
    database_.reset(database);
    if (status != SQLITE_OK) return status;
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
    sqlite3_busy_handler(database, WaitWhileBusy, &job_.context);
    constexpr int kInstructionsBetweenChecks = 100'000;
    sqlite3_progress_handler(
        database, kInstructionsBetweenChecks,
        [](void* context) { return static_cast<Context*>(context)->Cancelled() ? 1 : 0; },
        &job_.context);
    return sqlite3_exec(database, (set_up + "SELECT count(*) FROM sqlite_master").c_str(), nullptr,
                        nullptr, nullptr);
  }

  [[noreturn]] void FailWithCause() const {
    job_.context.ThrowIfCancelled();
    Fail("Cannot read {}: {}. Check the file and [[query]].", job_.location,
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
      Fail("[[query]] must be one statement that reads rows, such as SELECT.");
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
