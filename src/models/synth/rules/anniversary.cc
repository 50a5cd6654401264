// A date lies a whole number of months or years from another, as a renewal does from a start.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/months.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class Anniversary final : public Constraint {
 public:
  // The operands are the other date and, if one holds it, the column of how many periods lie
  // between. Without that, `counted` says whether to learn the count or the date.
  Anniversary(size_t result, RowList operands, int months, bool counted)
      : Constraint(result, std::move(operands)), months_(months), counted_(counted) {}

  [[nodiscard]] std::string_view kind() const override { return "anniversary"; }
  [[nodiscard]] Rest rest() const override {
    return has_count() ? Rest::kNone : counted_ ? Rest::kCount : Rest::kValue;
  }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const double date =
        After(row, has_count() ? row[operands().back()] : CountTo(row, row[result()]));
    if (std::isnan(date) || std::isnan(row[result()])) return std::nullopt;
    return date == row[result()];
  }
  [[nodiscard]] std::optional<double> Transform(CellRow row) const override {
    if (!Check(row).value_or(false)) return std::nullopt;
    return has_count() ? kBlank : counted_ ? CountTo(row, row[result()]) : row[result()];
  }
  void Restore(RowDraft& draft) const override {
    const std::optional<NumberForm>& form = draft.forms[result()];
    if (!form) return;
    const double rest = draft.parts[result()].number;
    double count = has_count() ? draft.values[operands().back()]
                   : counted_  ? std::round(rest)
                               : CountTo(draft.values, rest);
    if (this->rest() == Rest::kValue) {
      const double nearest = After(draft.values, count);
      count += nearest < form->low ? 1 : nearest > form->high ? -1 : 0;
    }
    draft.values[result()] = After(draft.values, count);
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override {
    return fmt::format("{} is {}{} {} {} {}", Quote(specs[result()].name), always ? "" : "often ",
                       has_count() ? Quote(specs[operands().back()].name) : "a whole number of",
                       months_ == 1 ? "months" : "years", has_count() ? "after" : "from",
                       Quote(specs[operands().front()].name));
  }
  void Save(ModelWriter out) const override {
    out.Put("from", static_cast<int>(operands().front()));
    if (has_count()) out.Put("count", static_cast<int>(operands().back()));
    out.Put("years", months_ > 1);
    out.Put("counted", counted_);
  }

 private:
  [[nodiscard]] bool has_count() const { return operands().size() > 1; }
  [[nodiscard]] double After(CellRow row, double count) const {
    return AddMonths(row[operands().front()], count * months_);
  }
  // The nearest.
  [[nodiscard]] double CountTo(CellRow row, double date) const {
    constexpr double kMonth = 30.436875 * kSecondsPerDay;
    return std::round((date - row[operands().front()]) / kMonth / months_);
  }

  int months_;
  bool counted_;
};

// Whether the time between the dates varies less than the later date does.
bool GapIsSteadier(const RuleSearch& search, size_t from, size_t result) {
  std::vector<double> gaps, dates;
  for (const size_t row : search.sample) {
    const double gap = search.cells.values[result][row] - search.cells.values[from][row];
    if (std::isnan(gap)) continue;
    gaps.push_back(gap);
    dates.push_back(search.cells.values[result][row]);
  }
  const auto spread = [](std::vector<double>& values) {
    std::ranges::sort(values);
    return values[values.size() * 9 / 10] - values[values.size() / 10];
  };
  return spread(gaps) < spread(dates);
}

// Null unless far more rows obey than would with their dates shuffled, as they might if all fell on
// the first of a month.
ConstraintPointer BestAnniversary(const RuleSearch& search, size_t from, size_t result) {
  constexpr size_t kFewestRows = 25;
  const CellGrid& cells = search.cells;
  const RowList& sample = search.sample;
  const auto share = [&](const Constraint& rule) {
    return Obedience::Of(rule, cells, sample).share();
  };
  const Anniversary monthly(result, {from}, 1, false);
  const Obedience found = Obedience::Of(monthly, cells, sample);
  if (found.obeyed < kFewestRows || found.share() < 0.25) return nullptr;
  for (const int months : {1, 12}) {
    for (const size_t count : OperandsFor(cells, result)) {
      if (cells.IsDate(count)) continue;
      auto rule = std::make_unique<Anniversary>(result, RowList{from, count}, months, false);
      if (share(*rule) > 0.9 * found.share()) return rule;
    }
  }
  const int months = share(Anniversary(result, {from}, 12, false)) > 0.9 * found.share() ? 12 : 1;
  auto rule = std::make_unique<Anniversary>(result, RowList{from}, months,
                                            GapIsSteadier(search, from, result));
  double by_chance = 0;
  double equal = 0;
  std::vector<double> row(cells.width());
  for (size_t i = 0; i < sample.size(); ++i) {
    row[result] = cells.values[result][sample[i]];
    equal += row[result] == cells.values[from][sample[i]] ? 1 : 0;
    row[from] = cells.values[from][sample[(i + 1) % sample.size()]];
    by_chance += rule->Check(row).value_or(false) ? 1 : 0;
  }
  if (static_cast<double>(found.obeyed) - equal < 2 * by_chance + kFewestRows) return nullptr;
  return rule;
}

}  // namespace

ConstraintPointer LoadAnniversary(const ModelReader& in, size_t result, ColumnSpecs specs) {
  RowList operands = {in.GetIndex("from", specs.size())};
  if (in.Has("count")) operands.push_back(in.GetIndex("count", specs.size()));
  return std::make_unique<Anniversary>(result, operands, in.Get<bool>("years") ? 12 : 1,
                                       in.Get<bool>("counted"));
}

void FindAnniversaries(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  // The latest dates are tried first, as those most likely to have been worked out from others.
  std::vector<std::pair<double, size_t>> dates;
  for (size_t c = 0; c < cells.width(); ++c) {
    const std::optional<NumberForm>& form = search.book.form(c);
    if (form && cells.IsDate(c)) dates.emplace_back(-form->low - form->high, c);
  }
  std::ranges::sort(dates);
  const auto has_formula = [&](size_t column) {
    return std::ranges::any_of(search.links, [&](const Link& link) {
      return link.result == column && link.kind == Link::Kind::kExact;
    });
  };
  for (const auto& [lateness, result] : dates) {
    search.context.ThrowIfCancelled();
    for (const size_t from : OperandsFor(cells, result)) {
      ConstraintPointer rule = cells.IsDate(from) ? BestAnniversary(search, from, result) : nullptr;
      // An exact formula for the date says more, unless a column holds the count.
      if (!rule || (rule->rest() != Constraint::Rest::kNone && has_formula(result))) continue;
      const bool always =
          rule->rest() == Constraint::Rest::kNone && Obedience::Of(*rule, cells).exceptions() == 0;
      if (search.book.Give(std::move(rule), always, cells)) break;
    }
  }
}

}  // namespace churnlab
