#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <charconv>
#include <cstdlib>

#include "base/owned.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/sql.h"

namespace churnlab {
namespace {

using Result = Owned<PGresult, PQclear>;

// Fixed identifiers of the built-in types, from the pg_type catalogue.
constexpr Oid kBoolean = 16;
constexpr Oid kDecimal = 1700;
constexpr Oid kInterval = 1186;
constexpr std::array<Oid, 5> kBinaryNumbers = {20, 21, 23, 700, 701};

// The server sends every value as text. A decimal stays so, to keep its written decimals.
Cell CellOf(Oid type, std::string_view text) {
  if (text.empty()) return {};
  if (type == kBoolean) return {text == "t" ? "TRUE" : "FALSE"};
  if (type == kDecimal) return {WithoutZeroFraction(text), true};
  if (std::ranges::count(kBinaryNumbers, type) == 0) return {text, type == kInterval};
  double value = kSmallestCode;
  std::from_chars(text.begin(), text.end(), value);
  return std::abs(value) < kSmallestCode ? Cell::Number(value) : Cell{text, true};
}

// libpq quotes the parts of a URL that it cannot use, and a password with a bare @ or / in it falls
// into such a part.
void RequireCleanUrl(const std::string& url) {
  const size_t authority = url.find("://") + 3;
  const size_t at = url.rfind('@');
  const bool split_wrongly = at != std::string::npos && url.find_first_of("@/", authority) < at;
  const Owned<PQconninfoOption, PQconninfoFree> parsed(PQconninfoParse(url.c_str(), nullptr));
  if (parsed && !split_wrongly) return;
  Fail(
      "The PostgreSQL URL is malformed. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with "
      "%40 for any other @, %2F for a / and %25 for a %; or leave the password to PGPASSWORD.");
}

class PostgresReader {
 public:
  explicit PostgresReader(const ReadJob& job) : job_(job) {
    RequireCleanUrl(job.location);
    // Settings before the URL are defaults that it may change; those after it are fixed.
    const std::array<const char*, 5> keys = {"connect_timeout", "fallback_application_name",
                                             "dbname", "client_encoding", nullptr};
    const std::array<const char*, 5> values = {
        std::getenv("PGCONNECT_TIMEOUT") == nullptr ? "20" : nullptr, "churnlab",
        job.location.c_str(), "UTF8", nullptr};
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
    if (PQstatus(connection_.get()) != CONNECTION_OK) FailWithCause();
    PQsetNoticeProcessor(
        connection_.get(), [](void*, const char*) {}, nullptr);
    const Result set_up(
        PQexec(connection_.get(),
               "BEGIN READ ONLY; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = iso_8601; "
               "SET LOCAL extra_float_digits = 3"));
    if (PQresultStatus(set_up.get()) != PGRES_COMMAND_OK) FailWithCause();
  }

  void Read() {
    const std::string name = LocationName(job_.location);
    bool started = false;
    size_t row = 0;
    std::vector<Cell> cells;
    Stream(job_.options.query.empty() ? SelectOnlyTable(Tables(), job_) : job_.options.query,
           [&](const PGresult* result) {
             const int columns = PQnfields(result);
             if (!std::exchange(started, true)) {
               Header header{.origin = {.name = name}};
               for (int i = 0; i < columns; ++i)
                 header.names.emplace_back(Trim(PQfname(result, i)));
               job_.handler.OnHeader(std::move(header));
             }
             if (PQntuples(result) == 0) return;
             cells.clear();
             for (int i = 0; i < columns; ++i)
               cells.push_back(CellOf(PQftype(result, i), Trim(PQgetvalue(result, 0, i))));
             job_.handler.OnRow(cells, ++row);
           });
  }

 private:
  [[noreturn]] void FailWithCause(const char* given = nullptr) const {
    job_.context.ThrowIfCancelled();
    std::string cause = given != nullptr ? given : PQerrorMessage(connection_.get());
    const char* password = PQpass(connection_.get());
    const std::string_view secret = password == nullptr ? "" : password;
    for (size_t at = 0; !secret.empty() && (at = cause.find(secret, at)) != std::string::npos;
         at += 3) {
      cause.replace(at, secret.size(), "***");
    }
    Fail("Cannot read {}: {}. Check the URL and [[query]].", LocationName(job_.location),
         Printable(Trim(cause)));
  }

  // Waits in short spells, so that a slow query can be cancelled.
  Result NextResult() {
    constexpr int kSpellMilliseconds = 100;
    while (PQisBusy(connection_.get()) != 0) {
      if (job_.context.Cancelled()) {
        const Owned<PGcancel, PQfreeCancel> request(PQgetCancel(connection_.get()));
        std::array<char, 256> ignored{};
        PQcancel(request.get(), ignored.data(), ignored.size());
        throw Interrupted();
      }
      pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN, .revents = 0};
      poll(&socket, 1, kSpellMilliseconds);
      if (PQconsumeInput(connection_.get()) == 0) FailWithCause();
    }
    return Result(PQgetResult(connection_.get()));
  }

  // Calls `visit` with each row, and then with a result that has none.
  void Stream(const std::string& sql, const std::function<void(const PGresult*)>& visit) {
    // Unlike PQsendQuery, this allows only one statement, which cannot end the read-only
    // transaction.
    if (PQsendQueryParams(connection_.get(), sql.c_str(), 0, nullptr, nullptr, nullptr, nullptr,
                          0) == 0 ||
        PQsetSingleRowMode(connection_.get()) == 0) {
      FailWithCause();
    }
    while (const Result result = NextResult()) {
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_FATAL_ERROR) {
        const char* primary = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
        FailWithCause(primary != nullptr ? primary : PQresultErrorMessage(result.get()));
      }
      if (status != PGRES_SINGLE_TUPLE && status != PGRES_TUPLES_OK) {
        Fail("[[query]] must be one statement that reads rows, such as SELECT.");
      }
      visit(result.get());
    }
  }

  std::vector<std::string> Tables() {
    std::vector<std::string> tables;
    Stream(R"(SELECT format('%I.%I', table_schema, table_name) FROM information_schema.tables
              WHERE table_type = 'BASE TABLE'
                AND table_schema NOT IN ('pg_catalog', 'information_schema')
                AND (table_schema, table_name) NOT IN (
                  SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                  WHERE relispartition)
              ORDER BY 1)",
           [&](const PGresult* result) {
             if (PQntuples(result) > 0) tables.emplace_back(PQgetvalue(result, 0, 0));
           });
    return tables;
  }

  const ReadJob& job_;
  Owned<PGconn, PQfinish> connection_;
};

}  // namespace

void ReadPostgres(const ReadJob& job) { PostgresReader(job).Read(); }

}  // namespace churnlab
