#include "screening/target.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "screening/spellings.h"
#include "table/column_name.h"
#include "table/levels.h"

namespace churnlab {
namespace {

bool SaysChurn(const ColumnName& name) {
  return name.Contains({"churn", "attrit", "exited", "流失", "离网"}) ||
         name.Is({"left", "hasleft", "cancelled", "canceled", "iscancelled", "lapsed", "exit"});
}

bool SaysLabel(const ColumnName& name) { return name.Is({"y", "class", "target", "label"}); }

// Which of two levels says that the customer left, if their words show it.
std::optional<size_t> LevelThatSaysLeft(const Column& target) {
  const std::vector<std::string>& levels = target.spec.levels;
  const ColumnName column(target.spec.name);
  const ColumnName::Choices negations = {"not", "no", "non"};
  const bool yes_means_left = SaysChurn(column) && !column.HasWord(negations);
  const auto says_left = [&](const std::string& level) {
    const ColumnName words(level);
    if (const std::optional<bool> truth = TruthValue(level)) return yes_means_left && *truth;
    return SaysChurn(words) && !words.HasWord(negations) &&
           !words.Contains({"未", "非", "nonchurn", "notchurn"});
  };
  // In a column of 1 and 2, the 1 is no yes.
  if (TruthValue(levels[0]).has_value() != TruthValue(levels[1]).has_value()) return std::nullopt;
  if (says_left(levels[0]) == says_left(levels[1])) return std::nullopt;
  return says_left(levels[0]) ? 0 : 1;
}

}  // namespace

std::optional<Guess> GuessTarget(const Table& table, const std::vector<DistinctValues>& values) {
  // Room for the spellings of two values.
  constexpr size_t kMostSpellings = 20;
  const auto is_free = [&](size_t i) { return table.columns[i].spec.role == Role::kFeature; };
  const auto two_valued = [&](size_t i) {
    return is_free(i) && values[i].size() <= kMostSpellings &&
           TidyTarget(table.columns[i]).spec.levels.size() == 2;
  };
  // Of "churn", "churn_last_year" and "churn_risk", the plainest name is the likeliest.
  const auto best_of = [&](const std::string& evidence, const auto& fits) -> std::optional<Guess> {
    std::vector<size_t> found = AllRows(table.columns.size());
    const auto name = [&](size_t i) { return ColumnName(table.columns[i].spec.name); };
    std::erase_if(found, [&](size_t i) { return !fits(i, name(i)); });
    if (found.empty()) return std::nullopt;
    const auto doubt = [&](size_t i) {
      return std::pair(
          name(i).Contains({"risk", "score", "pred", "prob", "prev", "prior", "reason"}),
          name(i).size());
    };
    const size_t best = *std::min_element(found.rbegin(), found.rend(),
                                          [&](size_t a, size_t b) { return doubt(a) < doubt(b); });
    std::erase(found, best);
    if (found.empty()) return Guess{best, evidence};
    return Guess{best, fmt::format("{} (it could also be {})", evidence,
                                   QuoteList(Take(ColumnNames(table), found), 3))};
  };
  if (auto guess = best_of(
          "it has two values and is named like churn",
          [&](size_t i, const ColumnName& name) { return SaysChurn(name) && two_valued(i); }))
    return guess;
  // Better to complain of this column's values than to pass on to some other flag.
  if (auto guess = best_of("it is named like churn", [&](size_t i, const ColumnName& name) {
        return is_free(i) && name.Is({"churn", "churned", "ischurn", "churnflag", "attrition",
                                      "exited", "流失", "是否流失"});
      }))
    return guess;
  if (auto guess = best_of(
          "it has two values and is named like a label",
          [&](size_t i, const ColumnName& name) { return SaysLabel(name) && two_valued(i); }))
    return guess;
  if (auto guess = best_of("it has two values, one of which says that a customer left",
                           [&](size_t i, const ColumnName&) {
                             return two_valued(i) &&
                                    LevelThatSaysLeft(TidyTarget(table.columns[i]));
                           }))
    return guess;
  if (const size_t last = table.columns.size() - 1; two_valued(last))
    return Guess{last, "it has two values and is the last column"};
  return std::nullopt;
}

Column TidyTarget(const Column& column) {
  Column target = ToCategory(column);
  MergeSpellings(target, [](const std::string& level) -> std::string {
    if (const std::optional<bool> truth = TruthValue(level)) return *truth ? "1" : "0";
    return IsPlaceholder(level) ? "" : LevelKey(level);
  });
  return target;
}

Guess ChoosePositive(const Column& target, const std::string& named,
                     const std::string& table_name) {
  const std::vector<std::string>& levels = target.spec.levels;
  const std::string where = fmt::format("{}, column {}", table_name, Quote(target.spec.name));
  if (levels.size() < 2) {
    Fail(
        "{}: the target is {} in every row that has one. A model needs both customers who left and "
        "customers who stayed. Check the export, or --target.",
        where, levels.empty() ? "blank" : Quote(levels[0]));
  }
  if (!named.empty()) {
    if (const std::optional<int32_t> code = LevelIndex(target.spec).Find(named))
      return {static_cast<size_t>(*code), ""};
    Fail("{}: no row has the value {}. Pass --positive one of {}.", where, Quote(named),
         QuoteList(levels));
  }
  if (levels.size() > 2) {
    Fail("{}: the target has {} values: {}. Say which means that a customer left, with --positive.",
         where, Grouped(levels.size()), QuoteList(levels, 12));
  }
  const DistinctValues values = FindDistinct(target);
  const size_t rarer = values.counts[0] < values.counts[1] ? 0 : 1;
  const size_t positive = LevelThatSaysLeft(target).value_or(rarer);
  return {
      positive,
      fmt::format("{} ({} of {})", positive == rarer ? "it is the rarer value" : "the words say so",
                  Grouped(values.counts[positive]), Counted(values.present(), "row"))};
}

}  // namespace churnlab
