#include "models/learn/baselines.h"

#include <numeric>

#include "math/metrics/metrics.h"
#include "models/predict/baseline_classifier.h"
#include "models/predict/risk_model.h"

namespace churnlab {
namespace {

BaselineClassifier BaselineNamed(const std::string& name, const LogRecipe& recipe) {
  return {name == "recency" ? recipe.recency() : recipe.chance_of_none(), name != "recency"};
}

RankingAuc MeasureRanking(const Dataset& dataset, const RowList& rows,
                          const std::vector<double>& risks, const Context& context) {
  const auto auc = [&](const RowList& some) -> std::optional<Estimate> {
    const auto left = std::ranges::count(Take(dataset.outcome.labels, some), 1);
    if (left == 0 || left == std::ssize(some) || risks.empty()) return std::nullopt;
    return MeasureRows(dataset, some, risks, context).auc;
  };
  return {auc(rows), auc(RecentlyActive(dataset, rows))};
}

}  // namespace

RowList LatestLabelled(const Dataset& dataset) {
  const std::vector<double>& dates = dataset.table.Get(LogRecipe::kDateColumn).numbers;
  RowList rows = LabelledRows(dataset.outcome.labels);
  const double latest = rows.empty() ? 0 : std::ranges::max(Take(dates, rows));
  std::erase_if(rows, [&](size_t row) { return dates[row] < latest; });
  return rows;
}

RowList RecentlyActive(const Dataset& dataset, RowList rows) {
  const std::vector<double>& silences = dataset.table.Get(dataset.logs->recency()).numbers;
  std::erase_if(rows, [&](size_t row) { return !(silences[row] < dataset.logs->horizon.Days()); });
  return rows;
}

Baselines MeasureBaselines(const Dataset& dataset, const RowList& rows,
                           const std::vector<double>& risks, const Context& context) {
  Baselines found{rows.size(), RecentlyActive(dataset, rows).size(),
                  MeasureRanking(dataset, rows, risks, context)};
  double best = found.model.auc ? found.model.auc->value : 1;
  for (const auto& [name, ranking] :
       {std::pair("recency", &found.recency), {"bg-nbd", &found.bg_nbd}}) {
    const BaselineClassifier baseline = BaselineNamed(name, *dataset.logs);
    std::vector<double> scores = baseline.Logits(dataset.table, AllRows(dataset.table.rows()));
    for (double& score : scores) score = Sigmoid(score);
    *ranking = MeasureRanking(dataset, rows, scores, context);
    if (ranking->auc && ranking->auc->value > best &&
        dataset.table.Get(baseline.feature).spec.role == Role::kFeature)
      std::tie(best, found.winner) = std::pair(ranking->auc->value, name);
  }
  return found;
}

void AdoptBaseline(const Dataset& dataset, const std::string& name, CrossValidation& validation,
                   const Context& context) {
  const auto baseline = std::make_shared<BaselineClassifier>(BaselineNamed(name, *dataset.logs));
  const RowList all = AllRows(dataset.table.rows());
  const std::vector<double> logits = baseline->Logits(dataset.table, all);
  baseline->mean_logit =
      std::accumulate(logits.begin(), logits.end(), 0.0) / static_cast<double>(all.size());
  const auto calibrate = [&](const RowList& rows) {
    const Labels labels = Take(dataset.outcome.labels, rows);
    return FitCalibration(Take(logits, rows), labels, BaseLogit(labels) - baseline->mean_logit);
  };
  // A line cannot memorise a customer, so one fitted on all the earlier dates serves every fold.
  const RowList labelled = LabelledRows(dataset.outcome.labels);
  RowList earlier;
  std::ranges::set_difference(labelled, validation.plan.tested, std::back_inserter(earlier));
  validation.risks = RiskModel{baseline, calibrate(earlier)}.Risks(dataset.table, all, context);
  validation.whole = {baseline, calibrate(labelled), {}, {}, "real"};
}

}  // namespace churnlab
