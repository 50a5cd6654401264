// An Experiment's checks and predictions. contrasts.cc has its estimates.

#include "analysis/experiment/experiment.h"

#include "analysis/screening/balance.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "base/text.h"
#include "math/metrics/metrics.h"
#include "math/metrics/normal.h"
#include "models/learn/cross_validation.h"
#include "models/learn/linear_solver.h"
#include "models/predict/spline_model.h"

namespace churnlab {
namespace {

// A false alarm costs only some width, but would be said first.
constexpr double kUnbalanced = 0.01;

RowList FeatureColumns(const Table& table) {
  RowList columns = AllRows(table.columns.size());
  std::erase_if(columns, [&](size_t i) { return table.columns[i].spec.role != Role::kFeature; });
  return columns;
}

// By place, from the other folds and whatever the arm. Under a lot, any such prediction is safe to
// adjust for, so one quick model serves.
std::vector<double> PredictQuickly(const Table& table, const Experiment& experiment,
                                   const Context& context) {
  constexpr double kPenalty = 10;
  constexpr size_t kEnoughRows = 100'000;
  std::vector<double> risks(experiment.size());
  if (FeatureColumns(table).empty()) return risks;
  const FeatureEncoder encoder(table, experiment.rows);
  ParallelFor(context, Experiment::kFolds, [&](size_t fold) {
    Split split;
    for (size_t i = 0; i < experiment.size(); ++i) {
      if (experiment.folds[i] == fold) {
        split.held_out.push_back(i);
      } else if (Scramble(i) % experiment.size() < kEnoughRows) {
        split.train.push_back(i);
      }
    }
    if (split.train.empty()) return;
    const FeatureMatrix features = encoder.Encode(table, Take(experiment.rows, split.train));
    const Labels labels = Take(experiment.left, split.train);
    SplineModel model(features);
    const SparseRows design = model.Design(features);
    std::vector<double> weights = model.weights();
    const double base = weights[0] = BaseLogit(labels);
    SolveLinear(design, labels, model.Penalty(), kPenalty, weights, context);
    model.SetWeights(std::move(weights), design);
    const std::vector<double> logits =
        model.Logits(encoder.Encode(table, Take(experiment.rows, split.held_out)));
    for (size_t k = 0; k < logits.size(); ++k)
      risks[split.held_out[k]] = Sigmoid(logits[k]) - Sigmoid(base);
  });
  return risks;
}

// Many small differences may add up where it matters, in the risk.
double RiskBalance(const Experiment& experiment, const std::vector<double>& predicted) {
  std::vector<Proportion> sums(experiment.arm_count());
  for (size_t i = 0; i < experiment.size(); ++i)
    sums[experiment.arms[i]] = {sums[experiment.arms[i]].hits + predicted[i],
                                sums[experiment.arms[i]].rows + 1};
  double p_value = 1;
  for (int arm = 1; arm < experiment.arm_count(); ++arm) {
    std::vector<double> deviations(experiment.size());
    for (size_t i = 0; i < experiment.size(); ++i) {
      const int8_t own = experiment.arms[i];
      if (own == 0 || own == arm)
        deviations[i] = (own == 0 ? 1 : -1) * (predicted[i] - sums[own].rate()) / sums[own].rows;
    }
    const double error = experiment.ErrorOfSum(AllRows(experiment.size()), deviations);
    if (error > 1e-9 && std::min(sums[0].rows, sums[arm].rows) >= 30)
      p_value =
          std::min(p_value, 2 * (experiment.arm_count() - 1) *
                                NormalTail(std::abs(sums[0].rate() - sums[arm].rate()) / error));
  }
  return p_value;
}

void CheckBalance(const Dataset& dataset, const Treatment& treatment, double by_risk,
                  ExperimentChecks& checks, const Context& context) {
  const RowList columns = FeatureColumns(dataset.table);
  const BalanceTest test(dataset, treatment, dataset.customers.owners);
  std::vector<std::pair<double, size_t>> p_values(columns.size());
  ParallelFor(context, columns.size(), [&](size_t k) {
    p_values[k] = {2 * static_cast<double>(columns.size()) *
                       test.Of(dataset.table.columns[columns[k]]).plain.PValue(),
                   columns[k]};
  });
  std::ranges::sort(p_values);
  checks.balance_p_value = std::min(1.0, 2 * by_risk);
  for (const auto& [p_value, column] : p_values) {
    checks.balance_p_value = std::min(checks.balance_p_value, p_value);
    if (p_value < kUnbalanced) checks.unbalanced.push_back(dataset.NameOf(column));
  }
  checks.randomised = treatment.vouched || checks.balance_p_value >= kUnbalanced;
}

}  // namespace

Experiment::Experiment(const Dataset& dataset, const Treatment& treatment, Context& context)
    : rows(LabelledRows(treatment.labels)),
      clustered(!dataset.customers.key.empty()),
      checks(treatment.checks),
      risks_(treatment.names.size()),
      shares_(risks_.size()),
      comparable_(risks_.size()) {
  std::erase_if(rows, [&](size_t row) { return treatment.arms[row] < Treatment::kUntreated; });
  std::vector<uint8_t> fold_of_row(dataset.table.rows());
  const std::vector<RowList> dealt = DealFolds(rows, dataset.customers.groups, treatment.labels,
                                               kFolds, {context.seed(), Purpose::kFolds, 1});
  for (size_t fold = 0; fold < kFolds; ++fold) {
    for (const size_t row : dealt[fold]) fold_of_row[row] = fold;
  }
  rows = CountedRows(dataset, rows);
  arms = Take(treatment.arms, rows);
  left = Take(treatment.labels, rows);
  folds = Take(fold_of_row, rows);
  // The customers of a counted row share their columns and their outcome, and are still many.
  for (size_t i = 0; i < size() && dataset.weights.column; ++i)
    folds[i] = Scramble(i ^ context.seed()) % kFolds;
  clustered = clustered && !dataset.weights.column;
  if (clustered) customers_ = Take(dataset.customers.groups, rows);

  const Stage stage(context, "balance", "Checking the groups");
  const std::vector<double> predicted = PredictQuickly(dataset.table, *this, context);
  CheckBalance(dataset, treatment, RiskBalance(*this, predicted), checks, context);
  if (checks.randomised) {
    PredictByLot(predicted);
  } else {
    PredictArmsAndOutcomes(dataset, treatment, context);
  }
}

// Each arm's own rate, and one slope in the prediction for all.
void Experiment::PredictByLot(const std::vector<double>& predicted) {
  std::vector<Proportion> rates(arm_count());
  std::vector<double> means(arm_count());
  for (size_t i = 0; i < size(); ++i)
    rates[arms[i]] = {rates[arms[i]].hits + left[i], rates[arms[i]].rows + 1};
  for (size_t i = 0; i < size(); ++i) means[arms[i]] += predicted[i] / rates[arms[i]].rows;
  double products = 0;
  double squares = 0;
  double variation = 0;
  for (size_t i = 0; i < size(); ++i) {
    products += (predicted[i] - means[arms[i]]) * (left[i] - rates[arms[i]].rate());
    squares += std::pow(predicted[i] - means[arms[i]], 2);
    variation += std::pow(left[i] - rates[arms[i]].rate(), 2);
  }
  const double slope = products > 0 && squares > 1e-9 ? products / squares : 0;
  explained_ = slope > 0 ? slope * products / variation : 0;
  for (int arm = 0; arm < arm_count(); ++arm) {
    risks_[arm].clear();
    for (const double risk : predicted)
      risks_[arm].push_back(rates[arm].rate() + slope * (risk - means[arm]));
    shares_[arm].assign(size(), rates[arm].rows / static_cast<double>(size()));
    comparable_[arm] = AllRows(size());
  }
}

void Experiment::ForgetColumns() { PredictByLot(std::vector<double>(size())); }

void Experiment::PredictArmsAndOutcomes(const Dataset& dataset, const Treatment& treatment,
                                        Context& context) {
  constexpr double kLeastOverlap = 0.3;
  constexpr double kMostAuc = 0.97;
  const Stage stage(context, "adjust", "Adjusting for who had the offer");
  Dataset relabelled = dataset;
  relabelled.as_of.periods.reset();
  // By place. `label` gives a row's.
  const auto predict = [&](const auto& label) {
    std::ranges::fill(relabelled.outcome.labels, kUnknownLabel);
    for (const size_t row : rows)
      relabelled.outcome.labels[row] = label(treatment.arms[row], treatment.labels[row]);
    const Labels known = Take(relabelled.outcome.labels, LabelledRows(relabelled.outcome.labels));
    if (std::min(std::ranges::count(known, 0), std::ranges::count(known, 1)) < int{kMinChurners})
      return std::vector<double>(size(), Sigmoid(BaseLogit(known)));
    const NetworkOptions unused;
    return Take(CrossValidate(relabelled, PlanValidation(relabelled, context.seed()),
                              OnRealRows("stack", /*weighted=*/false, unused, context),
                              /*with_whole=*/false, stage, context)
                    .risks,
                rows);
  };
  shares_[0].assign(size(), 1);
  for (int arm = 1; arm < arm_count(); ++arm) {
    const std::vector<double> chances = predict([&](int own, int8_t /*outcome*/) -> int8_t {
      return own == arm ? 1 : own == 0 ? 0 : kUnknownLabel;
    });
    const auto offered = static_cast<double>(std::ranges::count(arms, arm));
    const double share = offered / (offered + static_cast<double>(std::ranges::count(arms, 0)));
    const double low = std::min(0.05, share / 4);
    const double high = 1 - std::min(0.05, (1 - share) / 4);
    std::vector<Tie> pairs;
    std::array<double, 2> kept{};
    for (size_t i = 0; i < size(); ++i) {
      const double chance = std::clamp(chances[i], low, high);
      shares_[arm].push_back(chance / (1 - chance));
      if (chance == chances[i]) comparable_[arm].push_back(i);
      if (arms[i] != arm && arms[i] != 0) continue;
      pairs.push_back({chances[i], arms[i] == arm ? 1.0 : 0, arms[i] == arm ? 0 : 1.0});
      kept.at(arms[i] == arm ? 1 : 0) += chance == chances[i] ? 1 : 0;
    }
    if (kept[1] >= kLeastOverlap * offered && std::ranges::min(kept) >= kMinChurners &&
        Auc(pairs) <= kMostAuc)
      continue;
    Fail(
        "In {}, those who had {} and the untreated do not overlap: their columns{} say who had it, "
        "so there is nobody like them to "
        "compare with. Hold back a random control group next time. If such a column was measured "
        "after the offer, pass it to [[drop]].",
        dataset.table.name, Quote(treatment.names[arm]),
        checks.unbalanced.empty() ? "" : ", such as " + QuoteList(checks.unbalanced, 3) + ',');
  }
  for (size_t i = 0; i < size(); ++i) {
    double odds = 0;
    for (const std::vector<double>& shares : shares_) odds += shares[i];
    for (std::vector<double>& shares : shares_) shares[i] /= odds;
  }
  for (int arm = 0; arm < arm_count(); ++arm)
    risks_[arm] =
        predict([&](int own, int8_t outcome) { return own == arm ? outcome : kUnknownLabel; });
}

}  // namespace churnlab
