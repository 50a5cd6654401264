#include "data/io/database/postgres_connection.h"

#include <poll.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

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

}  // namespace

PostgresConnection::PostgresConnection(const std::string& url, const Context& context,
                                       std::string verb, std::string advice)
    : context_(context), verb_(std::move(verb)), advice_(std::move(advice)) {
  RequireCleanUrl(url);
  // Settings before the URL are defaults that it may change; those after it are fixed.
  const std::array<const char*, 5> keys = {"connect_timeout", "fallback_application_name", "dbname",
                                           "client_encoding", nullptr};
  const std::array<const char*, 5> values = {
      std::getenv("PGCONNECT_TIMEOUT") == nullptr ? "20" : nullptr, "churnlab", url.c_str(), "UTF8",
      nullptr};
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) FailWithCause();
  PQsetNoticeProcessor(
      connection_.get(), [](void*, const char*) {}, nullptr);
}

void PostgresConnection::FailWithCause(const char* given) const {
  context_.ThrowIfCancelled();
  std::string cause = given != nullptr ? given : PQerrorMessage(connection_.get());
  const char* password = PQpass(connection_.get());
  const std::string_view secret = password == nullptr ? "" : password;
  for (size_t at = 0; !secret.empty() && (at = cause.find(secret, at)) != std::string::npos;
       at += 3)
    cause.replace(at, secret.size(), "***");
  Fail("Cannot {} the PostgreSQL database: {}. {}", verb_, Printable(Trim(cause)), advice_);
}

// Waits in short spells, so that a slow query can be cancelled.
PostgresConnection::Result PostgresConnection::NextResult() {
  constexpr int kSpellMilliseconds = 100;
  while (PQisBusy(connection_.get()) != 0) {
    if (context_.Cancelled()) {
      const Owned<PGcancel, PQfreeCancel> request(PQgetCancel(connection_.get()));
      std::array<char, 256> ignored{};
      PQcancel(request.get(), ignored.data(), ignored.size());
      throw Interrupted();
    }
    pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN, .revents = 0};
    poll(&socket, 1, kSpellMilliseconds);
    if (PQconsumeInput(connection_.get()) == 0) FailWithCause();
  }
  Result result(PQgetResult(connection_.get()));
  if (result && PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
    const char* primary = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
    FailWithCause(primary != nullptr ? primary : PQresultErrorMessage(result.get()));
  }
  return result;
}

void PostgresConnection::Run(const std::string& sql, const std::vector<std::string>& parameters,
                             const std::function<void(const PGresult*)>& visit) {
  std::vector<const char*> values;
  for (const std::string& parameter : parameters) values.push_back(parameter.c_str());
  // Unlike PQsendQuery, this allows only one statement, which cannot end a read-only transaction.
  if (PQsendQueryParams(connection_.get(), sql.c_str(), static_cast<int>(values.size()), nullptr,
                        values.data(), nullptr, nullptr, 0) == 0 ||
      PQsetSingleRowMode(connection_.get()) == 0)
    FailWithCause();
  while (const Result result = NextResult()) visit(result.get());
}

std::vector<std::string> PostgresConnection::Texts(const std::string& sql,
                                                   const std::vector<std::string>& parameters) {
  std::vector<std::string> texts;
  Run(sql, parameters, [&](const PGresult* result) {
    if (PQntuples(result) > 0) texts.emplace_back(PQgetvalue(result, 0, 0));
  });
  return texts;
}

void PostgresConnection::Copy(const std::string& sql, const std::string& lines) {
  Run(sql, {}, [&](const PGresult* result) {
    if (PQresultStatus(result) != PGRES_COPY_IN) return;
    if (PQputCopyData(connection_.get(), lines.data(), static_cast<int>(lines.size())) != 1 ||
        PQputCopyEnd(connection_.get(), nullptr) != 1)
      FailWithCause();
  });
}

}  // namespace churnlab
