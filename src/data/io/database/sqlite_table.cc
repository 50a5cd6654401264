#include <fmt/ranges.h>

#include <array>
#include <filesystem>

#include "base/fail.h"
#include "base/output_file.h"
#include "base/text.h"
#include "data/io/database/destination.h"
#include "data/io/database/sqlite_file.h"

namespace churnlab {
namespace {

class SqliteTable final : public Destination {
 public:
  SqliteTable(std::string path, std::string name, const Context& context)
      : path_(std::move(path)), name_(std::move(name)), context_(context) {
    std::error_code ignored;
    if (std::filesystem::exists(path_, ignored) && path_ != "-") {
      Open();
      return;
    }
    if (!IsOneOf(Fold(std::filesystem::path(path_).extension().string()),
                 {".sqlite", ".sqlite3", ".db"}) ||
        HasPart(path_, "://"))
      Fail("With [[into]], write to a postgresql:// URL or a SQLite file, such as scores.sqlite.");
    CheckDestination(path_, {});
  }

  Found Look() override {
    const std::optional<std::string> made = Definition();
    return !made                                                                ? Found::kNothing
           : made->starts_with("CREATE TABLE") && HasPart(*made, kOurTableMark) ? Found::kOurs
                                                                                : Found::kAnothers;
  }

  void Begin() override {
    if (!file_) Open();
    Run("BEGIN IMMEDIATE");
  }

  void Clear(const std::vector<StoredColumn>& columns) override {
    constexpr std::array kTypes = {"TEXT", "INTEGER", "REAL"};
    std::vector<std::string> wanted;
    for (const StoredColumn& column : columns)
      wanted.push_back(SqlName(column.name) + ' ' + kTypes.at(static_cast<size_t>(column.type)));
    const std::string table = SqlName(name_);
    const std::string definition =
        fmt::format("CREATE TABLE {} (/* {} */ {})", table, kOurTableMark, fmt::join(wanted, ", "));
    Run(Definition() == definition ? "DELETE FROM " + table
                                   : fmt::format("DROP TABLE IF EXISTS {}; {}", table, definition));
    insert_ = Prepare(fmt::format("INSERT INTO {} VALUES ({})", table,
                                  fmt::join(std::string(columns.size(), '?'), ", ")));
  }

  void Append(const Table& batch, const std::vector<StoredColumn>& columns) override {
    for (size_t row = 0; row < batch.rows(); ++row) {
      for (int i = 0; i < std::ssize(columns); ++i) {
        const Column& column = batch.columns[i];
        Check(column.IsMissing(row) ? sqlite3_bind_null(insert_.get(), i + 1)
              : columns[i].type == StoredAs::kText
                  ? Bind(insert_, i + 1, column.Text(row))
                  : sqlite3_bind_double(insert_.get(), i + 1, column.numbers[row]));
      }
      Check(sqlite3_step(insert_.get()));
      sqlite3_reset(insert_.get());
    }
  }

  void Commit() override { Run("COMMIT"); }

 private:
  void Open() {
    Check(OpenSqlite(path_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, "", context_, file_));
  }

  int Check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
    context_.ThrowIfCancelled();
    Fail("Cannot write to {}: {}. Check the file and [[into]].", path_,
         Printable(sqlite3_errmsg(file_.get())));
  }

  void Run(const std::string& sql) {
    Check(sqlite3_exec(file_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }

  SqliteStatement Prepare(const std::string& sql) {
    sqlite3_stmt* statement = nullptr;
    Check(sqlite3_prepare_v2(file_.get(), sql.c_str(), -1, &statement, nullptr));
    return SqliteStatement(statement);
  }

  static int Bind(const SqliteStatement& statement, int place, const std::string& text) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant.
    return sqlite3_bind_text(statement.get(), place, text.data(), static_cast<int>(text.size()),
                             SQLITE_TRANSIENT);
  }

  // The statement that made whatever has the name.
  std::optional<std::string> Definition() {
    if (!file_) return std::nullopt;
    const SqliteStatement found = Prepare(
        "SELECT coalesce(sql, '') FROM sqlite_master WHERE name = ? COLLATE NOCASE AND type <> "
        "'trigger'");
    Check(Bind(found, 1, name_));
    if (Check(sqlite3_step(found.get())) != SQLITE_ROW) return std::nullopt;
    return reinterpret_cast<const char*>(sqlite3_column_text(found.get(), 0));
  }

  std::string path_;
  std::string name_;
  const Context& context_;
  // Null until there is a file.
  SqliteFile file_;
  SqliteStatement insert_;
};

}  // namespace

std::unique_ptr<Destination> OpenSqliteTable(const std::string& path, const std::string& name,
                                             const Context& context) {
  return std::make_unique<SqliteTable>(path, name, context);
}

}  // namespace churnlab
