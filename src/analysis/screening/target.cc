#include "analysis/screening/target.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

// What the rules know of a column that has few values, or dates.
struct Suitor {
  size_t index;
  ColumnName name;
  OutcomeColumn outcome;

  [[nodiscard]] bool settled() const { return !outcome.positive.empty(); }
  [[nodiscard]] bool HasLabels() const { return settled() && !outcome.exit_dates; }
  [[nodiscard]] size_t levels() const { return outcome.column.spec.levels.size(); }
  [[nodiscard]] bool AnyLevelSays(Said said) const {
    return std::ranges::any_of(outcome.column.spec.levels,
                               [&](const std::string& level) { return OutcomeIn(level) == said; });
  }
  // Under any name. "Cancelled" or "Inactive" could be said of an order or of an add-on.
  [[nodiscard]] bool LevelsSayChurnOrNot() const {
    return AnyLevelSays(Said::kStayed) &&
           std::ranges::any_of(outcome.column.spec.levels, [](const std::string& level) {
             return ColumnName(level).Mentions(Term::kChurn);
           });
  }
  [[nodiscard]] bool NameIsOnly(Term term) const {
    return name.SaysOnly(term, {Term::kFiller, Term::kCustomer, Term::kLeftThing});
  }
  [[nodiscard]] double LeftShare() const {
    const Labels labels = outcome.RowLabels();
    return static_cast<double>(std::count(labels.begin(), labels.end(), 1)) /
           static_cast<double>(labels.size());
  }
};

bool NamesExitDate(const Suitor& column) {
  return std::ranges::any_of(std::array{Term::kChurn, Term::kLeaving, Term::kEnd}, [&](Term term) {
    return column.name.SaysOnly(term,
                                {Term::kDate, Term::kFiller, Term::kCustomer, Term::kLeftThing}) &&
           // Where nearly all have an end date, it is that of a contract.
           (term != Term::kEnd ||
            (column.LeftShare() < 0.8 && !column.name.Contains({"contract"})));
  });
}

struct TargetRule {
  std::string_view evidence;
  bool (*fits)(const Suitor&);
};

// The first rule that any column fits decides.
constexpr std::array<TargetRule, 8> kTargetRules = {{
    {"it is named like churn",
     [](const Suitor& c) { return c.HasLabels() && c.NameIsOnly(Term::kChurn); }},
    {"it is named like churn",
     [](const Suitor& c) {
       return c.HasLabels() && c.name.Mentions(Term::kChurn) &&
              !c.name.Mentions(Term::kAboutOutcome);
     }},
    // Better to complain of this column's values than to pass on to some other flag.
    {"it is named like churn",
     [](const Suitor& c) { return !c.outcome.exit_dates && c.NameIsOnly(Term::kChurn); }},
    {"its name means leaving",
     [](const Suitor& c) { return c.HasLabels() && c.NameIsOnly(Term::kLeaving); }},
    {"its values say who left and who stayed",
     [](const Suitor& c) {
       return c.HasLabels() && c.AnyLevelSays(Said::kLeft) &&
              (c.NameIsOnly(Term::kStatus) || c.NameIsOnly(Term::kLabel) ||
               c.name.Is(Term::kCustomer) || c.LevelsSayChurnOrNot()) &&
              (c.levels() == 2 || c.AnyLevelSays(Said::kStayed)) &&
              !c.name.Mentions(Term::kAboutOutcome);
     }},
    {"it is named like the date on which a customer left",
     [](const Suitor& c) { return c.outcome.exit_dates && c.settled() && NamesExitDate(c); }},
    // Where most rows say yes, that may as well mean staying.
    {"it is named like a label, and is yes or no",
     [](const Suitor& c) {
       return c.HasLabels() && c.name.Is(Term::kLabel) && c.LeftShare() <= 0.5;
     }},
    {"its name means staying",
     [](const Suitor& c) {
       return c.HasLabels() && c.name.SaysOnly(Term::kStaying, {Term::kFiller});
     }},
}};

// Such as a flag beside the status that it was made from.
bool MostlyAgree(const OutcomeColumn& first, const OutcomeColumn& second) {
  const Labels a = first.RowLabels();
  const Labels b = second.RowLabels();
  size_t differences = 0;
  for (size_t row = 0; row < a.size(); ++row) differences += a[row] + b[row] == 1 ? 1 : 0;
  return 50 * differences <= a.size();
}

std::string DescribeNone(const Table& table, const std::vector<Suitor>& suitors) {
  std::vector<std::string> candidates;
  for (const Suitor& column : suitors) {
    const std::string& name = column.outcome.column.spec.name;
    if (column.levels() == 1 && column.NameIsOnly(Term::kStatus) &&
        column.AnyLevelSays(Said::kStayed)) {
      return Message(
          "Nobody in {} has left: {} is {} in every row. Export the customers who left too, or "
          "pass [[target]].",
          table.name, Quote(name), Quote(column.outcome.column.spec.levels[0]));
    }
    if (column.outcome.exit_dates ? column.settled() : column.levels() == 2 || column.settled())
      candidates.push_back(name);
  }
  return Message(
      "{} has no column that plainly says who left. Pass [[target]] one of {}, and [[positive]] "
      "the "
      "value that means leaving.",
      table.name, QuoteList(candidates.empty() ? ColumnNames(table) : candidates, 60));
}

}  // namespace

bool NamesChurn(std::string_view column_name) {
  const ColumnName name(column_name);
  return name.Mentions(Term::kChurn) ||
         name.SaysOnly(Term::kLeaving, {Term::kFiller, Term::kCustomer});
}

TargetGuess GuessTarget(const Table& table, const std::vector<DistinctValues>& values,
                        std::optional<double> as_of) {
  // Room for the spellings of a few values.
  constexpr size_t kMostSpellings = 20;
  std::vector<Suitor> suitors;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (column.spec.role != Role::kFeature ||
        (values[i].size() > kMostSpellings && column.spec.type != ColumnType::kDate))
      continue;
    const ColumnName name(column.spec.name);
    suitors.push_back({i, name, ReadOutcome(column, as_of, /*trust_yes=*/name.Is(Term::kLabel))});
  }
  // Of columns that agree, the one with the plainest name is taken.
  std::stable_sort(suitors.begin(), suitors.end(),
                   [](const Suitor& a, const Suitor& b) { return a.name.size() < b.name.size(); });
  for (const TargetRule& rule : kTargetRules) {
    const auto first = std::find_if(suitors.begin(), suitors.end(), rule.fits);
    if (first == suitors.end()) continue;
    std::vector<std::string> rivals = {first->outcome.column.spec.name};
    for (auto other = first + 1; other != suitors.end() && first->settled(); ++other) {
      if (rule.fits(*other) && !MostlyAgree(first->outcome, other->outcome))
        rivals.push_back(other->outcome.column.spec.name);
    }
    if (rivals.size() == 1) return {first->index, std::string(rule.evidence)};
    return {
        std::nullopt,
        Message("In {}, {} could each say who left, and they differ. Pass [[target]] one of them.",
                table.name, QuoteList(rivals)),
        /*has_rivals=*/true};
  }
  std::sort(suitors.begin(), suitors.end(),
            [](const Suitor& a, const Suitor& b) { return a.index < b.index; });
  return {std::nullopt, DescribeNone(table, suitors)};
}

}  // namespace churnlab
