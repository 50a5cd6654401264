#pragma once

#include <libpq-fe.h>

#include <functional>
#include <string>
#include <vector>

#include "base/owned.h"
#include "churnlab/context.h"

namespace churnlab {

inline bool IsPostgresUrl(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

// Its failures are InputErrors that hold no password.
class PostgresConnection {
 public:
  using Result = Owned<PGresult, PQclear>;

  // A failure reads "Cannot `verb` the PostgreSQL database: ... `advice`".
  PostgresConnection(const std::string& url, const Context& context, std::string verb,
                     std::string advice);

  // Runs one statement, with texts for $1 and so on. `visit` gets each row as a result of its own,
  // and then a result that has none.
  void Run(
      const std::string& sql, const std::vector<std::string>& parameters = {},
      const std::function<void(const PGresult*)>& visit = [](const PGresult*) {});
  // The first cell of each row.
  std::vector<std::string> Texts(const std::string& sql,
                                 const std::vector<std::string>& parameters = {});
  // Runs a COPY FROM STDIN of those lines.
  void Copy(const std::string& sql, const std::string& lines);

 private:
  [[noreturn]] void FailWithCause(const char* given = nullptr) const;
  // Null after the last.
  Result NextResult();

  const Context& context_;
  std::string verb_;
  std::string advice_;
  Owned<PGconn, PQfinish> connection_;
};

}  // namespace churnlab
