#include "analysis/lifetime/curves.h"
#include "analysis/lifetime/validation.h"
#include "base/fail.h"
#include "base/stage.h"
#include "base/subtask.h"
#include "base/text.h"
#include "data/table/column_name.h"
#include "math/metrics/normal.h"
#include "models/predict/lifetime/forecaster.h"

namespace churnlab {
namespace {

// Empty unless just one column is named like a regular payment.
std::string GuessPayment(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    const ColumnName name(column.spec.name);
    if (column.spec.type == ColumnType::kNumber && column.spec.role != Role::kDropped &&
        column.spec.role != Role::kPersonal && !name.Mentions(Term::kTotal) &&
        (name.Mentions(Term::kMonthly) || name.Mentions(Term::kYearly)) &&
        (name.Mentions(Term::kAmount) || name.Mentions(Term::kPrice) ||
         name.HasWord({"charges", "fees", "bill", "premium", "mrr", "arr", "arpu"})))
      names.push_back(column.spec.name);
  }
  // The yearly amount beside a monthly one is the same money.
  if (names.size() == 2)
    std::erase_if(names,
                  [](const std::string& name) { return ColumnName(name).Mentions(Term::kYearly); });
  return names.size() == 1 ? names.front() : "";
}

void CheckPayment(const Table& table, const CustomerStays& found, const std::string& value) {
  if (found.clock.unit == TimeUnit::kUnknown)
    Fail("[[value]] needs the unit of the tenure, which nothing shows. Pass [[tenure-unit]].");
  if (const std::optional<double> constant = ParseValue(value, /*date=*/false)) {
    if (*constant > 0 && *constant <= 1e15 && !value.ends_with('%')) return;
    Fail("[[value]] must be an amount above 0, not {}.", value);
  }
  const size_t i = RequireName(ColumnNames(table), value, table.name, "value");
  if (table.columns[i].spec.type != ColumnType::kNumber)
    Fail("{}, column {}: [[value]] needs numbers.", table.name, Quote(value));
  for (const auto& [column, reason] : found.telling) {
    if (column == i && table.columns[i].spec.role != Role::kFeature)
      Fail(
          "[[value]] is what a customer pays each month, and {} is not: {}. [[keep]] overrules "
          "this.",
          Quote(value), reason);
  }
}

void ChoosePayment(const Table& table, const CustomerStays& found, const std::string& value,
                   SubscriptionModel& model, Context& context) {
  model.value = value;
  if (!value.empty()) CheckPayment(table, found, value);
  if (value.empty() && found.clock.unit != TimeUnit::kUnknown) model.value = GuessPayment(table);
  if (model.value.empty()) return;
  const ColumnName name(model.value);
  const bool yearly = name.Mentions(Term::kYearly) || found.clock.unit == TimeUnit::kYear;
  model.paid_each = name.Mentions(Term::kMonthly) ? TimeUnit::kMonth
                    : name.HasWord({"weekly"})    ? TimeUnit::kWeek
                    : name.HasWord({"daily"})     ? TimeUnit::kDay
                    : name.HasWord({"quarterly"}) ? TimeUnit::kQuarter
                    : yearly                      ? TimeUnit::kYear
                                                  : TimeUnit::kMonth;
  context.Note(Message("A customer pays {} each {}. [[value]] names another amount.",
                       Quote(model.value), UnitName(model.paid_each)));
}

Schema SchemaToScore(const Dataset& dataset, const SubscriptionModel& model) {
  const Table& table = dataset.table;
  Schema schema{.missing = table.missing};
  for (const Column& column : table.columns) {
    if (column.spec.role == Role::kFeature || column.spec.role == Role::kTarget)
      schema.columns.push_back(column.spec);
  }
  const auto also = [&](const std::string& name, std::optional<ColumnType> type) {
    const Column* column = name.empty() ? nullptr : FindColumn(table, name);
    if (column == nullptr) return;
    const size_t before = schema.columns.size();
    AlsoRead(column->spec.name,
             type.value_or(column->IsNumeric() ? column->spec.type : ColumnType::kText), schema);
    if (schema.columns.size() == before || schema.columns.back().type != column->spec.type) return;
    // With its notation.
    schema.columns.back() = column->spec;
    schema.columns.back().role = Role::kDropped;
  };
  const Clock& clock = model.clock;
  for (const std::string& name : {clock.tenure, clock.period, model.value, model.weight})
    also(name, std::nullopt);
  for (const std::string& name : {clock.start, clock.end}) also(name, ColumnType::kDate);
  for (const std::string& name : {clock.id, clock.ending}) also(name, ColumnType::kText);
  return schema;
}

std::vector<HazardRatio> HazardRatios(const CoxModel& cox) {
  std::vector<HazardRatio> ratios;
  for (const CoxTerm& term : cox.terms) {
    if (term.state == CoxFit::Term::kRedundant) continue;
    const ColumnSpec& spec = term.column->spec;
    HazardRatio ratio{spec.name, term.level, term.against, term.coefficient / term.spread,
                      term.error / term.spread};
    if (term.is_flag) std::tie(ratio.level, ratio.against) = std::pair("1", "0");
    ratio.step = std::pow(10, std::round(std::log10(term.spread) - 0.2));
    if (spec.decimals == 0) ratio.step = std::max(ratio.step, 1.0);
    ratio.ratio = Exponential(WithError(ratio.coefficient, ratio.standard_error));
    ratio.step_ratio =
        Exponential(WithError(ratio.step * ratio.coefficient, ratio.step * ratio.standard_error));
    ratio.shrunk = term.state == CoxFit::Term::kShrunk;
    ratios.push_back(std::move(ratio));
  }
  return ratios;
}

// A tenure that is rounded down hides part of a period. A panel's row may show all of it; otherwise
// the parts are spread evenly. Sets `offset` to their mean.
StaySample TimesStayed(const CustomerStays& found, double& offset) {
  constexpr double kGoldenRatio = 0.6180339887498949;
  StaySample sample{found.stays, found.rows};
  if (!found.rounded_down) return sample;
  offset = found.tenure_per_row >= 1 ? 1 : 0.5;
  for (size_t i = 0; i < sample.stays.size(); ++i) {
    Stay& stay = sample.stays[i];
    const double part = offset == 1 ? 1 : std::fmod(kGoldenRatio * static_cast<double>(i + 1), 1);
    stay.time += part;
    if (stay.entry >= 0) stay.entry += part;
  }
  return sample;
}

// As long as the data go, and at most five years.
double UsualHorizon(const SubscriptionModel& model) {
  const double longest = std::max(std::floor(model.hazards.knots.back()), 1.0);
  if (model.clock.unit == TimeUnit::kUnknown) return longest;
  return std::min(longest, std::floor(UnitsIn({60, /*months=*/true}, model.clock.unit) + 1e-9));
}

// Those who were seen only late are the ones who lasted, and would flatter it.
std::optional<double> NewCustomerValue(const LifetimeModel::Parts& model, const Dataset& dataset,
                                       const StaySample& all, const Context& context) {
  constexpr size_t kEnough = 50'000;
  const StaySample sample = all.AtMost(kEnough, dataset, context.seed());
  RowList rows;
  for (size_t i = 0; i < sample.rows.size(); ++i) {
    if (sample.stays[i].entry < 0) rows.push_back(sample.rows[i]);
  }
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  const std::string& value = std::get<SubscriptionModel>(model.kind).value;
  const Column* payments = FindColumn(dataset.table, value);
  // One that gives the answer away, as by falling to 0, no longer says what the leavers paid.
  if (rows.empty() || value.empty() || (payments != nullptr && payments->spec.role == Role::kLeak))
    return std::nullopt;
  Forecaster forecaster(model, {});
  Subtask silent(context, context.threads(), [](double /*fraction*/) {});
  forecaster.Add(dataset.table, rows, std::vector(rows.size(), Stay::kFromStart),
                 Labels(rows.size()), 0, context);
  return forecaster.Finish("", silent.context()).mean_value;
}

Table ForecastAll(const LifetimeModel::Parts& model, const Table& table, const CustomerStays& found,
                  Forecast& totals, Context& context) {
  const Stage stage(context, "score", "Scoring");
  std::vector<double> tenures = Take(found.tenures, found.current);
  for (double& tenure : tenures) tenure = tenure < 0 ? NAN : tenure;
  Forecaster forecaster(model, {});
  Table lifetimes =
      forecaster.Add(table, found.current, tenures, Take(found.ended, found.current), 0, context);
  totals = forecaster.Finish(table.name, context);
  return lifetimes;
}

void WarnOfTimesPastTheData(const std::vector<int>& at, const SurvivalCurves& curves,
                            Context& context) {
  const double last = curves.all.points.empty() ? 0 : curves.all.points.back().time;
  if (at.empty() || at.back() <= last) return;
  context.Warn(
      Message("The curves end at {:g} {}s, where the data do. So they have no point for "
              "[[at]] {}, and stay_{} is extrapolated.",
              last, curves.unit, at.back(), at.back()));
}

}  // namespace

Lifetimes<LifetimeSummary> FitLifetimes(Table table, const RoleOptions& roles,
                                        const LifetimeOptions& options, Context& context) {
  const std::vector<int> at = CheckedTimes(options.forecast.at);
  const double discount_rate = DiscountRate(options.forecast.discount_rate, kUsualDiscountRate);
  const auto [dataset, found] = ScreenStays(std::move(table), roles, options.stays, context);
  SubscriptionModel model{.level_labels = dataset.outcome.level_labels,
                          .exit_dates = dataset.outcome.exit_dates,
                          .clock = found.clock,
                          .weight = dataset.NameOf(dataset.weights.column)};
  if (!model.weight.empty())
    context.Warn(
        "The intervals take a row of weight 20 for 20 customers. For a weighted sample they are "
        "too narrow.");
  ChoosePayment(dataset.table, found, options.value, model, context);
  model.schema = SchemaToScore(dataset, model);
  const std::string& horizon = options.forecast.horizon;
  if (!horizon.empty()) model.horizon = HorizonIn(model.clock, horizon);

  LifetimeSummary summary{dataset.summary, DrawCurves(dataset.table, found, at, context)};
  WarnOfTimesPastTheData(at, summary.curves, context);
  for (const double time : summary.curves.at) model.at.push_back(static_cast<int>(time));
  const StaySample sample{found.stays, found.rows};
  CoxModel cox;
  {
    const Stage stage(context, "cox", "Fitting the Cox model");
    cox = LearnCox(dataset, sample.rows, RiskSets(sample.stays), context);
  }
  {
    const Stage stage(context, "hazards", "Boosting the hazards");
    model.hazards = LearnHazards(dataset, TimesStayed(found, model.tenure_offset), cox.effects,
                                 /*refits=*/true, context);
  }
  summary.cox = HazardRatios(cox);
  summary.log_likelihood = cox.log_likelihood;
  summary.trees_weight = model.hazards.trees_weight;
  summary.metrics = ValidateHazards(dataset, sample, summary.curves.at, context);
  if (horizon.empty()) model.horizon = UsualHorizon(model);

  LifetimeModel::Parts parts{std::move(model), discount_rate};
  summary.new_customer_value = NewCustomerValue(parts, dataset, sample, context);
  Table lifetimes = ForecastAll(parts, dataset.table, found, summary.forecast, context);
  summary.table.warnings = context.warnings();
  return {LifetimeModel::Parts::Wrap(std::move(parts)), std::move(lifetimes), std::move(summary)};
}

}  // namespace churnlab
