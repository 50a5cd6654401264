#include "analysis/screening/stays/steps.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/table/column_name.h"
#include "math/metrics/association.h"

// An honest driver goes with the tenure only by making some customers leave. Among those who are
// still here, the tenure is set mostly by when they joined, so a column that follows it closely
// there is made from it.
namespace churnlab {
namespace {

struct Witnesses {
  RowList rows;
  std::vector<double> tenures;
  // The rank correlation that no honest driver reaches among them.
  double closest;
};

Witnesses ChooseWitnesses(const CustomerStays& found, bool prefers_staying) {
  constexpr size_t kEnough = 20'000;
  constexpr size_t kFewest = 30;
  RowList all;
  RowList staying;
  for (size_t i = 0; i < found.rows.size(); i += 1 + found.rows.size() / kEnough) {
    all.push_back(found.rows[i]);
    if (found.stays[i].ending == Ending::kNone || !found.clock.period.empty())
      staying.push_back(found.rows[i]);
  }
  const std::vector<double> tenures = Take(found.tenures, staying);
  const std::vector<double> sorted = SortedNumbers({.numbers = tenures}, AllRows(tenures.size()));
  // In one cohort, those still here have all stayed about equally long.
  if (prefers_staying && sorted.size() >= kFewest &&
      sorted[sorted.size() * 9 / 10] > 1.5 * sorted[sorted.size() / 10])
    return {staying, tenures, 0.6};
  return {all, Take(found.tenures, all), 0.8};
}

// Whether its mean doubles when the tenure does, at short tenures as at long ones: as a total's or
// a count's does, however much customers differ.
bool Accumulates(const std::vector<double>& values, const std::vector<double>& tenures) {
  constexpr size_t kParts = 3;
  const std::vector<double> ranks = MidRanks(tenures);
  const std::vector<double> value_ranks = MidRanks(values);
  std::array<double, kParts> sums{};
  std::array<double, kParts> times{};
  std::array<double, kParts> counts{};
  double ceiling = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 0) return false;
    if (value_ranks[i] < 0.99) ceiling = std::max(ceiling, values[i]);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i] + ranks[i])) continue;
    const auto part = static_cast<size_t>(ranks[i] * kParts);
    sums.at(part) += std::min(values[i], ceiling);
    times.at(part) += tenures[i];
    ++counts.at(part);
  }
  const auto power = [&](size_t low, size_t high) {
    const double growth = counts.at(low) / counts.at(high);
    return std::log(sums.at(high) / sums.at(low) * growth) /
           std::log(times.at(high) / times.at(low) * growth);
  };
  return ceiling > 1 && power(0, 2) > 0.7 && power(0, 1) > 0.4 && power(1, 2) > 0.4;
}

// Empty if it is honest.
std::string FindGrowth(const Column& whole, const Witnesses& witnesses) {
  const ColumnName name(whole.spec.name);
  if (name.Mentions(Term::kTenure)) return "it is named like the tenure";
  const Column column = Take(whole, witnesses.rows);
  const DistinctValues values = FindDistinct(column);
  if (column.IsNumeric() && values.size() > 2) {
    const double correlation = Spearman(column.numbers, witnesses.tenures);
    const double sure = std::abs(correlation) - 2 / std::sqrt(values.present());
    if (sure > witnesses.closest - 0.05 && std::abs(correlation) > witnesses.closest)
      return correlation > 0 ? "it grows with the tenure" : "it falls as the tenure grows";
    // A time or a total that began before the stay grows with it more loosely.
    if (sure > 0.3 && correlation > 0 && values.size() > 10 &&
        std::ranges::any_of(std::array{Term::kTotal, Term::kDays, Term::kMonths, Term::kYears},
                            [&](Term term) { return name.Mentions(term); }))
      return "it grows with the tenure";
    if (sure > 0.1 && Accumulates(column.numbers, witnesses.tenures))
      return "it adds up over the tenure";
  }
  return "";
}

// A band holds for leavers too, unlike a plan that is no longer sold.
bool IsBandOfTenure(const Column& whole, const Witnesses& witnesses) {
  constexpr size_t kMostLevels = 250;
  const DistinctValues values = FindDistinct(Take(whole, witnesses.rows));
  if (values.size() > kMostLevels || 10 * values.size() > witnesses.rows.size()) return false;
  std::vector<uint8_t> levels;
  for (const int32_t code : values.codes) levels.push_back(code + 1);
  const std::vector<double> ranks = MidRanks(witnesses.tenures);
  if (CorrelationRatio(levels, ranks) > 0.88) return true;
  // A flag such as "is new": those with one level have all stayed longer than any of the others.
  std::array<double, 2> least = {1, 1};
  std::array<double, 2> most = {0, 0};
  for (size_t i = 0; i < ranks.size() && values.size() == 2; ++i) {
    if (values.codes[i] == kMissingCode) continue;
    least.at(values.codes[i]) = std::min(least.at(values.codes[i]), ranks[i]);
    most.at(values.codes[i]) = std::max(most.at(values.codes[i]), ranks[i]);
  }
  const bool apart = most[0] < least[1] || most[1] < least[0];
  return values.size() == 2 && apart && std::ranges::min(values.counts) >= 10;
}

}  // namespace

void FindDisguises(const Table& table, CustomerStays& found, const Context& context) {
  const Witnesses witnesses = ChooseWitnesses(found, /*prefers_staying=*/true);
  const Witnesses all = ChooseWitnesses(found, /*prefers_staying=*/false);
  const Clock& clock = found.clock;
  std::vector<std::string> reasons(table.columns.size());
  ParallelFor(context, reasons.size(), [&](size_t i) {
    const ColumnSpec& spec = table.columns[i].spec;
    if (spec.role != Role::kFeature || spec.type == ColumnType::kText) return;
    reasons[i] = IsOneOf(spec.name, {clock.tenure, clock.start, clock.end}) ? "it measures the stay"
                 : spec.name == clock.ending                                ? "it names the ending"
                 : spec.type == ColumnType::kDate ? "a date can tell how long a customer stayed"
                                                  : FindGrowth(table.columns[i], witnesses);
    if (reasons[i].empty() && IsBandOfTenure(table.columns[i], all))
      reasons[i] = "it sorts customers by their tenure";
  });
  for (const auto& [i, reason] : found.telling) reasons[i] = reason;
  found.telling.clear();
  for (size_t i = 0; i < reasons.size(); ++i) {
    if (!reasons[i].empty()) found.telling.emplace_back(i, reasons[i]);
  }
}

}  // namespace churnlab
