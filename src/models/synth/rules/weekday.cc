// A date falls on certain days of the week, or on the one that another column names. A network
// cannot see a week in a number that spans years.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/months.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

constexpr size_t kDaysInWeek = kWeekdayNames.size();
// By day of the week, from Sunday.
using ByWeekday = std::array<double, kDaysInWeek>;

size_t WeekdayAt(double seconds) { return std::chrono::weekday(DateAt(seconds)).c_encoding(); }

class Weekday final : public Constraint {
 public:
  // `levels` gives the operand's level on each day. Without an operand, the days with 1 obey.
  Weekday(size_t result, RowList operands, ByWeekday levels)
      : Constraint(result, std::move(operands)), levels_(levels) {}

  [[nodiscard]] std::string_view kind() const override { return "weekday"; }
  [[nodiscard]] Rest rest() const override { return Rest::kValue; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    if (std::isnan(row[result()])) return std::nullopt;
    return Suits(row, row[result()]);
  }
  [[nodiscard]] std::optional<double> Transform(CellRow row) const override {
    return Check(row).value_or(false) ? std::optional(row[result()]) : std::nullopt;
  }
  void Restore(RowDraft& draft) const override {
    const std::optional<NumberForm>& form = draft.forms[result()];
    const double near = draft.parts[result()].number;
    if (!form || std::isnan(near)) return;
    for (const int days : {0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6}) {
      const double date = near + days * kSecondsPerDay;
      if (date < form->low || date > form->high || !Suits(draft.values, date)) continue;
      draft.values[result()] = date;
      return;
    }
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool /*always*/) const override {
    if (!operands().empty())
      return fmt::format("{} follows from the day of the week of {}",
                         Quote(specs[operands().front()].name), Quote(specs[result()].name));
    return "";
  }
  [[nodiscard]] std::string DescribeCell(ColumnSpecs /*specs*/) const override {
    const size_t day = std::ranges::max_element(levels_) - levels_.begin();
    return operands().empty() ? fmt::format("is a {}", kWeekdayNames.at(day)) : "";
  }
  void Save(ModelWriter out) const override {
    if (!operands().empty()) out.Put("source", static_cast<int>(operands().front()));
    out.PutArray("levels", std::vector(levels_.begin(), levels_.end()));
  }

 private:
  [[nodiscard]] bool Suits(CellRow row, double date) const {
    return SameValue(levels_.at(WeekdayAt(date)), operands().empty() ? 1 : row[operands().front()]);
  }

  ByWeekday levels_;
};

// Null unless the column has one level on each day of the week, and not the same on all.
ConstraintPointer NamedWeekday(const RuleSearch& search, size_t date, size_t source,
                               const std::array<RowList, kDaysInWeek>& days) {
  const std::vector<double>& values = search.cells.values[source];
  ByWeekday levels{};
  size_t rows = 0;
  for (size_t day = 0; day < kDaysInWeek; ++day) {
    const RowList& own = days.at(day);
    levels.at(day) = own.empty() ? -HUGE_VAL : values[own.front()];
    rows += own.size();
    if (!std::ranges::all_of(own,
                             [&](size_t row) { return SameValue(values[row], levels.at(day)); }))
      return nullptr;
  }
  for (const double level : levels) {
    size_t having = 0;
    for (size_t day = 0; day < kDaysInWeek; ++day)
      having += SameValue(levels.at(day), level) ? days.at(day).size() : 0;
    if (10 * having > 9 * rows) return nullptr;
  }
  return std::make_unique<Weekday>(date, RowList{source}, levels);
}

// Whether some days have far more rows than others.
bool IsWeekly(const std::array<RowList, kDaysInWeek>& days) {
  double rows = 0;
  for (const RowList& day : days) rows += static_cast<double>(day.size());
  const double even = rows / kDaysInWeek;
  double chi_squared = 0;
  for (const RowList& day : days)
    chi_squared += std::pow(static_cast<double>(day.size()) - even, 2) / even;
  return chi_squared > 30 + 0.03 * rows;
}

}  // namespace

ConstraintPointer LoadWeekday(const ModelReader& in, size_t result, ColumnSpecs specs) {
  const auto saved = in.GetArray<double>("levels");
  in.Require(saved.size() == kDaysInWeek, "levels");
  ByWeekday levels{};
  std::ranges::copy(saved, levels.begin());
  return std::make_unique<Weekday>(
      result, in.Has("source") ? RowList{in.GetIndex("source", specs.size())} : RowList(), levels);
}

void FindWeekdays(const RuleSearch& search) {
  // With few different days, each comes back as a common value anyway.
  constexpr size_t kFewestDays = 60;
  const CellGrid& cells = search.cells;
  RuleBook& book = search.book;
  for (size_t date = 0; date < cells.width(); ++date) {
    if (!cells.IsDate(date) || !book.form(date) || !book.Givers(date).empty()) continue;
    std::array<RowList, kDaysInWeek> days;
    std::set<double> different;
    for (const size_t row : search.sample) {
      const double value = cells.values[date][row];
      if (std::isnan(value)) continue;
      days.at(WeekdayAt(value)).push_back(row);
      different.insert(std::floor(value / kSecondsPerDay));
    }
    if (different.size() < kFewestDays) continue;
    bool named = false;
    for (size_t source = 0; source < cells.width() && !named; ++source) {
      ConstraintPointer rule =
          cells.continuous[source] ? nullptr : NamedWeekday(search, date, source, days);
      named = rule && book.Give(std::move(rule), /*always=*/false, cells);
    }
    for (size_t day = 0; day < kDaysInWeek && !named && IsWeekly(days); ++day) {
      ByWeekday one{};
      one.at(day) = 1;
      if (CountCustomers(Take(cells.owners, days.at(day))) >= kFewestCustomers)
        book.Give(std::make_unique<Weekday>(date, RowList(), one), /*always=*/false, cells);
    }
  }
}

}  // namespace churnlab
