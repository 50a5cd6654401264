#include "analysis/screening/outcome.h"

#include <algorithm>
#include <cmath>

#include "analysis/screening/spellings.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/cell_format.h"
#include "data/table/column_name.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

OutcomeColumn FromExitDates(const Column& dates, std::optional<double> as_of) {
  OutcomeColumn outcome{.column = {{.name = dates.spec.name,
                                    .type = ColumnType::kCategory,
                                    .role = dates.spec.role,
                                    .levels = {kExitDateLevel, kNoExitDateLevel}}},
                        .level_labels = {1, 0},
                        .evidence = "the column holds the dates on which customers left",
                        .exit_dates = true};
  for (size_t row = 0; row < dates.size(); ++row) {
    const bool left = !dates.IsMissing(row) && !IsNever(dates.numbers[row]) &&
                      !(as_of && dates.numbers[row] > *as_of);
    outcome.column.codes.push_back(left ? 0 : 1);
  }
  if (FindDistinct(outcome.column).size() == 2) outcome.positive = kExitDateLevel;
  return outcome;
}

// By level, if the two are a yes and a no. Beside 1, -1 is a no; in a column of 1 and 2, neither
// is.
std::optional<std::vector<bool>> TruthsOf(const std::vector<std::string>& levels) {
  if (levels.size() != 2) return std::nullopt;
  const auto truth = [](const std::string& level) {
    return LevelKey(level) == "-1" ? false : TruthValue(level);
  };
  const std::optional<bool> first = truth(levels[0]);
  const std::optional<bool> second = truth(levels[1]);
  if (!first || !second || first == second) return std::nullopt;
  return std::vector{*first, *second};
}

// Empty if the words do not say.
Labels LabelsByWords(const std::vector<std::string>& levels, bool trusted) {
  std::vector<Said> said;
  for (const std::string& level : levels) said.push_back(OutcomeIn(level));
  const auto count = [&](Said kind) { return std::count(said.begin(), said.end(), kind); };
  // The other of two is then what the first is not.
  if (trusted && levels.size() == 2 && count(Said::kStayed) == 1 && count(Said::kNothing) == 1)
    std::replace(said.begin(), said.end(), Said::kNothing, Said::kLeft);
  if (count(Said::kLeft) == 0 || count(Said::kStayed) + count(Said::kNothing) == 0) return {};
  Labels labels;
  for (const Said kind : said)
    labels.push_back(kind == Said::kJoined ? kUnknownLabel : kind == Said::kLeft ? 1 : 0);
  return labels;
}

}  // namespace

Said OutcomeIn(std::string_view text) {
  const ColumnName words(text);
  if (words.Mentions(Term::kJoining)) return Said::kJoined;
  const bool leaves = words.Mentions(Term::kChurn) || words.Mentions(Term::kLeaving);
  if (words.Mentions(Term::kNotYet) || (!leaves && !words.Mentions(Term::kStaying)))
    return Said::kNothing;
  // "churn_or_not" and "Churn (yes/no)" deny nothing.
  const bool denied =
      words.Mentions(Term::kNegation) && !words.Contains({"ornot", "yesno", "是否"});
  return leaves != denied ? Said::kLeft : Said::kStayed;
}

Labels OutcomeColumn::RowLabels() const {
  Labels labels;
  for (const int32_t code : column.codes)
    labels.push_back(code == kMissingCode ? kUnknownLabel : level_labels[code]);
  return labels;
}

OutcomeColumn ReadOutcome(const Column& column, std::optional<double> as_of, bool trust_yes) {
  if (column.spec.type == ColumnType::kDate) return FromExitDates(column, as_of);
  // A year of leaving, which is blank for those who stayed, counts from its first day.
  const auto is_year = [](double v) {
    return std::isnan(v) || (v > 1950 && v < 2100 && v == std::floor(v));
  };
  if (OutcomeIn(column.spec.name) == Said::kLeft && !column.numbers.empty() &&
      std::ranges::all_of(column.numbers, is_year)) {
    Column dates = column;
    for (double& v : dates.numbers)
      v = std::isnan(v) ? v : SecondsAt(std::chrono::year(static_cast<int>(v)) / 1 / 1);
    if (OutcomeColumn exits = FromExitDates(dates, as_of); !exits.positive.empty()) return exits;
  }
  OutcomeColumn outcome{ToCategory(column)};
  MergeSpellings(outcome.column, [](const std::string& level) -> std::string {
    if (const std::optional<bool> truth = TruthValue(level)) return *truth ? "1" : "0";
    return IsPlaceholder(level) ? "" : LevelKey(level);
  });
  const std::vector<std::string>& levels = outcome.column.spec.levels;
  const Said named = OutcomeIn(column.spec.name);
  if (const std::optional<std::vector<bool>> truths = TruthsOf(levels)) {
    const bool says = named == Said::kLeft || named == Said::kStayed;
    if (!says && !trust_yes) return outcome;
    for (const bool yes : *truths)
      outcome.level_labels.push_back(yes == (named != Said::kStayed) ? 1 : 0);
    outcome.evidence = named == Said::kStayed ? "the column's name means staying"
                       : says                 ? "the column's name means leaving"
                                              : "it is the yes of a yes-or-no target";
  } else {
    outcome.level_labels = LabelsByWords(levels, trust_yes || named == Said::kLeft);
    outcome.evidence = "the words say so";
  }
  const DistinctValues values = FindDistinct(outcome.column);
  size_t most = 0;
  for (size_t code = 0; code < outcome.level_labels.size(); ++code) {
    if (outcome.level_labels[code] == 1 && values.counts[code] > most)
      std::tie(most, outcome.positive) = std::pair(values.counts[code], levels[code]);
  }
  return outcome;
}

void SetPositive(OutcomeColumn& outcome, const std::string& level, const std::string& table_name) {
  const ColumnSpec& spec = outcome.column.spec;
  if (spec.levels.size() < 2) return;
  const std::optional<int32_t> code = LevelIndex(spec).Find(level);
  if (!code) {
    Fail("{}, column {}: no row has the value {}. Pass [[positive]] one of {}.", table_name,
         Quote(spec.name), Quote(level), QuoteList(spec.levels));
  }
  outcome.level_labels.clear();
  for (const std::string& other : spec.levels)
    outcome.level_labels.push_back(
        spec.levels.size() > 2 && OutcomeIn(other) == Said::kJoined ? kUnknownLabel : 0);
  outcome.level_labels[*code] = 1;
  outcome.positive = spec.levels[*code];
}

std::string DescribeUnsettled(const OutcomeColumn& outcome, const std::string& table_name) {
  const ColumnSpec& spec = outcome.column.spec;
  const std::string where = fmt::format("{}, column {}", table_name, Quote(spec.name));
  const DistinctValues values = FindDistinct(outcome.column);
  if (values.size() >= 2) {
    return Message(
        "{}: the target has {} values: {}. Say which means that a customer left, with "
        "[[positive]].",
        where, Grouped(values.size()), QuoteList(spec.levels, 12));
  }
  return Message(
      "{}: the target is {} in every row that has one. A model needs both customers who left and "
      "customers who stayed. Check the export, or [[target]].",
      where, values.size() == 0 ? "blank" : Quote(outcome.column.Text(values.first_rows[0])));
}

}  // namespace churnlab
