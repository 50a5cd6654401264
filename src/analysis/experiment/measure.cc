#include <numeric>

#include "analysis/campaign/money.h"
#include "analysis/experiment/list_join.h"
#include "analysis/experiment/segments.h"
#include "analysis/screening/balance.h"
#include "analysis/screening/screening.h"
#include "base/fail.h"
#include "base/stage.h"
#include "base/text.h"
#include "data/dataset/as_of.h"
#include "math/metrics/normal.h"

namespace churnlab {
namespace {

Estimate Times(const Estimate& estimate, double factor) {
  return {factor * estimate.value, factor * estimate.low, factor * estimate.high};
}

// Where each customer keeps one arm, their earliest row stands for them, and says whether they ever
// left.
Treatment ByCustomer(const Dataset& dataset, const Treatment& treatment) {
  if (dataset.customers.key.empty() || dataset.weights.column) return treatment;
  const Groups& owners = dataset.customers.owners;
  RowList rows = AllRows(owners.size());
  if (const std::optional<size_t> periods = dataset.as_of.periods)
    std::ranges::stable_sort(
        rows, {}, [&](size_t row) { return PeriodAt(dataset.table.columns[*periods], row); });
  Treatment once = treatment;
  RowList firsts(owners.size(), SIZE_MAX);
  for (const size_t row : rows) {
    size_t& first = firsts[owners[row]];
    if (first == SIZE_MAX) first = row;
    if (first == row) continue;
    if (treatment.arms[row] != treatment.arms[first]) return treatment;
    once.labels[first] = std::max(once.labels[first], once.labels[row]);
    once.arms[row] = Treatment::kUnknown;
  }
  return once;
}

std::vector<ArmCount> CountArms(const Dataset& dataset, const Treatment& treatment) {
  std::vector<ArmCount> counts;
  for (const std::string& name : treatment.names) counts.push_back({name});
  for (const size_t row : CountedRows(dataset, AllRows(treatment.arms.size()))) {
    if (treatment.arms[row] < Treatment::kUntreated) continue;
    ArmCount& count = counts[treatment.arms[row]];
    ++(treatment.labels[row] == kUnknownLabel ? count.missing : count.rows);
    count.rate += treatment.labels[row] == 1 ? 1 : 0;
  }
  for (ArmCount& count : counts) count.rate /= static_cast<double>(count.rows);
  return counts;
}

Proportion Leavers(const ArmCount& count, bool missing_left = false) {
  const auto missing = static_cast<double>(missing_left ? count.missing : 0);
  const auto rows = static_cast<double>(count.rows);
  return {std::round(count.rate * rows) + missing, rows + missing};
}

// Against the share that was meant; or else against equal sizes, if they are nearly that.
std::optional<double> TestSizes(const std::vector<ArmCount>& counts,
                                std::optional<double> control) {
  std::vector<double> sizes;
  for (const ArmCount& count : counts)
    sizes.push_back(static_cast<double>(count.rows + count.missing));
  const double all = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  std::vector<double> shares(sizes.size(), 1 / static_cast<double>(sizes.size()));
  if (control) {
    sizes = {sizes[0], all - sizes[0]};
    shares = {*control, 1 - *control};
  } else if (std::ranges::max(sizes) > 1.35 * std::ranges::min(sizes)) {
    return std::nullopt;
  }
  ChiSquare test{0, static_cast<double>(sizes.size() - 1)};
  for (size_t k = 0; k < sizes.size(); ++k)
    test.statistic += std::pow(sizes[k] - all * shares[k], 2) / (all * shares[k]);
  return test.PValue();
}

ArmEffect::Verdict VerdictOn(const Estimate& effect, size_t offers) {
  const double wider = ErrorsForAll(offers) / kErrorsIn95;
  if (std::lerp(effect.value, effect.low, wider) > 0) return ArmEffect::Verdict::kHelped;
  return std::lerp(effect.value, effect.high, wider) < 0 ? ArmEffect::Verdict::kHarmed
                                                         : ArmEffect::Verdict::kCannotTell;
}

void Judge(const ArmCount& untreated, size_t offers, ArmEffect& arm) {
  constexpr double kErrorsForPower = 0.8416;
  arm.verdict = VerdictOn(arm.effect, offers);
  if (arm.missing + untreated.missing > 0) {
    arm.if_missing_left = RateDifference(Leavers(untreated, true), Leavers(arm, true));
    ChiSquare test;
    test.Add({{static_cast<double>(arm.rows), static_cast<double>(arm.missing)},
              {static_cast<double>(untreated.rows), static_cast<double>(untreated.missing)}});
    arm.missing_unevenly = test.PValue() < kUnevenlyMissing;
    if (arm.missing_unevenly && VerdictOn(*arm.if_missing_left, offers) != arm.verdict)
      arm.verdict = ArmEffect::Verdict::kCannotTell;
  }
  if (arm.verdict != ArmEffect::Verdict::kCannotTell) return;
  // For an effect like the one seen; but no smaller than its own error, or there would be no end.
  const double error = (arm.effect.high - arm.effect.low) / (2 * kErrorsIn95);
  arm.sought = std::max(std::abs(arm.effect.value), error);
  const double times = std::pow((ErrorsForAll(offers) + kErrorsForPower) * error / arm.sought, 2);
  arm.more_needed = static_cast<size_t>(
      std::ceil(std::max(times - 1, 0.0) * static_cast<double>(arm.rows + untreated.rows)));
}

ArmEffect MeasureArm(const Experiment& experiment, int index, const std::vector<ArmCount>& counts,
                     bool adjusted) {
  ArmEffect arm{counts[index]};
  const Proportion untreated = Leavers(counts[0]);
  arm.adjusted = adjusted;
  arm.effect = arm.unadjusted = RateDifference(untreated, Leavers(arm));
  std::optional<Estimate> ratio;
  if (untreated.hits > 0) ratio = RateRatio(untreated, Leavers(arm));
  const Contrast contrast = experiment.Compare(index, experiment.Comparable(index));
  arm.trimmed = arm.rows - contrast.rows[1];
  if (adjusted || experiment.clustered) {
    // A group with hardly any leavers shows too little variance of its own.
    const bool is_rare = std::min({untreated.hits, untreated.rows - untreated.hits,
                                   Leavers(arm).hits, Leavers(arm).rows - Leavers(arm).hits}) < 10;
    arm.effect =
        WithError(contrast.effect,
                  is_rare ? std::max(contrast.error, contrast.pooled_error) : contrast.error);
    if (!adjusted) arm.unadjusted = arm.effect;
    if (contrast.untreated_rate > 0 && contrast.arm_rate > 0 && !is_rare)
      ratio = Exponential(WithError(std::log(contrast.arm_rate / contrast.untreated_rate),
                                    contrast.log_ratio_error));
  }
  if (ratio) arm.save_rate = {1 - ratio->value, 1 - ratio->high, 1 - ratio->low};
  arm.saved = experiment.checks.randomised
                  ? Times(arm.effect, static_cast<double>(arm.rows))
                  : experiment.Total(index, std::vector<double>(experiment.size(), 1));
  Judge(counts[0], counts.size() - 1, arm);
  return arm;
}

// By place. A blank is the mean.
std::vector<double> ValuesByPlace(const Dataset& dataset, const Experiment& experiment,
                                  const Money& money) {
  std::vector<double> values = Take(money.Values(dataset.table), experiment.rows);
  std::array<Proportion, 2> by_outcome;
  for (size_t i = 0; i < values.size(); ++i) {
    Proportion& sum = by_outcome.at(experiment.left[i]);
    if (!std::isnan(values[i])) sum = {sum.hits + values[i], sum.rows + 1};
  }
  if (by_outcome[0].rows + by_outcome[1].rows == 0) money.RefuseEmptyColumn();
  if (FindName(experiment.checks.later_columns, money.column()) ||
      (by_outcome[1].rows > 0 && by_outcome[1].rate() == 0)) {
    Fail(
        "{} was measured after the offer, so it does not say what those who left were worth. Pass "
        "[[value]] an earlier column, or a number.",
        Quote(money.column()));
  }
  if (2 * by_outcome[1].rows < static_cast<double>(std::ranges::count(experiment.left, 1))) {
    Fail(
        "Most of those who left have no {}, so nothing says what they were worth. Put it on the "
        "list with [[carry]], or pass [[value]] a number.",
        Quote(money.column()));
  }
  const double mean =
      (by_outcome[0].hits + by_outcome[1].hits) / (by_outcome[0].rows + by_outcome[1].rows);
  for (double& value : values) value = std::isnan(value) ? mean : value;
  return values;
}

}  // namespace

CampaignEffects MeasureCampaign(Table table, const RoleOptions& roles,
                                const MeasureOptions& options, Context& context) {
  // Below this, the plain difference that anyone can check is as good.
  constexpr double kLeastExplained = 0.05;
  const Money money(options.money);
  if (const double share = options.control.value_or(0.5); !(share > 0 && share < 1))
    Fail("[[control]] is a share between 0 and 1, such as 0.1 for 10%, not {}.", share);
  RoleOptions own = roles;
  TakeListed(table, own, money.column(), context);
  if (!own.treatment.given())
    Fail("Say who had an offer: pass [[list]] the call list, or [[treatment]] one of {}.",
         QuoteList(ColumnNames(table), 60));
  const Dataset dataset = Screen(std::move(table), own, TargetNeed::kRequired, context);
  const Treatment treatment = ByCustomer(dataset, dataset.treatment.value());
  Experiment experiment(dataset, treatment, context);
  const bool adjusted = !experiment.checks.randomised || experiment.explained() >= kLeastExplained;
  if (!adjusted) experiment.ForgetColumns();

  const Stage stage(context, "measure");
  const std::vector<ArmCount> counts = CountArms(dataset, treatment);
  CampaignEffects effects{dataset.summary, experiment.checks, money.terms(), counts[0]};
  effects.terms.save_rate.reset();
  if (experiment.checks.randomised && (options.control || roles.treatment.list.columns.empty()))
    effects.checks.sizes_p_value = TestSizes(counts, options.control);
  const std::vector<double> values =
      money.has_value() ? ValuesByPlace(dataset, experiment, money) : std::vector<double>();
  for (int index = 1; index < experiment.arm_count(); ++index) {
    ArmEffect& arm = effects.arms.emplace_back(MeasureArm(experiment, index, counts, adjusted));
    if (!money.has_value()) continue;
    const auto [kept, low, high] =
        money.column().empty() ? Times(arm.saved, values.front()) : experiment.Total(index, values);
    const double cost =
        options.money.cost.value_or(0) * static_cast<double>(arm.rows + arm.missing - arm.trimmed);
    arm.profit = {kept - cost, low - cost, high - cost};
  }
  FindSegments(dataset.table, experiment, effects, context);
  if (const Column* offers = FindColumn(dataset.table, "offer");
      offers != nullptr && roles.treatment.list.Find("uplift"))
    effects.offers = EffectsBy(*offers, experiment);
  effects.table.warnings = context.warnings();
  return effects;
}

}  // namespace churnlab
