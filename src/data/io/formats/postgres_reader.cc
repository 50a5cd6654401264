#include <array>
#include <charconv>
#include <utility>

#include "data/io/database/destination.h"
#include "data/io/database/postgres_connection.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/sql.h"

namespace churnlab {
namespace {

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

// Without those that churnlab wrote, unless there is no other.
std::vector<std::string> PostgresTables(PostgresConnection& connection) {
  return connection.Texts(
      R"(WITH found AS (
           SELECT format('%I.%I', table_schema, table_name) AS name,
                  obj_description(c.oid, 'pg_class') IS NOT DISTINCT FROM $1 AS is_ours
           FROM information_schema.tables JOIN pg_namespace n ON nspname = table_schema
             JOIN pg_class c ON relnamespace = n.oid AND relname = table_name
           WHERE table_type = 'BASE TABLE' AND NOT relispartition
             AND table_schema NOT IN ('pg_catalog', 'information_schema'))
         SELECT name FROM found WHERE is_ours = (SELECT bool_and(is_ours) FROM found) ORDER BY 1)",
      {std::string(kOurTableMark)});
}

}  // namespace

void ReadPostgres(const ReadJob& job) {
  PostgresConnection connection(job.location, job.context, "read",
                                Message("Check the URL and [[query]]."));
  for (const char* step :
       {"BEGIN READ ONLY", "SET LOCAL DateStyle = ISO", "SET LOCAL IntervalStyle = iso_8601",
        "SET LOCAL extra_float_digits = 3"})
    connection.Run(step);
  bool started = false;
  size_t row = 0;
  std::vector<Cell> cells;
  const auto take = [&](const PGresult* result) {
    if (const ExecStatusType status = PQresultStatus(result);
        status != PGRES_SINGLE_TUPLE && status != PGRES_TUPLES_OK)
      Fail("[[query]] must be one statement that reads rows, such as SELECT.");
    const int columns = PQnfields(result);
    if (!std::exchange(started, true)) {
      Header header{.origin = {.name = LocationName(job.location)}};
      for (int i = 0; i < columns; ++i) header.names.emplace_back(Trim(PQfname(result, i)));
      job.handler.OnHeader(std::move(header));
    }
    if (PQntuples(result) == 0) return;
    cells.clear();
    for (int i = 0; i < columns; ++i)
      cells.push_back(CellOf(PQftype(result, i), Trim(PQgetvalue(result, 0, i))));
    job.handler.OnRow(cells, ++row);
  };
  connection.Run(job.options.query.empty() ? SelectOnlyTable(PostgresTables(connection), job)
                                           : job.options.query,
                 {}, take);
}

}  // namespace churnlab
