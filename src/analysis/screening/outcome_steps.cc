#include "analysis/screening/dating.h"
#include "analysis/screening/panel.h"
#include "analysis/screening/steps.h"
#include "analysis/screening/target.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/column_name.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

void RefuseOrWarn(Screening& work, TargetNeed need, const std::string& text) {
  if (need == TargetNeed::kRequired) throw InputError(text);
  work.context.Warn(text);
}

std::vector<std::string> LevelsLabelled(const OutcomeColumn& outcome, int8_t label) {
  RowList codes = AllRows(outcome.level_labels.size());
  std::erase_if(codes, [&](size_t code) { return outcome.level_labels[code] != label; });
  return Take(outcome.column.spec.levels, codes);
}

}  // namespace

bool IsGoodOutcome(const std::string& column_name) {
  const ColumnName name(column_name);
  const Said said = OutcomeIn(column_name);
  return said == Said::kStayed ||
         (said != Said::kLeft && name.Mentions(Term::kSuccess) && !name.Mentions(Term::kNegation));
}

void GuessTheTarget(Screening& work, TargetNeed need) {
  const TargetGuess guess = GuessTarget(work.dataset.table, work.values, work.as_of);
  if (!guess.index) return RefuseOrWarn(work, need, guess.evidence);
  work.dataset.outcome.column = guess.index;
  work.Assign(*guess.index, Role::kTarget, guess.evidence);
  work.context.Note(Message("The target is {}, because {}. [[target]] overrules this.",
                            work.name(*guess.index), guess.evidence));
}

void Label(Screening& work, size_t i, TargetNeed need) {
  const bool any_values = need == TargetNeed::kOnlyIfNamed && work.options.positive.empty();
  if (any_values && work.column(i).spec.type == ColumnType::kNumber &&
      work.values[i].size() > kMostLabels)
    return;
  if (work.as_of && work.column(i).spec.date_order_guessed) {
    Fail(
        "{}, column {}: nothing shows whether the day or the month comes first, and that decides "
        "who had left by [[as-of]]. Pass [[date-order]].",
        work.dataset.table.name, work.name(i));
  }
  OutcomeColumn outcome = ReadOutcome(work.column(i), work.as_of, /*trust_yes=*/true);
  const std::vector<std::string>& levels = outcome.column.spec.levels;
  const auto no = std::ranges::find(levels, false, TruthValue);
  if (work.options.treatment.given() && levels.size() == 2 && no != levels.end() &&
      TruthValue(outcome.positive) == true && IsGoodOutcome(outcome.column.spec.name)) {
    SetPositive(outcome, *no, work.dataset.table.name);
    outcome.evidence = "the column names a good outcome, and churn is its absence";
  }
  if (!work.options.positive.empty())
    SetPositive(outcome, work.options.positive, work.dataset.table.name);
  work.column(i) = outcome.column;
  work.values[i] = FindDistinct(work.column(i));
  if (outcome.positive.empty()) {
    if (!any_values) RefuseOrWarn(work, need, DescribeUnsettled(outcome, work.dataset.table.name));
    if (work.values[i].size() != 2) return;
    // Leaks and likeness are the same whichever value is which.
    outcome.level_labels =
        work.values[i].counts[0] < work.values[i].counts[1] ? Labels{1, 0} : Labels{0, 1};
  } else if (work.options.positive.empty()) {
    work.context.Note(
        Message("{} means that a customer left, because {}. [[positive]] overrules this.",
                QuoteList(LevelsLabelled(outcome, 1)), outcome.evidence));
  }
  work.dataset.summary.positive = outcome.positive;
  work.dataset.outcome.exit_dates = outcome.exit_dates;
  work.dataset.outcome.level_labels = outcome.level_labels;
  work.dataset.outcome.written_labels = work.dataset.outcome.labels = outcome.RowLabels();
  if (work.values[i].missing > 0) {
    work.context.Warn(
        fmt::format("The target {} is blank in {}, which count as neither left nor stayed, and "
                    "train no churn model.",
                    work.name(i), Counted(work.values[i].missing, "row")));
  }
  if (const std::vector<std::string> fresh = LevelsLabelled(outcome, kUnknownLabel); !fresh.empty())
    work.context.Note(
        fmt::format("Those with {} have no outcome yet. They are scored, but not learnt from.",
                    QuoteList(fresh)));
}

void FindPanel(Screening& work) {
  const Groups owners = work.owners.Build();
  if (!work.dataset.as_of.periods) {
    work.dataset.as_of.periods = FindPanelPeriod(work.dataset.table, work.values, owners);
    if (!work.dataset.as_of.periods) return;
    if (work.kept[*work.dataset.as_of.periods]) return work.dataset.as_of.periods.reset();
    work.SetAside(*work.dataset.as_of.periods, Role::kTime,
                  "is the period of a panel, which is validated forward",
                  "each customer has one row in each");
  }
  const size_t time = *work.dataset.as_of.periods;
  work.dataset.as_of.is_panel =
      IsInTimeOrder(work.column(time)) && AreSharedPeriods(work.values[time], owners);
  if (work.dataset.as_of.is_panel)
    MendPanelLabels(work.column(time), work.values[time], owners, work.dataset.outcome.labels,
                    work.context);
}

void ApplyTime(Screening& work) {
  if (work.dataset.as_of.periods &&
      work.column(*work.dataset.as_of.periods).spec.date_order_guessed) {
    Fail(
        "{}, column {}: nothing shows whether the day or the month comes first, and that decides "
        "which rows are earlier. Pass [[date-order]].",
        work.dataset.table.name, work.name(*work.dataset.as_of.periods));
  }
  for (size_t row = 0;
       work.as_of && work.dataset.as_of.periods && row < work.dataset.outcome.labels.size();
       ++row) {
    if (StartOfPeriod(work.column(*work.dataset.as_of.periods), row) > work.as_of)
      work.dataset.outcome.labels[row] = kUnknownLabel;
  }
  if (!AlignDates(work.dataset, work.as_of, work.context)) return;
  for (size_t i = 0; i < work.width(); ++i) {
    if (work.column(i).spec.type == ColumnType::kDate)
      work.values[i] = FindDistinct(work.column(i));
  }
}

}  // namespace churnlab
