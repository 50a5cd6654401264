// Dates in SQL, by arithmetic alone, so that every engine and session setting gives the same.

#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/predict/sql/cells.h"

namespace churnlab {
namespace {

// Years are counted from March, so that a leap day comes last (Hinnant's days_from_civil).
Sql SecondsAtDay(SqlQuery& query, const Sql& year, const Sql& month, const Sql& day) {
  const Sql years =
      query.Define("years", Fill("{} - CASE WHEN {} < 3 THEN 1 ELSE 0 END", year, month));
  return Fill(
      "86400e0 * (365 * {0} + floor({0} / 4) - floor({0} / 100) + floor({0} / 400) + "
      "floor((153 * ({1} + CASE WHEN {1} < 3 THEN 9 ELSE -3 END) + 2) / 5) + {2} - 719469)",
      years, month, day);
}

// In lower case, with one space between a date's fields.
Sql DateWords(SqlQuery& query, const Sql& text) {
  const SqlDialect& dialect = query.dialect;
  const Sql spaced =
      query.Define("words", Fill("lower(CASE WHEN {0} LIKE '____-__-__T%' THEN substr({0}, 1, 10) "
                                 "|| ' ' || substr({0}, 12) "
                                 "WHEN length({0}) = 8 AND {1} THEN substr({0}, 1, 4) || ' ' || "
                                 "substr({0}, 5, 2) || ' ' || substr({0}, 7) "
                                 "ELSE {0} END)",
                                 text, Fill(dialect.is_number, text)));
  return query.Define(
      "words",
      Fill(dialect.trim,
           Replaced(dialect, spaced,
                    {"-", "/", ".", ",", ":", "+", "z", "am", "pm", "年", "月", "日", "  ", "  "},
                    " "),
           "' '"));
}

Sql MonthNamed(const Sql& word) {
  Sql cases = Fill("CASE substr({}, 1, 3)", word);
  for (size_t month = 1; month <= kMonthNames.size(); ++month)
    cases += Fill(" WHEN '{}' THEN {}", Fold(kMonthNames.at(month - 1).substr(0, 3)), month);
  return cases + " END";
}

// As CountedDate: a spreadsheet's days, or seconds or milliseconds since 1970.
Sql DateOfCountIn(SqlQuery& query, const Sql& text, const ColumnSpec& spec) {
  const Sql count = query.Define("count", PlainNumber(query.dialect, text));
  Sql date = query.Define(
      "counted", Fill("CASE WHEN {0} >= 10000 AND {0} < 73051 THEN round(({0} - 25569) * 86400) "
                      "WHEN {0} >= 315532800e3 AND {0} < 4102444800e3 THEN {0} / 1000 "
                      "WHEN {0} >= 315532800 AND {0} < 4102444800 THEN {0} END",
                      count));
  if (!spec.usual) return date;
  constexpr double kTwentyYears = 20 * 365 * kSecondsPerDay;
  return Fill("CASE WHEN {0} > {1} AND {0} < {2} THEN {0} END", date,
              query.dialect.Number(spec.usual->low - kTwentyYears),
              query.dialect.Number(spec.usual->high + kTwentyYears));
}

}  // namespace

Sql DateIn(SqlQuery& query, const Sql& text, const ColumnSpec& spec) {
  const SqlDialect& dialect = query.dialect;
  const Sql words = DateWords(query, text);
  std::array<Sql, 6> word;
  std::array<Sql, 6> field;
  for (size_t i = 0; i < word.size(); ++i) {
    word.at(i) = query.Define("word", Fill(dialect.word, words, i + 1, i));
    field.at(i) = query.Define("field", PlainNumber(dialect, word.at(i)));
  }
  const Sql first_month = query.Define("month", MonthNamed(word[0]));
  const Sql second_month = query.Define("month", MonthNamed(word[1]));
  const Sql year_first =
      Fill("(length({}) = 4 AND {} IS NULL{})", word[0], first_month,
           spec.date_pattern.starts_with("%y") ? Fill(" OR length({}) = 2", word[2]) : "");
  const Sql month_first =
      Fill(spec.date_order == DateOrder::kMonthFirst ? "{1} IS NULL" : "{0} IS NOT NULL",
           first_month, second_month);
  // A month alone, such as 2023-01 or Jan 2023, is its first day.
  const Sql by_layout =
      Fill("CASE WHEN {} THEN {{}} WHEN {} IS NULL THEN {{}} WHEN {} THEN {{}} ELSE {{}} END",
           year_first, field[2], month_first);
  const Sql leading = Fill("COALESCE({}, {})", field[0], first_month);
  const Sql middle = Fill("COALESCE({}, {})", field[1], second_month);
  const Sql written = query.Define("year", Fill(by_layout, field[0], field[1], field[2], field[2]));
  const Sql month = query.Define("month", Fill(by_layout, middle, leading, leading, middle));
  const Sql day = query.Define(
      "day", Fill(by_layout, Fill("COALESCE({}, 1)", field[2]), 1, field[1], field[0]));
  const Sql year = query.Define(
      "year",
      Fill("{0} + CASE WHEN {0} < 40 THEN 2000 WHEN {0} < 100 THEN 1900 ELSE 0 END", written));
  const Sql hour = Fill(
      "COALESCE({0}, 0) + CASE WHEN {0} < 12 AND lower({1}) LIKE '%pm%' THEN 12 WHEN {0} = 12 AND "
      "lower({1}) LIKE '%am%' THEN -12 ELSE 0 END",
      field[3], text);
  const Sql last_day = Fill(
      "CASE WHEN {0} IN (4, 6, 9, 11) THEN 30 WHEN {0} <> 2 THEN 31 WHEN floor({1} / 4) = {1} / 4 "
      "THEN 29 ELSE 28 END",
      month, year);
  return query.Define(
      "date",
      Fill("CASE WHEN {0} BETWEEN 1 AND 12 AND {1} BETWEEN 1 AND {2} AND {3} <= 9999 "
           "THEN {4} + 3600 * ({5}) + 60 * COALESCE({6}, 0) + COALESCE({7}, 0) ELSE {8} END",
           month, day, last_day, year, SecondsAtDay(query, year, month, day), hour, field[4],
           field[5], DateOfCountIn(query, text, spec)));
}

Sql StartOfNumberedPeriod(SqlQuery& query, const Sql& period) {
  const Sql year =
      query.Define("year", Fill("CASE WHEN {0} BETWEEN 1950 AND 2100 THEN floor({0}) WHEN {0} "
                                "BETWEEN 195001 AND 210012 THEN floor({0} / 100) END * {1}",
                                period, query.dialect.Number(1)));
  const Sql month = query.Define(
      "month", Fill("CASE WHEN {0} <= 2100 THEN 1 ELSE {0} - 100 * {1} END", period, year));
  return Fill("CASE WHEN {} BETWEEN 1 AND 12 THEN {} END", month,
              SecondsAtDay(query, year, month, "1"));
}

Sql LatestDayIn(SqlQuery& query, const std::vector<Sql>& dates) {
  using std::chrono::January;
  using std::chrono::year;
  // With no WHERE, which Spark would push down through every stage, doubling it at each.
  Sql days;
  for (const Sql& date : dates) {
    days += Fill(
        "{0}SELECT CASE WHEN {1} >= {3} AND {1} < {4} THEN floor({1} / 86400) END AS dated FROM "
        "{2}",
        days.empty() ? "" : " UNION ALL ", date, SqlQuery::kEarlierStage,
        query.dialect.Number(SecondsAt(year(1901) / January / 1)),
        query.dialect.Number(SecondsAt(year(2099) / January / 1)));
  }
  return query.Define(
      "latest",
      Fill(
          "(SELECT 86400e0 * MIN(dated) FROM (SELECT dated, LAG(dated) OVER (ORDER BY dated DESC "
          "NULLS LAST) "
          "AS later, "
          "SUM(n) OVER (ORDER BY dated DESC NULLS LAST) - n AS passed, SUM(n) OVER () AS total, "
          "ROW_NUMBER() OVER (ORDER BY dated DESC NULLS LAST) AS place "
          "FROM (SELECT dated, COUNT(dated) AS n FROM ({}) AS d GROUP BY dated) AS c) AS r "
          "WHERE place <= 64 AND 100 * passed <= total AND (later IS NULL OR later - dated > 366))",
          days));
}

}  // namespace churnlab
