#include "models/predict/sql/cells.h"

#include <set>

#include "base/text.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"
#include "data/table/vocabulary.h"

namespace churnlab {
namespace {

std::string InAsciiLowercase(std::string text) {
  for (char& c : text) c = IsAsciiLetter(c) ? static_cast<char>(c | 0x20) : c;
  return text;
}

// What SQL compares loosely. An engine's lower() may know only ASCII.
Sql LooseText(const SqlDialect& dialect, const Sql& text) {
  return Fill("lower({})", Replaced(dialect, text, {"\u00a0", "  ", "  "}, " "));
}

// The loose texts that exports give for one level or token.
std::set<std::string> LooseSpellings(const std::string& text) {
  std::set<std::string> spellings;
  const std::string key = LevelKey(text);
  for (const std::string& one : {text, key, Capitalised(key, 1), Capitalised(key, key.size())}) {
    for (const std::string& form : {InAsciiLowercase(one), InAsciiLowercase(Decomposed(one))})
      spellings.insert({form, form + '.'});
  }
  if (HasDigit(key)) spellings.insert({key + ".0", key + ".00", key + ",0", key + ",00"});
  if (IsOneOf(key, {"t", "f"})) spellings.insert(key == "t" ? "true" : "false");
  return spellings;
}

std::vector<std::string> TruthWords(Term term) {
  std::vector<std::string> words = {term == Term::kYes ? "true" : "false"};
  for (const Wording& wording : WordingsOf(term)) words.emplace_back(wording.text);
  return words;
}

// As ParseNumber. A text with one mark takes the trained notation if three digits follow it.
Sql NumberIn(SqlQuery& query, const Sql& text, const Sql& is_text, const ColumnSpec& spec) {
  const SqlDialect& dialect = query.dialect;
  // In stages, since SQLite's parser takes only some thirty calls within each other.
  constexpr size_t kCallsInAStage = 18;
  Sql undressed = text;
  for (size_t first = 0; first < kCurrencies.size(); first += kCallsInAStage) {
    Sql without = undressed;
    for (size_t i = first; i < std::min(first + kCallsInAStage, kCurrencies.size()); ++i)
      without = Replaced(dialect, without, {kCurrencies.at(i)}, "");
    undressed = query.Define("amount",
                             Fill("CASE WHEN {} THEN {} ELSE {} END", is_text, without, undressed));
  }
  const Sql without_currency = undressed;
  undressed =
      query.Define("amount", Replaced(dialect, Replaced(dialect, undressed, {"(", "−", "–"}, "-"),
                                      {"%", ")", " ", "\u00a0", "\u202f", "\u2009", "'", "’"}, ""));
  // An accounting format shows zero as "$ -", and some put the minus last.
  const Sql bare =
      query.Define("bare", Fill("CASE WHEN {0} = '-' AND {1} <> {2} THEN '0' WHEN {0} LIKE '%-' "
                                "THEN '-' || substr({0}, 1, length({0}) - 1) ELSE {0} END",
                                undressed, text, without_currency));
  const Sql has_decimal_comma = spec.decimal_comma
                                    ? Fill(
                                          "{1} AND {0} NOT LIKE '%,%.%' AND ({0} LIKE '%,%' OR "
                                          "({0} LIKE '%.___' AND {0} NOT LIKE '0.%'))",
                                          bare, is_text)
                                    : Fill(
                                          "{0} LIKE '%,%' AND {0} NOT LIKE '%,%.%' AND ({0} LIKE "
                                          "'%.%' OR {0} NOT LIKE '%,___')",
                                          bare);
  const Sql plain = query.Define("plain", Fill("CASE WHEN {1} THEN replace(replace({0}, '.', ''), "
                                               "',', '.') ELSE replace({0}, ',', '') END",
                                               bare, has_decimal_comma));
  const Sql number = PlainNumber(dialect, plain);
  return Fill(
      "CASE WHEN {0} LIKE '%!%' ESCAPE '!' THEN {1} / 100 ELSE COALESCE({1}, CASE WHEN lower({0}) "
      "IN ({2}) THEN 1 WHEN lower({0}) IN ({3}) THEN 0 END) END",
      text, number, dialect.Texts(TruthWords(Term::kYes)), dialect.Texts(TruthWords(Term::kNo)));
}

}  // namespace

Sql PlainNumber(const SqlDialect& dialect, const Sql& text) {
  return Fill("CASE WHEN {} THEN CAST({} AS {}) END", Fill(dialect.is_number, text), text,
              dialect.double_type);
}

Sql Replaced(const SqlDialect& dialect, Sql text, std::initializer_list<std::string_view> from,
             std::string_view to) {
  for (const std::string_view one : from)
    text = Fill("replace({}, {}, {})", text, dialect.Text(one), dialect.Text(to));
  return text;
}

const ColumnSpec& SqlCells::Spec(const std::string& name) const {
  return *std::ranges::find(model_.schema.columns, name, &ColumnSpec::name);
}

Sql SqlCells::TextOf(const ColumnSpec& spec) {
  const SqlDialect& dialect = query.dialect;
  const Sql cell = Fill(spec.type == ColumnType::kDate ? dialect.date_as_text : dialect.as_text,
                        query.Source(spec.name));
  Sql text =
      query.Define("text", Fill(dialect.trim, cell, dialect.Text(" \u00a0\u202f\u3000\t\r\n")));
  std::vector<std::string> missing;
  for (const std::string& token : model_.schema.missing) {
    for (const std::string& spelling : LooseSpellings(token)) missing.push_back(spelling);
  }
  if (missing.empty()) return text;
  return query.Define("text", Fill("CASE WHEN {} NOT IN ({}) THEN {} END", LooseText(dialect, text),
                                   dialect.Texts(missing), text));
}

Sql SqlCells::Unshifted(const ColumnSpec& spec) {
  if (spec.type == ColumnType::kDate) return DateIn(query, TextOf(spec), spec);
  const Sql is_text = query.Define("is_text", Fill(query.dialect.is_text, query.Source(spec.name)));
  return query.Define("number", NumberIn(query, TextOf(spec), is_text, spec));
}

// As ForEachDatedBatch.
Sql SqlCells::Today() {
  const Dating& dating = model_.dating.value();
  const SqlDialect& dialect = query.dialect;
  Sql today = dialect.Number(as_of_.value_or(dating.as_of));
  std::vector<Sql> past;
  for (const ColumnSpec& spec : model_.schema.columns) {
    if (spec.type == ColumnType::kDate && std::ranges::count(dating.past_columns, spec.name) > 0)
      past.push_back(Unshifted(spec));
  }
  if (!as_of_ && !past.empty()) {
    today = Fill("CASE WHEN {0} + {1} > {2} THEN {0} + {1} ELSE {2} END", LatestDayIn(query, past),
                 dialect.Number(dating.lag), today);
  }
  if (!model_.is_panel || model_.time.empty()) return today;
  const ColumnSpec& periods = Spec(model_.time);
  if (periods.type == ColumnType::kDate) return Fill("COALESCE({}, {})", Unshifted(periods), today);
  if (periods.type != ColumnType::kNumber) return today;
  return Fill("COALESCE({}, {})", StartOfNumberedPeriod(query, Unshifted(periods)), today);
}

Sql SqlCells::Number(const ColumnSpec& spec) {
  if (spec.type != ColumnType::kDate || !model_.dating) return Unshifted(spec);
  return query.Define("date", Fill("{} + ({} - {})", Unshifted(spec),
                                   query.dialect.Number(model_.dating->as_of), Today()));
}

Sql SqlCells::ByLevel(const ColumnSpec& spec, const std::vector<Sql>& by_code,
                      const Sql& otherwise) {
  const SqlDialect& dialect = query.dialect;
  const LevelIndex index(spec);
  std::set<std::string> spellings;
  const auto add = [&](const std::string& text) { spellings.merge(LooseSpellings(text)); };
  for (const std::string& level : spec.levels) add(level);
  for (const auto& [stored, label] : spec.value_labels) add(stored);
  for (const Term term : {Term::kYes, Term::kNo}) {
    for (const std::string& word : TruthWords(term)) spellings.insert(word);
  }
  // By result, the texts that give it. Levels that differ only in case must match exactly.
  std::map<Sql, std::vector<std::string>> exact;
  std::map<Sql, std::vector<std::string>> loose;
  std::map<std::string, size_t> sharers;
  for (const std::string& level : spec.levels) ++sharers[LevelKey(level)];
  for (size_t code = 0; code < by_code.size(); ++code) {
    const std::string& level = spec.levels[code];
    if (sharers[LevelKey(level)] > 1 || Printable(level) != level)
      exact[by_code[code]].push_back(level);
  }
  for (const std::string& spelling : spellings) {
    const std::optional<int32_t> code = index.Find(spelling);
    if (code && sharers[LevelKey(spelling)] <= 1) loose[by_code[*code]].push_back(spelling);
  }
  const Sql text = TextOf(spec);
  const Sql key = query.Define("key", LooseText(dialect, text));
  Sql cases;
  for (const auto& [subject, lists] : {std::pair(text, &exact), {key, &loose}}) {
    for (const auto& [result, texts] : *lists)
      cases += Fill(" WHEN {} IN ({}) THEN {}", subject, dialect.Texts(texts), result);
  }
  return cases.empty() ? otherwise : Fill("CASE{} ELSE {} END", cases, otherwise);
}

}  // namespace churnlab
