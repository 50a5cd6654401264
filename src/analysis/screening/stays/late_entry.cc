#include "analysis/screening/stays/steps.h"
#include "base/remedy.h"
#include "base/text.h"
#include "math/survival/risk_sets.h"

namespace churnlab {
namespace {

// The tenure at the end of the day before.
double TenureBefore(Day day, Day start, TimeUnit unit) {
  return start >= day || day == kNeverDay ? Stay::kFromStart : UnitsBetween(start, day - 1, unit);
}

// How many would have left before that day, at the rates seen from then on.
double LeaversExpectedBefore(Day day, const CustomerStays& found) {
  std::vector<Stay> seen;
  std::vector<double> unseen;
  for (size_t i = 0; i < found.stays.size(); ++i) {
    Stay stay = found.stays[i];
    stay.entry = TenureBefore(day, found.starts[i], found.clock.unit);
    if (stay.entry < stay.time) seen.push_back(stay);
    if (stay.entry > 0) unseen.push_back(std::min(stay.entry, stay.time));
  }
  const RiskSets sets(seen);
  const BaselineHazard hazard(sets);
  double expected = 0;
  for (const double tenure : unseen) expected += hazard.Until(tenure);
  return expected;
}

// A few earlier exits may have slipped in. To enter late without need loses some data, and biases
// nothing.
std::optional<Day> FindFirstDaySeen(const CustomerStays& found, const std::vector<Day>& ends) {
  constexpr size_t kMostStrays = 5;
  constexpr double kExpectedEach = 8;
  std::vector<Day> exits;
  for (size_t i = 0; i < found.stays.size(); ++i) {
    if (!found.stays[i].left() || found.starts[i] == kNeverDay) continue;
    const double counted = found.starts[i] + found.stays[i].time * DaysIn(found.clock.unit);
    if (ends[found.rows[i]] != kNeverDay || counted < kNeverDay)
      exits.push_back(ends[found.rows[i]] == kNeverDay ? static_cast<Day>(counted)
                                                       : ends[found.rows[i]]);
  }
  std::ranges::sort(exits);
  std::optional<Day> best;
  double best_shortfall = kExpectedEach;
  for (size_t strays = 0; strays <= kMostStrays && 20 * strays < exits.size(); ++strays) {
    const double shortfall =
        LeaversExpectedBefore(exits[strays], found) - kExpectedEach * static_cast<double>(strays);
    if (shortfall > best_shortfall)
      std::tie(best, best_shortfall) = std::pair(exits[strays], shortfall);
  }
  return best;
}

}  // namespace

void EnterLate(const Column* entries, std::optional<Day> date, const std::vector<Day>& ends,
               CustomerStays& found, Context& context) {
  const TimeUnit unit = found.clock.unit;
  if (entries != nullptr) {
    context.Note(Message("Each customer counts from their {} on. [[entry]] names another column.",
                         Quote(entries->spec.name)));
  } else if (!date && unit != TimeUnit::kUnknown && found.clock.period.empty()) {
    date = FindFirstDaySeen(found, ends);
    if (date) {
      context.Warn(Message(
          "Hardly anyone in the table left before {}, though many had joined. So those who did are "
          "taken to be missing, and older customers count only from then on. [[entry]] overrules "
          "this.",
          FormatDay(*date)));
    }
  }
  for (size_t i = 0; i < found.stays.size(); ++i) {
    double entry = date ? TenureBefore(*date, found.starts[i], unit) : Stay::kFromStart;
    if (entries != nullptr && !entries->IsMissing(found.rows[i])) {
      const double cell = entries->numbers[found.rows[i]];
      entry = entries->spec.type == ColumnType::kDate
                  ? TenureBefore(DayAt(cell), found.starts[i], unit)
                  : cell;
    }
    if (entry > 0) found.stays[i].entry = std::max(found.stays[i].entry, entry);
  }
}

}  // namespace churnlab
