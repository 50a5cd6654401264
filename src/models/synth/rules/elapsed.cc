// A number counts the months or years from a date, to another or to a fixed day: a tenure or an
// age.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/parallel.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/months.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class ElapsedCount final : public Constraint {
 public:
  struct Counting {
    bool years = false;
    // Whether it compares the dates' months or years alone, and not their days.
    bool by_calendar = false;
    // Where it counts to, if there is no second date or that is blank. May be NaN.
    double until = kBlank;
  };

  // The operands are one date or two.
  ElapsedCount(size_t result, RowList operands, Counting counting)
      : Constraint(result, std::move(operands)), counting_(counting) {}

  [[nodiscard]] std::string_view kind() const override { return "elapsed"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const double count = Count(row);
    if (std::isnan(count) || std::isnan(row[result()])) return std::nullopt;
    return count == row[result()];
  }
  void Restore(RowDraft& draft) const override {
    if (draft.forms[result()]) draft.values[result()] = Count(draft.values);
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override {
    std::vector<std::string> ends;
    if (operands().size() > 1) ends.push_back(Quote(specs[operands().back()].name));
    if (!std::isnan(counting_.until)) ends.push_back(FormatIsoDate(counting_.until));
    return fmt::format("{} {}counts the {} from {} to {}", Quote(specs[result()].name),
                       always ? "" : "often ", counting_.years ? "years" : "months",
                       Quote(specs[operands().front()].name), fmt::join(ends, ", or else to "));
  }
  void Save(ModelWriter out) const override {
    out.Put("from", static_cast<int>(operands().front()));
    if (operands().size() > 1) out.Put("to", static_cast<int>(operands().back()));
    if (!std::isnan(counting_.until)) out.Put("until", counting_.until);
    out.Put("years", counting_.years);
    out.Put("by_calendar", counting_.by_calendar);
  }

 private:
  [[nodiscard]] double Count(CellRow row) const {
    const double from = row[operands().front()];
    double to = operands().size() > 1 ? row[operands().back()] : kBlank;
    if (std::isnan(to)) to = counting_.until;
    const double months = counting_.years ? 12 : 1;
    if (!counting_.by_calendar) return std::floor(WholeMonthsBetween(from, to) / months);
    // Times count from a January.
    return std::floor(CalendarMonthsBetween(0, to) / months) -
           std::floor(CalendarMonthsBetween(0, from) / months);
  }

  Counting counting_;
};

// Days to which the count may run in rows without a second date: some of their latest
// anniversaries, and then none.
std::vector<double> LikelyEnds(const CellGrid& cells, size_t result, const RowList& dates,
                               bool years, const RowList& rows) {
  std::vector<double> ends;
  for (const size_t row : rows) {
    if (dates.size() > 1 && !std::isnan(cells.values[dates.back()][row])) continue;
    const double end =
        AddMonths(cells.values[dates.front()][row], cells.values[result][row] * (years ? 12 : 1));
    if (!std::isnan(end)) ends.push_back(std::floor(end / kSecondsPerDay) * kSecondsPerDay);
  }
  if (ends.size() < 4 * kFewestCustomers) return {kBlank};
  std::ranges::sort(ends, std::greater());
  // All must lie within about one period.
  if (ends[ends.size() / 10] - ends[ends.size() * 9 / 10] > (years ? 400 : 40) * kSecondsPerDay)
    return {kBlank};
  return {ends.front(), ends[ends.size() / 100], ends[ends.size() / 20], ends[ends.size() / 2],
          kBlank};
}

// Null unless it is right in nine tenths of the rows, and far more often than one value would be.
ConstraintPointer BestCount(const RuleSearch& search, size_t result, const RowList& dates) {
  const CellGrid& cells = search.cells;
  const auto few = std::span(search.sample).first(std::min<size_t>(search.sample.size(), 50));
  std::map<double, size_t, BlankFirst> counts;
  for (const size_t row : search.sample) ++counts[cells.values[result][row]];
  counts.erase(kBlank);
  size_t to_beat = 0;
  for (const auto& [value, count] : counts) to_beat = std::max(to_beat, count * 3 / 2 + 20);
  ConstraintPointer best;
  const auto attempt = [&](const RowList& operands, bool years) {
    for (const double until : LikelyEnds(cells, result, operands, years, search.sample)) {
      for (const bool by_calendar : {false, true}) {
        auto rule = std::make_unique<ElapsedCount>(
            result, operands, ElapsedCount::Counting{years, by_calendar, until});
        if (Obedience::Of(*rule, cells, few).share() < 0.7) continue;
        const Obedience found = Obedience::Of(*rule, cells, search.sample);
        if (found.share() < 0.9 || found.obeyed <= to_beat) continue;
        to_beat = found.obeyed;
        best = std::move(rule);
      }
    }
  };
  for (const size_t from : dates) {
    for (const size_t to : dates) {
      for (const bool years : {false, true})
        attempt(to == from ? RowList{from} : RowList{from, to}, years);
    }
  }
  return best;
}

}  // namespace

ConstraintPointer LoadElapsedCount(const ModelReader& in, size_t result, ColumnSpecs specs) {
  RowList operands = {in.GetIndex("from", specs.size())};
  if (in.Has("to")) operands.push_back(in.GetIndex("to", specs.size()));
  return std::make_unique<ElapsedCount>(
      result, operands,
      ElapsedCount::Counting{in.Get<bool>("years"), in.Get<bool>("by_calendar"),
                             in.Has("until") ? in.Get<double>("until") : kBlank});
}

void FindElapsedCounts(const RuleSearch& search) {
  constexpr size_t kMostDates = 8;
  const CellGrid& cells = search.cells;
  RowList dates = AllRows(cells.width());
  std::erase_if(dates, [&](size_t c) { return !cells.IsDate(c); });
  dates.resize(std::min(dates.size(), kMostDates));
  std::vector<ConstraintPointer> found(dates.empty() ? 0 : cells.width());
  ParallelFor(search.context, found.size(), [&](size_t c) {
    if (cells.IsNumeric(c) && !cells.IsDate(c) && cells.specs[c].decimals == 0 &&
        search.book.IsOpen(c))
      found[c] = BestCount(search, c, dates);
  });
  for (ConstraintPointer& rule : found) {
    if (!rule) continue;
    const bool always = Obedience::Of(*rule, cells).exceptions() == 0;
    if (always || cells.continuous[rule->result()])
      search.book.Give(std::move(rule), always, cells);
  }
}

}  // namespace churnlab
