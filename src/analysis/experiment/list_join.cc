#include "analysis/experiment/list_join.h"

#include <numeric>

#include "analysis/campaign/past_list.h"
#include "analysis/campaign/sheet.h"
#include "analysis/experiment/uplift.h"
#include "analysis/screening/steps.h"
#include "base/fail.h"

namespace churnlab {
namespace {

enum ListArm : int32_t { kControlArm, kContactArm, kUnlistedArm };

Column ArmsColumn() {
  return {{.name = kListColumn,
           .type = ColumnType::kCategory,
           .levels = {"control", "contact", kNotListed}}};
}

// By row of the table, the customer's row on the list.
std::vector<std::optional<size_t>> MatchList(const Table& table, const PastList& list,
                                             const RoleOptions& roles) {
  const std::string& list_name = roles.treatment.list.name;
  if (list.controls() == 0 || list.controls() == list.rows().size()) {
    Fail("{} has {}, so nothing shows what the calls did. Make the next list with [[control]].",
         list_name, list.controls() == 0 ? "no control group" : "nobody to contact");
  }
  const Column* ids = FindColumn(table, roles.id.empty() ? list.ids().spec.name : roles.id);
  if (ids == nullptr) {
    Fail("{} has no column {} to match {} by. Pass [[id]] one of {}.", table.name,
         Quote(roles.id.empty() ? list.ids().spec.name : roles.id), list_name,
         QuoteList(ColumnNames(table), 60));
  }
  std::vector<std::optional<size_t>> places;
  for (size_t row = 0; row < table.rows(); ++row) places.push_back(list.Find(ids->Text(row)));
  if (std::ranges::count(places, std::optional<size_t>()) == std::ssize(places))
    Fail("{} has nobody who is on {}. Check [[id]].", table.name, list_name);
  return places;
}

void NameArms(RoleOptions& roles) {
  roles.treatment = {.column = kListColumn, .untreated = "control", .randomised = true};
}

struct ListOutcomes {
  // Its first level means leaving.
  Column column{{.name = "churned", .type = ColumnType::kCategory, .levels = {"1", "0"}}};
  Labels by_row{};
};

// A table of only the leavers, or of only today's customers, says who left by who is in it.
ListOutcomes ReadListOutcomes(const Table& table, const RoleOptions& roles, Context& context) {
  ListOutcomes outcomes;
  const bool has_absentees = roles.treatment.absent != "unknown";
  try {
    const Screening work = StartScreening(table, roles, TargetNeed::kRequired, context);
    const Dataset& dataset = work.dataset;
    outcomes.by_row = dataset.outcome.labels;
    const ColumnSpec& target = dataset.table.Get(dataset.NameOf(dataset.outcome.column)).spec;
    const std::string& positive = dataset.summary.positive;
    outcomes.column.spec.name = target.name;
    outcomes.column.spec.levels = {
        positive,
        target.levels.size() == 2 ? target.levels[target.levels[0] == positive ? 1 : 0] : "other"};
  } catch (const InputError& error) {
    if (!roles.target.empty()) throw;
    if (!has_absentees) {
      Fail(
          "{} Or, if it has only those who stayed, pass [[absent=left]]; if only those who left, "
          "[[absent=stayed]].",
          error.what());
    }
    outcomes.by_row.assign(table.rows(), roles.treatment.absent == "stayed" ? 1 : 0);
  }
  return outcomes;
}

// An identifier that a spreadsheet has rounded is absent too.
void RequireLikelyOutcomes(const Table& listed, const Column& outcomes) {
  constexpr double kLargestSurprise = 0.35;
  const Column* risks = FindColumn(listed, "churn_probability", ColumnType::kNumber);
  if (risks == nullptr) return;
  const auto rows = static_cast<double>(risks->size());
  const double expected = std::accumulate(risks->numbers.begin(), risks->numbers.end(), 0.0) / rows;
  const double left = static_cast<double>(std::ranges::count(outcomes.codes, 0)) / rows;
  if (!(std::abs(left - expected) > kLargestSurprise)) return;
  Fail(
      "By [[absent]], {:.0f}% of the list left, where {:.0f}% were expected to. Check that {} has "
      "their identifiers as the list does.",
      100 * left, 100 * expected, listed.name);
}

}  // namespace

void CheckTreatmentOptions(const TreatmentOptions& options) {
  RequireChoice("absent", options.absent, {"unknown", "left", "stayed"});
  const bool has_list = !options.list.columns.empty();
  if (has_list && !options.column.empty()) Fail("Pass [[treatment]] or [[list]], and not both.");
  if (options.column.empty() && !options.untreated.empty())
    Fail("[[untreated]] needs [[treatment]].");
  if (!options.given() && options.randomised) Fail("[[randomised]] needs [[treatment]].");
  if (!has_list && options.absent != "unknown") Fail("[[absent]] needs [[list]].");
}

void MarkListed(Table& table, RoleOptions& roles, Context& context) {
  CheckTreatmentOptions(roles.treatment);
  if (roles.treatment.list.columns.empty()) return;
  const PastList list(roles.treatment.list);
  Column arms = ArmsColumn();
  std::vector<bool> found(roles.treatment.list.rows());
  for (const std::optional<size_t> place : MatchList(table, list, roles)) {
    arms.codes.push_back(!place                   ? kUnlistedArm
                         : list.IsControl(*place) ? kControlArm
                                                  : kContactArm);
    if (!place) continue;
    if (found[*place]) {
      Fail(
          "{} has several rows for a listed customer, and the list was for one of them. Give it "
          "only the rows that were scored, "
          "with their outcomes.",
          table.name);
    }
    found[*place] = true;
  }
  std::array<size_t, 2> absent{};
  for (const size_t row : list.rows()) absent.at(list.IsControl(row) ? 0 : 1) += found[row] ? 0 : 1;
  RequireEvenOutcomes(
      table.name,
      {{static_cast<double>(list.controls() - absent[0]), static_cast<double>(absent[0])},
       {static_cast<double>(list.rows().size() - list.controls() - absent[1]),
        static_cast<double>(absent[1])}});
  if (absent[0] + absent[1] > 0) {
    context.Warn(fmt::format(
        "{} lacks {} and {} of the list. If those are the ones who left, the uplift is wrong.",
        table.name, Counted(absent[1], "contact"), Counted(absent[0], "control")));
  }
  table.columns.push_back(std::move(arms));
  NameArms(roles);
}

void TakeListed(Table& table, RoleOptions& roles, const std::string& value, Context& context) {
  CheckTreatmentOptions(roles.treatment);
  const Table& written = roles.treatment.list;
  if (written.columns.empty()) return;
  const PastList list(written);
  const std::vector<std::optional<size_t>> places = MatchList(table, list, roles);
  ListOutcomes outcomes = ReadListOutcomes(table, roles, context);
  // A customer has left if any of their rows says so.
  Labels labels(written.rows(), kUnknownLabel);
  std::vector<std::optional<size_t>> rows(written.rows());
  for (size_t row = 0; row < places.size(); ++row) {
    if (const std::optional<size_t> place = places[row]) {
      labels[*place] = std::max(labels[*place], outcomes.by_row[row]);
      rows[*place] = rows[*place].value_or(row);
    }
  }
  Table listed{.name = table.name};
  for (const Column& column : written.columns) {
    const std::string& name = column.spec.name;
    if (name == "churn_probability" || (!IsOurColumn(name) && &column != &list.ids() &&
                                        Fold(name) != Fold(outcomes.column.spec.name)))
      listed.columns.push_back(Take(column, list.rows()));
  }
  const Column* values =
      listed.Find(value) ? nullptr : FindColumn(table, value, ColumnType::kNumber);
  RoleOptions own{.target = outcomes.column.spec.name, .positive = outcomes.column.spec.levels[0]};
  Column arms = ArmsColumn();
  Column amounts{{.name = value}};
  for (const size_t row : list.rows()) {
    const std::string& absent = roles.treatment.absent;
    const int8_t label = rows[row] || absent == "unknown" ? labels[row]
                         : absent == "left"               ? int8_t{1}
                                                          : int8_t{0};
    outcomes.column.codes.push_back(label == kUnknownLabel ? kMissingCode : 1 - label);
    arms.codes.push_back(list.IsControl(row) ? kControlArm : kContactArm);
    const std::optional<size_t> theirs = rows[row];
    amounts.numbers.push_back(values != nullptr && theirs ? values->numbers[*theirs] : NAN);
  }
  if (roles.treatment.absent != "unknown") RequireLikelyOutcomes(listed, outcomes.column);
  for (const std::string& name : roles.drop) {
    if (listed.Find(name)) own.drop.push_back(name);
  }
  if (listed.Find("churn_probability") && !FindName(own.drop, "churn_probability"))
    own.keep = {"churn_probability"};
  if (values != nullptr) {
    own.drop.push_back(value);
    listed.columns.push_back(std::move(amounts));
  }
  listed.columns.push_back(std::move(outcomes.column));
  listed.columns.push_back(std::move(arms));
  table = std::move(listed);
  roles = std::move(own);
  NameArms(roles);
}

}  // namespace churnlab
