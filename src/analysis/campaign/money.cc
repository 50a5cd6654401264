#include "analysis/campaign/money.h"

#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/column_name.h"
#include "math/metrics/profit.h"

namespace churnlab {

Money::Money(MoneyOptions options) : terms_(std::move(options)) {
  if (terms_.measured && !terms_.save_rate)
    Fail("[[measured]] needs the [[save-rate]] that was measured.");
  if (!has_value()) {
    if (terms_.cost || terms_.save_rate || terms_.months)
      Fail(
          "[[cost]], [[save-rate]] and [[months]] need [[value]]: what keeping a customer is "
          "worth, as a column or a number.");
    return;
  }
  constant_ = ParseValue(terms_.value, /*date=*/false);
  constexpr double kLargestValue = 1e15;
  if (constant_ && (*constant_ <= 0 || *constant_ > kLargestValue || terms_.value.ends_with('%')))
    Fail("[[value]] must be an amount above 0 and at most {:g}, not {}.", kLargestValue,
         terms_.value);
  if (const double cost = terms_.cost.value_or(0); !std::isfinite(cost) || cost < 0)
    Fail("[[cost]] must be 0 or more, not {}.", cost);
  const double rate = terms_.save_rate.value_or(kUsualSaveRate);
  if (!(rate > 0 && rate <= 1))
    Fail("[[save-rate]] is a share above 0 and at most 1, such as 0.3 for 30%, not {}.", rate);
  terms_.save_rate = rate;
  constexpr int kMonthsInAYear = 12;
  if (terms_.months.value_or(1) < 1) Fail("[[months]] must be at least 1.");
  if (!terms_.months && ColumnName(column()).Mentions(Term::kMonthly))
    terms_.months = kMonthsInAYear;
}

std::vector<double> Money::Values(const Table& batch) const {
  const int months = terms_.months.value_or(1);
  if (column().empty()) return std::vector<double>(batch.rows(), months * constant_.value_or(NAN));
  if (const Column* amounts = FindColumn(batch, column(), ColumnType::kNumber)) {
    std::vector<double> values = amounts->numbers;
    for (double& value : values) value *= months;
    return values;
  }
  Fail(
      "{} has no column of numbers named {} for [[value]]. `inspect` shows its columns; or give "
      "one number for all customers.",
      batch.name, Quote(column()));
}

void Money::RefuseEmptyColumn() const {
  if (!column().empty())
    Fail("No customer has a number in {}, the column for [[value]].", Quote(column()));
}

double Money::Gain(double chance, double value) const {
  const double scale = std::pow(10.0, kGainDecimals);
  return std::round((chance * value - terms_.cost.value_or(0)) * scale) / scale;
}

double Money::Variance(double chance, double gain) const {
  return std::pow(gain + terms_.cost.value_or(0), 2) * (1 - chance) / chance;
}

Earnings Money::LookBack(const std::vector<double>& risks, const Labels& labels,
                         const std::vector<double>& values, const Groups& groups,
                         std::optional<size_t> top, const Context& context) const {
  constexpr Empc kPapersTerms = {.value = 200, .incentive = 10, .cost = 1};
  RowList valued = AllRows(risks.size());
  std::erase_if(valued, [&](size_t row) { return std::isnan(values[row]); });
  if (valued.empty()) RefuseEmptyColumn();
  if (!terms_.cost) return {terms_, ExpectedMaximumProfit(risks, labels, kPapersTerms)};
  Empc empc{.cost = *terms_.cost};
  std::vector<double> expected;
  std::vector<double> realised;
  for (const size_t row : valued) {
    expected.push_back(Gain(ChanceOfSaving(risks[row]), values[row]));
    realised.push_back(Gain(ChanceOfSaving(labels[row]), values[row]));
    empc.value += values[row];
  }
  empc.value /= static_cast<double>(valued.size());
  return {terms_, ExpectedMaximumProfit(risks, labels, empc),
          MeasureProfit(expected, realised, Take(groups, valued), context, top.value_or(SIZE_MAX))};
}

}  // namespace churnlab
