#include <array>
#include <filesystem>

#include "data/io/database/destination.h"
#include "data/io/database/sqlite_file.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/sql.h"

namespace churnlab {
namespace {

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
    const SqliteStatement query =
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
    const int status =
        OpenSqlite(job_.location, SQLITE_OPEN_READONLY, parameters, job_.context, database_);
    if (status != SQLITE_OK) return status;
    sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
    return sqlite3_exec(database_.get(), (set_up + "SELECT count(*) FROM sqlite_master").c_str(),
                        nullptr, nullptr, nullptr);
  }

  [[noreturn]] void FailWithCause() const {
    job_.context.ThrowIfCancelled();
    if (sqlite3_extended_errcode(database_.get()) == SQLITE_READONLY_ROLLBACK) {
      Fail(
          "A program was stopped while it wrote to {}. Nothing is lost: open the file once for "
          "writing, as `sqlite3 FILE .tables` does, and the change is undone.",
          job_.location);
    }
    Fail("Cannot read {}: {}. Check the file and [[query]].", job_.location,
         Printable(sqlite3_errmsg(database_.get())));
  }

  SqliteStatement Prepare(const std::string& sql) {
    const char* rest = sql.c_str();
    const auto next = [&] {
      sqlite3_stmt* statement = nullptr;
      if (sqlite3_prepare_v2(database_.get(), rest, -1, &statement, &rest) != SQLITE_OK)
        FailWithCause();
      return SqliteStatement(statement);
    };
    SqliteStatement statement = next();
    if (!statement || next() || sqlite3_stmt_readonly(statement.get()) == 0 ||
        sqlite3_column_count(statement.get()) == 0) {
      Fail("[[query]] must be one statement that reads rows, such as SELECT.");
    }
    return statement;
  }

  bool Step(const SqliteStatement& statement) {
    const int status = sqlite3_step(statement.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) FailWithCause();
    return status == SQLITE_ROW;
  }

  static std::string_view Text(const SqliteStatement& statement, int column) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), column));
    return text == nullptr ? "" : text;
  }

  // Without those that churnlab wrote, unless there is no other.
  std::vector<std::string> Tables() {
    const SqliteStatement list = Prepare(fmt::format(
        R"(WITH found AS (SELECT name, instr(sql, '{}') > 0 AS is_ours FROM sqlite_master
                          WHERE type = 'table' AND substr(name, 1, 7) <> 'sqlite_')
           SELECT printf('"%w"', name) FROM found WHERE is_ours = (SELECT min(is_ours) FROM found)
           ORDER BY name)",
        kOurTableMark));
    std::vector<std::string> tables;
    while (Step(list)) tables.emplace_back(Text(list, 0));
    return tables;
  }

  const ReadJob& job_;
  SqliteFile database_;
};

}  // namespace

void ReadSqlite(const ReadJob& job) { SqliteReader(job).Read(); }

}  // namespace churnlab
