#include "analysis/screening/customer_columns.h"

#include <filesystem>

#include "analysis/screening/identifiers.h"
#include "analysis/screening/personal.h"
#include "analysis/screening/target.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

constexpr int kMonth = 31;

bool HoldsDates(const Column& column) { return column.spec.type == ColumnType::kDate; }

bool IsAmong(const Column& column, const std::vector<std::string>& names) {
  return std::ranges::count(names, Fold(column.spec.name), Fold) > 0;
}

bool MayBeOverwritten(const ColumnName& name) {
  const auto terms = {Term::kLatest, Term::kFuture, Term::kChurn, Term::kLeaving, Term::kStatus};
  return std::ranges::any_of(terms, [&](Term term) { return name.Mentions(term); });
}

// A table of cancellations has no blank to show who stayed, so only names can tell.
std::optional<size_t> FindExitByName(const Table& table) {
  const auto says_leaving = [](const ColumnName& name) {
    return (name.Mentions(Term::kChurn) || name.Mentions(Term::kLeaving)) &&
           !name.Mentions(Term::kAboutOutcome) && !name.Mentions(Term::kOrder) &&
           !name.Mentions(Term::kFuture);
  };
  RowList dates = AllRows(table.columns.size());
  std::erase_if(dates, [&](size_t i) { return table.columns[i].spec.role != Role::kFeature; });
  const bool of_leavers =
      says_leaving(ColumnName(std::filesystem::path(table.name).stem().string()));
  std::erase_if(dates, [&](size_t i) {
    const ColumnName name(table.columns[i].spec.name);
    return !says_leaving(name) && !(of_leavers && name.SaysOnly(Term::kDate, {}));
  });
  return dates.size() == 1 ? std::optional(dates.front()) : std::nullopt;
}

// Judges one table's columns.
struct Chooser {
  // The share of active customers whose date passes the test, leaving out those with several
  // spells.
  template <typename Test>
  [[nodiscard]] double Share(const Column& dates, const Test& passes) const {
    double dated = 0;
    double passed = 0;
    for (size_t row = 0; row < dates.size(); ++row) {
      if (dates.IsMissing(row) || IsNever(dates.numbers[row]) || activity[row].first == kNeverDay ||
          (layout.time.empty() && owners.CountAt(row) > 1))
        continue;
      ++dated;
      passed += passes(DayAt(dates.numbers[row]), activity[row]) ? 1 : 0;
    }
    return passed / std::max(dated, 1.0);
  }

  // A contract's start moves with each renewal, and then comes after the first events.
  [[nodiscard]] bool IsStart(const Column& column) const {
    const ColumnName name(column.spec.name);
    return HoldsDates(column) && name.Mentions(Term::kStart) && !MayBeOverwritten(name) &&
           Share(column, [](Day day, ActiveSpan active) { return day > active.first + kMonth; }) <=
               0.1;
  }

  // Something that happened once, and not to all. A date that follows the last event is
  // overwritten.
  [[nodiscard]] bool DatesOneEvent(const Column& column) const {
    return HoldsDates(column) && !MayBeOverwritten(ColumnName(column.spec.name)) &&
           column.spec.name != layout.exit && 10 * FindDistinct(column).missing >= column.size() &&
           Share(column, [](Day day, ActiveSpan active) { return day > active.second - kMonth; }) <
               0.5;
  }

  // Such as nps_date for nps_score. The value must be blank without its date: a plan that is blank
  // until its last change would show who stayed long enough to change it.
  [[nodiscard]] std::string OwnDate(const Column& column) const {
    const auto first_word = [](const Column& one) {
      return Fold(one.spec.name.substr(0, one.spec.name.find_first_of(" _.-")));
    };
    for (const Column& dates : table.columns) {
      if (&dates != &column &&
          (HoldsDates(column) || !Fold(dates.spec.name).starts_with(first_word(column))))
        continue;
      const auto fits = [&](size_t row) { return column.IsMissing(row) || !dates.IsMissing(row); };
      if (DatesOneEvent(dates) && std::ranges::all_of(AllRows(table.rows()), fits))
        return dates.spec.name;
    }
    return "";
  }

  [[nodiscard]] bool ChangesByPeriod(const DistinctValues& values) const {
    std::vector<size_t> last(owners.size(), SIZE_MAX);
    for (size_t row = 0; row < values.codes.size() && !layout.time.empty(); ++row) {
      if (owners.codes[row] == kMissingCode) continue;
      const size_t before = std::exchange(last[owners.codes[row]], row);
      if (before != SIZE_MAX && values.codes[before] != values.codes[row]) return true;
    }
    return false;
  }

  // Role::kFeature, with the column of dates that it waits for; or another role, with the reason.
  [[nodiscard]] std::pair<Role, std::string> Judge(const Column& column,
                                                   const DistinctValues& values) const {
    const std::string& title = column.spec.name;
    const ColumnName name(title);
    if (title == layout.exit || title == layout.status)
      return {Role::kLeak, "it says who has left"};
    if (IsAmong(column, roles.personal)) return {Role::kPersonal, "the options say so"};
    if (IsAmong(column, roles.drop)) return {Role::kFreeText, "the options say so"};
    if (IsAmong(column, roles.keep)) return {Role::kFeature, ""};
    if (const auto evidence = FindPersonal(column, values)) return {Role::kPersonal, *evidence};
    if (const auto id = FindIdentifier(column, values)) return {Role::kId, id->evidence};
    if (const auto evidence = FindFreeText(column, values)) return {Role::kFreeText, *evidence};
    if (ChangesByPeriod(values) && !NamesChurn(title) &&
        (HoldsDates(column) || !name.HasWord({"next", "future", "following"})))
      return {Role::kFeature, ""};
    // "revenue_since_signup" has such a word too, so a value's name must say nothing else.
    const bool is_fixed =
        HoldsDates(column)
            ? name.Mentions(Term::kFixed)
            : name.SaysOnly(Term::kFixed, {Term::kCustomer, Term::kKey, Term::kKind, Term::kDate,
                                           Term::kPeriod, Term::kName, Term::kLeftThing});
    if (title == layout.start || (is_fixed && !MayBeOverwritten(name)))
      return {Role::kFeature, HoldsDates(column) ? title : ""};
    if (std::string date = OwnDate(column); !date.empty()) return {Role::kFeature, date};
    return {Role::kDropped, "it describes today, and may have changed since a past date"};
  }

  const Table& table;
  std::span<const ActiveSpan> activity;
  const RoleOptions& roles;
  const SourceLayout& layout;
  DistinctValues owners = FindDistinct(table.Get(layout.id));
};

}  // namespace

void FindExits(Table table, const RoleOptions& roles, SourceLayout& layout) {
  std::vector<DistinctValues> values;
  for (const Column& column : table.columns) values.push_back(FindDistinct(column));
  const std::optional<size_t> named =
      roles.target.empty() ? std::nullopt : table.Find(roles.target);
  for (const bool dates : {true, false}) {
    for (Column& column : table.columns) {
      const bool open = HoldsDates(column) == dates && !IsAmong(column, roles.drop) &&
                        !IsAmong(column, {layout.id, layout.time});
      column.spec.role = open ? Role::kFeature : Role::kDropped;
    }
    TargetGuess guess = GuessTarget(table, values, std::nullopt);
    if (named && HoldsDates(table.columns[*named]) == dates) guess = {named, ""};
    if (dates && guess.has_rivals && !named) throw InputError(guess.evidence);
    if (dates && !guess.index) guess.index = FindExitByName(table);
    if (!guess.index || (dates && guess.index != named && !roles.target.empty())) continue;
    const Column& column = table.columns[*guess.index];
    if (dates) {
      layout.exit = column.spec.name;
      layout.only_leavers =
          values[*guess.index].missing == 0 && std::ranges::none_of(column.numbers, IsNever);
      continue;
    }
    OutcomeColumn outcome = ReadOutcome(column, std::nullopt, /*trust_yes=*/true);
    if (!roles.positive.empty() && guess.index == named)
      SetPositive(outcome, roles.positive, table.name);
    if (outcome.positive.empty() && guess.index == named)
      throw InputError(DescribeUnsettled(outcome, table.name));
    if (outcome.positive.empty() || outcome.exit_dates) continue;
    layout.status = column.spec.name;
    for (size_t code = 0; code < outcome.level_labels.size(); ++code) {
      if (outcome.level_labels[code] == 1)
        layout.left_levels.push_back(outcome.column.spec.levels[code]);
    }
  }
}

void ChooseCustomerColumns(const Table& table, int source, std::span<const ActiveSpan> activity,
                           const RoleOptions& roles, SourceLayout& layout, CustomerColumns& found) {
  const Chooser chooser{table, activity, roles, layout};
  for (const Column& column : table.columns) {
    if (layout.start.empty() && column.spec.name != layout.time && chooser.IsStart(column))
      layout.start = column.spec.name;
  }
  for (const Column& column : table.columns) {
    const std::string& name = column.spec.name;
    if (name == layout.id || name == layout.time) continue;
    if (HoldsDates(column)) layout.columns.columns.push_back(column.spec);
    const DistinctValues values = FindDistinct(column);
    const auto [role, detail] = chooser.Judge(column, values);
    if (role == Role::kFeature) {
      const bool dates = HoldsDates(column);
      found.used.push_back({dates ? "days since " + name : name, source, name, detail, dates});
    } else if (name != layout.amount || !layout.shows_activity) {
      found.unused.push_back({name, column.spec.type, role, detail, values.missing, values.size()});
    }
  }
}

}  // namespace churnlab
