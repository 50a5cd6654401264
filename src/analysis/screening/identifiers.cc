#include "analysis/screening/identifiers.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "data/dataset/steadiness.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

using Rank = Identifier::Rank;

constexpr size_t kManyLevels = 20;

bool IsProse(const std::string& text) {
  // Chinese has no spaces: ten of its characters make a sentence.
  const bool long_and_wide = DisplayWidth(text) >= 20 && text.size() >= DisplayWidth(text) * 4 / 3;
  return std::ranges::count(text, ' ') >= 3 || long_and_wide;
}

// Such as 01:23:45 and 12.5 GB, which differ from row to row and name nobody.
bool IsMeasure(const std::string& text) {
  const size_t number = text.find_first_not_of("0123456789.,");
  return IsDigit(text[0]) && number != std::string::npos &&
         (text.find_first_not_of("0123456789.:") == std::string::npos ||
          (text[number] == ' ' && !HasDigit(text.substr(number))));
}

bool CouldIdentify(const Column& column, const DistinctValues& values) {
  const bool whole_number = column.spec.type == ColumnType::kNumber && column.spec.decimals == 0;
  return (whole_number || !column.IsNumeric()) && values.size() >= 5 &&
         values.missing <= values.present();
}

// In a small table any whole numbers may happen to be dense, so there they must also be in order.
bool CountsRows(const Column& column, const DistinctValues& values) {
  const double range =
      column.numbers[values.first_rows.back()] - column.numbers[values.first_rows.front()];
  return values.size() >= kManyLevels && range <= 2.0 * static_cast<double>(values.size()) &&
         (values.size() >= 5 * kManyLevels || std::ranges::is_sorted(values.first_rows));
}

}  // namespace

std::optional<Identifier> FindIdentifier(const Column& column, const DistinctValues& values) {
  if (!CouldIdentify(column, values)) return std::nullopt;
  const ColumnName name(column.spec.name);
  const bool unique = 100 * values.size() >= 99 * values.present();
  const std::string spread =
      unique ? fmt::format("its values are {}different",
                           values.size() == values.present() ? "all " : "nearly all ")
             : fmt::format("it has {} values in {} rows", Grouped(values.size()),
                           Grouped(values.present()));
  const std::string named = "it is named like one and " + spread;
  // The vaguer the name, the fewer rows may share a value: an account_code or a store_id that many
  // customers share describes them.
  const bool many = unique || values.size() >= kManyLevels;
  const auto shared_by_at_most = [&](size_t rows) {
    return unique || (values.size() >= 5 * kManyLevels && rows * values.size() >= values.present());
  };
  if ((many && name.NamesCustomerKey()) ||
      (shared_by_at_most(40) && name.IsCustomerThen({"", "code", "cd"}))) {
    return Identifier{Rank::kNamedCustomer, named};
  }
  if ((many && name.Is({"id", "uid", "uuid", "guid"})) ||
      (shared_by_at_most(5) && name.NamesId()) ||
      (unique && name.EndsWithWord({"no", "nr", "num", "number", "key", "code", "ref"}))) {
    return Identifier{Rank::kNamedId, named};
  }
  if (column.IsNumeric()) {
    // The index of a filtered data frame has gaps.
    if (!unique || !(name.Is({"unnamed", "index", "row"}) || CountsRows(column, values)))
      return std::nullopt;
    return Identifier{Rank::kCounter, "it counts the rows"};
  }
  if ((!unique && column.spec.type != ColumnType::kText) ||
      MostValuesPass(column, values, IsProse) || MostValuesPass(column, values, IsMeasure))
    return std::nullopt;
  return Identifier{Rank::kUnique, spread};
}

std::optional<size_t> FindSnapshotPeriod(const Table& table,
                                         const std::vector<DistinctValues>& values, size_t index) {
  if (!CouldIdentify(table.columns[index], values[index])) return std::nullopt;
  return FindPeriodOf(values[index], table, values);
}

std::optional<size_t> FindPeriodOf(const DistinctValues& own, const Table& table,
                                   const std::vector<DistinctValues>& values) {
  constexpr double kLeastExpected = 25;
  if (own.size() < kManyLevels || 3 * own.size() > 2 * own.present()) return std::nullopt;
  const size_t most_rows = std::ranges::max(own.counts);
  double pairs = 0;
  for (const size_t count : own.counts) pairs += static_cast<double>(count * (count - 1)) / 2;
  for (size_t other = 0; other < values.size(); ++other) {
    const DistinctValues& period = values[other];
    // Customers outnumber periods, unless each has a billing day of its own.
    const bool dated = table.columns[other].spec.type == ColumnType::kDate;
    if ((period.size() >= own.size() && !dated) || 2 * period.size() < most_rows ||
        period.missing > 0)
      continue;
    // Pairs of rows that share both values: those that chance would give, and those that there are.
    const double expected = pairs * CollisionChance(period);
    if (expected < kLeastExpected) continue;
    std::unordered_map<uint64_t, double> seen;
    double repeats = 0;
    for (size_t row = 0; row < own.codes.size() && repeats <= expected / 50; ++row) {
      if (own.codes[row] != kMissingCode)
        repeats += seen[own.codes[row] * period.size() + period.codes[row]]++;
    }
    if (repeats <= expected / 50) return other;
  }
  return std::nullopt;
}

std::optional<std::string> FindFreeText(const Column& column, const DistinctValues& values) {
  const bool varied_prose = !column.IsNumeric() && values.size() > kManyLevels &&
                            3 * values.size() >= values.present() &&
                            MostValuesPass(column, values, IsProse);
  if (column.spec.type != ColumnType::kText && !varied_prose) return std::nullopt;
  return fmt::format("it is text that seldom repeats, with {} values in {} cells",
                     Grouped(values.size()), Grouped(values.present()));
}

}  // namespace churnlab
