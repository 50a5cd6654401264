#pragma once

#include "data/io/formats/readers.h"
#include "support/support.h"

// Puts a table into the formats that churnlab reads and does not write.
namespace churnlab {

// Categories become labelled codes in SPSS and Stata, and strings in SAS. In SPSS a blank number is
// the user-missing value -99.
void WriteStatFile(const Table& table, StatFormat format, const std::string& path);

// Statements that create and fill the table "customers".
std::string ToSql(const Table& table);
void RunSqlite(const std::string& path, const std::string& sql);

// A PostgreSQL server of the test's own. It listens only on a socket in a temporary folder, and
// runs as an unprivileged user.
class PostgresServer {
 public:
  static constexpr const char* kPassword = "tiger-lily-42";

  PostgresServer();
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer();

  [[nodiscard]] std::string Url(const std::string& password = kPassword) const;
  void Run(const std::string& sql) const;

 private:
  [[nodiscard]] ShellResult Control(const std::string& command) const;

  Scratch folder_;
};

}  // namespace churnlab
