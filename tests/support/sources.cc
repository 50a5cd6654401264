#include "support/sources.h"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <readstat.h>
#include <sqlite3.h>
#include <unistd.h>

#include <fstream>

#include "base/owned.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

constexpr double kUserMissing = -99;

bool HasLabels(const Column& column, StatFormat format) {
  return column.spec.type == ColumnType::kCategory && format != StatFormat::kSas;
}

readstat_variable_t* AddVariable(readstat_writer_t* writer, const Column& column,
                                 StatFormat format) {
  const char* name = column.spec.name.c_str();
  const bool stata = format == StatFormat::kStata;
  if (!column.IsNumeric() && !HasLabels(column, format))
    return readstat_add_variable(writer, name, READSTAT_TYPE_STRING, 24);
  readstat_variable_t* variable = readstat_add_variable(writer, name, READSTAT_TYPE_DOUBLE, 8);
  if (HasLabels(column, format)) {
    readstat_label_set_t* labels =
        readstat_add_label_set(writer, stata ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, name);
    // Codes fall as the levels rise, so that their order cannot be what is read.
    for (int32_t code = 0; code < std::ssize(column.spec.levels); ++code) {
      const char* level = column.spec.levels[code].c_str();
      stata ? readstat_label_int32_value(labels, 50 - code, level)
            : readstat_label_double_value(labels, 50 - code, level);
    }
    readstat_variable_set_label_set(variable, labels);
  } else if (column.spec.type == ColumnType::kDate) {
    readstat_variable_set_format(variable, stata                        ? "%td"
                                           : format == StatFormat::kSas ? "DATE9"
                                                                        : "DATE11");
  } else if (format == StatFormat::kSpss) {
    readstat_variable_add_missing_double_value(variable, kUserMissing);
  }
  return variable;
}

readstat_error_t Insert(readstat_writer_t* writer, const readstat_variable_t* variable,
                        const Column& column, size_t row, StatFormat format) {
  const auto number = [&](double value) {
    return readstat_insert_double_value(writer, variable, value);
  };
  const bool spss = format == StatFormat::kSpss;
  if (column.IsMissing(row)) {
    return spss && column.spec.type == ColumnType::kNumber
               ? number(kUserMissing)
               : readstat_insert_missing_value(writer, variable);
  }
  if (HasLabels(column, format)) return number(50 - column.codes[row]);
  if (!column.IsNumeric())
    return readstat_insert_string_value(writer, variable, column.Text(row).c_str());
  if (column.spec.type == ColumnType::kNumber) return number(column.numbers[row]);
  // SPSS counts seconds from 1582-10-14; the others count days from 1960-01-01.
  return number(spss ? column.numbers[row] + 12219379200
                     : column.numbers[row] / kSecondsPerDay + 3653);
}

}  // namespace

void WriteStatFile(const Table& table, StatFormat format, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  const Owned<readstat_writer_t, readstat_writer_free> writer(readstat_writer_init());
  readstat_set_data_writer(writer.get(), [](const void* bytes, size_t size, void* to) {
    static_cast<std::ofstream*>(to)->write(static_cast<const char*>(bytes),
                                           static_cast<std::streamsize>(size));
    return static_cast<ssize_t>(size);
  });
  std::vector<readstat_variable_t*> variables;
  for (const Column& column : table.columns)
    variables.push_back(AddVariable(writer.get(), column, format));
  if (const std::optional<size_t> weight = table.Find(table.weight))
    readstat_writer_set_fweight_variable(writer.get(), variables[*weight]);
  const auto begin = format == StatFormat::kSpss    ? readstat_begin_writing_sav
                     : format == StatFormat::kStata ? readstat_begin_writing_dta
                     : format == StatFormat::kSas   ? readstat_begin_writing_sas7bdat
                                                    : readstat_begin_writing_xport;
  ASSERT_EQ(begin(writer.get(), &file, static_cast<int64_t>(table.rows())), READSTAT_OK);
  for (size_t row = 0; row < table.rows(); ++row) {
    ASSERT_EQ(readstat_begin_row(writer.get()), READSTAT_OK);
    for (size_t i = 0; i < variables.size(); ++i)
      ASSERT_EQ(Insert(writer.get(), variables[i], table.columns[i], row, format), READSTAT_OK);
    ASSERT_EQ(readstat_end_row(writer.get()), READSTAT_OK);
  }
  ASSERT_EQ(readstat_end_writing(writer.get()), READSTAT_OK);
}

std::string ToSql(const Table& table) {
  const auto quoted = [](const std::string& text, char quote) {
    std::string result(1, quote);
    for (const char c : text) result.append(c == quote ? 2 : 1, c);
    return result + quote;
  };
  std::string sql = "CREATE TABLE customers (";
  for (const Column& column : table.columns) {
    const ColumnType type = column.spec.type;
    sql += fmt::format("{} {},", quoted(column.spec.name, '"'),
                       type == ColumnType::kNumber ? "double precision"
                       : type == ColumnType::kDate ? "date"
                                                   : "text");
  }
  sql.back() = ')';
  sql += "; INSERT INTO customers VALUES ";
  for (size_t row = 0; row < table.rows(); ++row) {
    sql += '(';
    for (const Column& column : table.columns)
      sql += (column.IsMissing(row) ? "NULL" : quoted(column.Text(row), '\'')) + ',';
    sql.back() = ')';
    sql += ',';
  }
  sql.back() = ';';
  return sql;
}

void RunSqlite(const std::string& path, const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
      << sqlite3_errmsg(database);
  sqlite3_close(database);
}

PostgresServer::PostgresServer() {
  folder_.Write("password", kPassword);
  if (geteuid() == 0) RunShell(folder_, "chown -R nobody .");
  const ShellResult made = Control(
      "initdb -D data -U analyst --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync");
  if (made.status != 0) throw std::runtime_error("initdb failed: " + made.err);
  const ShellResult started =
      Control(fmt::format("pg_ctl start -w -D data -l log -o \"-F -p 5432 -k {} -c "
                          "listen_addresses= -c DateStyle=German\"",
                          folder_.Path()));
  if (started.status != 0)
    throw std::runtime_error("PostgreSQL did not start: " + folder_.Read("log"));
}

PostgresServer::~PostgresServer() {
  EXPECT_EQ(Control("pg_ctl stop -w -D data -m immediate").status, 0);
}

ShellResult PostgresServer::Control(const std::string& command) const {
  // Debian keeps the server's programs off the PATH, and the server refuses to run as root.
  return RunShell(
      folder_,
      fmt::format("PATH=$(ls -d /usr/lib/postgresql/*/bin | sort -V | tail -1):$PATH; {} {}",
                  geteuid() == 0 ? "setpriv --reuid=nobody --regid=nogroup --clear-groups" : "",
                  command));
}

std::string PostgresServer::Url(const std::string& password) const {
  return fmt::format("postgresql://analyst:{}@/postgres?host={}&port=5432", password,
                     folder_.Path());
}

void PostgresServer::Run(const std::string& sql) const {
  const Owned<PGconn, PQfinish> connection(PQconnectdb(Url().c_str()));
  const Owned<PGresult, PQclear> result(PQexec(connection.get(), sql.c_str()));
  ASSERT_EQ(PQresultStatus(result.get()), PGRES_COMMAND_OK) << PQerrorMessage(connection.get());
}

}  // namespace churnlab
