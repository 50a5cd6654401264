#include <fmt/ranges.h>

#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "data/io/database/destination.h"
#include "data/io/database/postgres_connection.h"

namespace churnlab {
namespace {

// PostgreSQL would cut a longer one short, in silence.
std::string PostgresName(std::string_view name) {
  constexpr size_t kLongest = 63;
  if (name.empty() || name.size() > kLongest)
    Fail("PostgreSQL cannot take the name {}, which must have 1 to {} bytes.", Quote(name),
         kLongest);
  return SqlName(name);
}

class PostgresTable final : public Destination {
 public:
  PostgresTable(const std::string& url, std::string_view name, const Context& context)
      : connection_(url, context, "write to", Message("Check the URL and [[into]].")) {
    // Were it left to the search path, a table of another schema could answer to the name.
    const size_t dot = name.find('.');
    table_ =
        PostgresName(dot != std::string_view::npos
                         ? name.substr(0, dot)
                         : connection_.Texts("SELECT coalesce(current_schema(), 'public')").at(0)) +
        '.' + PostgresName(name.substr(dot + 1));
  }

  Found Look() override {
    const std::vector<std::string> marks = connection_.Texts(
        "SELECT CASE relkind WHEN 'r' THEN obj_description(oid, 'pg_class') END FROM pg_class "
        "WHERE oid = to_regclass($1)",
        {table_});
    return marks.empty()               ? Found::kNothing
           : marks[0] == kOurTableMark ? Found::kOurs
                                       : Found::kAnothers;
  }

  void Begin() override {
    connection_.Run("BEGIN ISOLATION LEVEL READ COMMITTED");
    connection_.Run("SELECT pg_advisory_xact_lock(hashtext('churnlab'), hashtext($1))", {table_});
    // Readers go on, but nobody can put another table in its place.
    if (Look() == Found::kOurs)
      connection_.Run(fmt::format("LOCK TABLE {} IN EXCLUSIVE MODE", table_));
  }

  void Clear(const std::vector<StoredColumn>& columns) override {
    constexpr std::array kTypes = {"text", "bigint", "double precision"};
    std::vector<std::string> wanted;
    for (const StoredColumn& column : columns)
      wanted.push_back(PostgresName(column.name) + ' ' +
                       kTypes.at(static_cast<size_t>(column.type)));
    const std::vector<std::string> present = connection_.Texts(
        R"(SELECT '"' || replace(attname, '"', '""') || '" ' || format_type(atttypid, atttypmod) FROM pg_attribute
           WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum)",
        {table_});
    // Unlike TRUNCATE, this leaves the old rows to those who are reading them.
    if (present == wanted) return connection_.Run("DELETE FROM " + table_);
    if (Look() == Found::kOurs) connection_.Run("DROP TABLE " + table_);
    connection_.Run(fmt::format("CREATE TABLE {} ({})", table_, fmt::join(wanted, ", ")));
    connection_.Run(fmt::format("COMMENT ON TABLE {} IS '{}'", table_, kOurTableMark));
  }

  void Append(const Table& batch, const std::vector<StoredColumn>& /*columns*/) override {
    std::string lines;
    for (size_t row = 0; row < batch.rows(); ++row) {
      for (const Column& column : batch.columns) {
        if (column.IsMissing(row)) lines += "\\N";
        for (const char c : column.Text(row)) {
          constexpr std::string_view kSpecial = "\\\t\n\r";
          const size_t special = kSpecial.find(c);
          if (special != std::string_view::npos) lines += '\\';
          lines += special == std::string_view::npos ? c : "\\tnr"[special];
        }
        lines += '\t';
      }
      lines.back() = '\n';
    }
    connection_.Copy(fmt::format("COPY {} FROM STDIN", table_), lines);
  }

  void Commit() override { connection_.Run("COMMIT"); }

 private:
  PostgresConnection connection_;
  // With its schema, and quoted.
  std::string table_;
};

}  // namespace

std::unique_ptr<Destination> OpenPostgresTable(const std::string& url, const std::string& name,
                                               const Context& context) {
  return std::make_unique<PostgresTable>(url, name, context);
}

}  // namespace churnlab
