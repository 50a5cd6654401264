#include "models/predict/lifetime/forecaster.h"

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {

std::vector<int> CheckedTimes(std::vector<int> at) {
  constexpr size_t kMostTimes = 200;
  std::ranges::sort(at);
  at.erase(std::unique(at.begin(), at.end()), at.end());
  if (at.size() > kMostTimes || (!at.empty() && at.front() < 1))
    Fail("[[at]] takes up to {} tenures of 1 or more, such as 3,6,12.", kMostTimes);
  return at;
}

double HorizonIn(const Clock& clock, const std::string& horizon) {
  if (clock.unit != TimeUnit::kUnknown) return UnitsIn(Horizon::Parse(horizon), clock.unit);
  Fail(
      "A horizon needs the unit of the tenure, which nothing shows. Pass `lifetime` "
      "[[tenure-unit]].");
}

Column ForecastColumn(const std::string& name, int decimals, size_t rows) {
  return {{.name = name, .decimals = decimals, .padded_decimals = decimals},
          std::vector<double>(rows, NAN)};
}

void FinishLifetimes(Column id, Table& lifetimes) {
  if (lifetimes.Find(id.spec.name)) id.spec.name += "_original";
  for (Column& column : lifetimes.columns) {
    for (double& value : column.numbers) value = RoundToWrittenForm(column.spec, value);
  }
  lifetimes.columns.insert(lifetimes.columns.begin(), std::move(id));
}

Forecaster::Forecaster(const LifetimeModel::Parts& model, const ForecastOptions& options)
    : model_(std::get<SubscriptionModel>(model.kind)),
      horizon_(options.horizon.empty() ? model_.horizon : HorizonIn(model_.clock, options.horizon)),
      at_(CheckedTimes(options.at.empty() ? model_.at : options.at)),
      discount_(std::log1p(DiscountRate(options.discount_rate, model.discount_rate)) *
                DaysIn(model_.clock.unit) / DaysIn(TimeUnit::kYear)),
      totals_{.horizon = fmt::format("{:g} {}{}", std::round(10 * horizon_) / 10,
                                     UnitName(model_.clock.unit), horizon_ == 1 ? "" : "s"),
              .discount_rate = options.discount_rate.value_or(model.discount_rate),
              .value = model_.value,
              .paid_each = UnitName(model_.paid_each),
              .unit = UnitName(model_.clock.unit)} {}

// For one unit of tenure.
std::vector<double> Forecaster::Payments(const Table& batch, const RowList& rows) const {
  const std::optional<double> constant = ParseValue(model_.value, /*date=*/false);
  std::vector<double> payments(rows.size(), constant.value_or(NAN));
  if (!constant && !model_.value.empty()) {
    const Column* column = FindColumn(batch, model_.value, ColumnType::kNumber);
    if (column == nullptr)
      Fail("{} lacks {}, which the values come from.", batch.name, Quote(model_.value));
    payments = Take(column->numbers, rows);
  }
  for (double& payment : payments)
    payment = std::clamp(payment, 0.0, kLargestWeight) * DaysIn(model_.clock.unit) /
              DaysIn(model_.paid_each);
  return payments;
}

Table Forecaster::Add(const Table& batch, const RowList& rows, const std::vector<double>& tenures,
                      const Labels& ended, size_t first_row, const Context& context) {
  Column has_left = ForecastColumn("has_left", 0, rows.size());
  Column periods = ForecastColumn("expected_periods", 4, rows.size());
  Column values = ForecastColumn(kValue, 4, rows.size());
  Column extrapolated = ForecastColumn("extrapolated", 4, rows.size());
  std::vector<Column> shares;
  for (const int time : at_)
    shares.push_back(ForecastColumn(fmt::format("stay_{}", time), 6, rows.size()));
  RowList current;
  for (size_t i = 0; i < rows.size(); ++i) {
    has_left.numbers[i] = ended[i] == 1 ? 1 : 0;
    if (ended[i] != 1) {
      if (std::isfinite(tenures[i])) current.push_back(i);
      unknown_ += std::isfinite(tenures[i]) ? 0 : 1;
      continue;
    }
    periods.numbers[i] = values.numbers[i] = extrapolated.numbers[i] = 0;
    for (Column& column : shares) column.numbers[i] = 0;
  }
  const std::vector<double> payments = Payments(batch, rows);
  const bool has_value = !model_.value.empty();
  model_.hazards.ForEachCurve(
      batch, Take(rows, current), context, [&](size_t place, const HazardCurve& curve) {
        const size_t i = current[place];
        const double tenure = tenures[i] < 0 ? tenures[i] : tenures[i] + model_.tenure_offset;
        for (size_t k = 0; k < at_.size(); ++k)
          shares[k].numbers[i] = curve.Share(tenure, std::max(tenure, 0.0) + at_[k]);
        HazardCurve::Time time = curve.ExpectedTime(tenure, horizon_, 0);
        periods.numbers[i] = time.all;
        if (has_value && discount_ > 0) time = curve.ExpectedTime(tenure, horizon_, discount_);
        values.numbers[i] = payments[i] * time.all;
        extrapolated.numbers[i] = time.all > 0 ? time.past_the_data / time.all : 0;
      });
  const Column* weights =
      model_.weight.empty() ? nullptr : FindColumn(batch, model_.weight, ColumnType::kNumber);
  for (const size_t i : current) {
    const double weight = weights != nullptr && weights->numbers[rows[i]] >= 0
                              ? std::min(weights->numbers[rows[i]], 1e9)
                              : 1;
    current_ += weight;
    periods_ += weight * periods.numbers[i];
    const double counted = weight * (has_value ? values.numbers[i] : periods.numbers[i]);
    unvalued_ += std::isnan(counted) ? 1 : 0;
    if (std::isnan(counted)) continue;
    valued_ += weight;
    totals_.total_value += has_value ? counted : 0;
    past_the_data_ += counted * extrapolated.numbers[i];
  }
  totals_.rows += rows.size();

  Table lifetimes{.name = "lifetimes", .columns = {std::move(periods)}};
  for (Column& column : shares) lifetimes.columns.push_back(std::move(column));
  if (has_value) lifetimes.columns.push_back(std::move(values));
  lifetimes.columns.push_back(std::move(extrapolated));
  lifetimes.columns.push_back(std::move(has_left));
  const Column* id = model_.clock.id.empty() ? nullptr : FindColumn(batch, model_.clock.id);
  Column numbers{{.name = "row"}};
  for (const size_t row : rows) numbers.numbers.push_back(static_cast<double>(first_row + row + 1));
  FinishLifetimes(id == nullptr ? numbers : ToText(Take(*id, rows)), lifetimes);
  return lifetimes;
}

Forecast Forecaster::Finish(const std::string& table, Context& context) {
  if (unknown_ > 0) {
    context.Warn(
        fmt::format("{}: there is no forecast for {} with a start that is yet to come, or a tenure "
                    "that is blank or makes no sense.",
                    table, Counted(unknown_, "customer")));
  }
  if (unvalued_ > 0) {
    context.Warn(fmt::format("{}: there is no value for {} with a blank {}.", table,
                             Counted(unvalued_, "customer"), Quote(model_.value)));
  }
  totals_.name = table;
  totals_.current = std::llround(current_);
  totals_.mean_value = valued_ > 0 ? totals_.total_value / valued_ : 0;
  totals_.mean_periods = current_ > 0 ? periods_ / current_ : 0;
  const double whole = model_.value.empty() ? periods_ : totals_.total_value;
  totals_.extrapolated = whole > 0 ? past_the_data_ / whole : 0;
  return totals_;
}

}  // namespace churnlab
