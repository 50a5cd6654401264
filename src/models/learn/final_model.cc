#include "models/learn/final_model.h"

#include <fmt/format.h>

#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "math/metrics/logistic.h"
#include "models/learn/baselines.h"

namespace churnlab {
namespace {

// Scoring asks only for what the model reads. One that reads nothing still needs rows to count.
Schema ScoringSchema(const Dataset& dataset, const std::vector<std::string>& used) {
  const std::set<std::string> needed(used.begin(), used.end());
  Schema schema{.missing = dataset.table.missing};
  for (size_t i = 0; i < dataset.table.columns.size(); ++i) {
    const ColumnSpec& spec = dataset.table.columns[i].spec;
    if ((spec.role == Role::kFeature && (needed.empty() || needed.contains(spec.name))) ||
        i == dataset.outcome.column || i == dataset.customers.id)
      schema.columns.push_back(spec);
    // Later batches will have periods of their own.
    if (i == dataset.as_of.periods)
      AlsoRead(spec.name, spec.type == ColumnType::kCategory ? ColumnType::kText : spec.type,
               schema);
  }
  return schema;
}

// Thins the favoured class evenly, until the two are as common as among all the customers.
RowList Representative(const RowList& rows, const Labels& labels, double stayer_weight) {
  const int8_t favoured = stayer_weight > 1 ? 1 : 0;
  const double share = std::min(stayer_weight, 1 / stayer_weight);
  RowList kept;
  double credit = 1 - share;
  for (const size_t row : rows) {
    if (labels[row] == favoured) {
      credit += share;
      if (credit < 1 - 1e-9) continue;
      credit -= 1;
    }
    kept.push_back(row);
  }
  return kept;
}

// Later customers are compared with those of the latest date. Where leaving is a lapse, only the
// recently active are called, so they are the typical ones.
void ProfileForLogs(const Dataset& dataset, const std::vector<double>& risks,
                    ChurnModel::Parts& model, const Context& context) {
  RowList latest = LatestLabelled(dataset);
  model.profile =
      MakeProfile(Take(dataset.table, latest), model.schema, *model.risk.classifier, context);
  for (FeatureProfile& feature : model.profile) {
    const auto event = std::ranges::find(dataset.logs->events, feature.name, &EventFeature::name);
    const auto joined = std::ranges::find(dataset.logs->joined, feature.name, &JoinedFeature::name);
    feature.grows = event != dataset.logs->events.end()
                        ? event->window == 0 ||
                              event->window > (dataset.logs->last_day - dataset.logs->first_day) / 3
                        : joined->is_date || !joined->known_from.empty();
  }
  if (!dataset.logs->HasExits()) latest = RecentlyActive(dataset, latest);
  if (latest.empty()) return;
  TakeAsTypical(Take(dataset.table, latest), *model.risk.classifier, model.profile);
  model.contact_cutoff = TopTenthCutoff(Take(risks, latest));
}

}  // namespace

double TopTenthCutoff(std::vector<double> merits) {
  const auto cut = merits.begin() + std::ssize(merits) * 9 / 10;
  std::nth_element(merits.begin(), cut, merits.end());
  return *cut;
}

std::vector<std::string> ColumnsUsed(const Table& table, const Classifier& classifier) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (column.spec.role == Role::kFeature && classifier.Reads(column.spec.name))
      names.push_back(column.spec.name);
  }
  return names;
}

std::shared_ptr<ChurnModel::Parts> MakeFinalModel(const Dataset& dataset,
                                                  const CrossValidation& validation,
                                                  const TrainingRecipe& recipe, Context& context) {
  const Candidate& whole = validation.whole;
  ChurnModel::Parts model{
      // A model of uplift reads every feature.
      .schema =
          ScoringSchema(dataset, dataset.treatment ? std::vector<std::string>()
                                                   : ColumnsUsed(dataset.table, *whole.classifier)),
      .columns = ColumnNames(dataset.table),
      .positive = dataset.summary.positive,
      .level_labels = dataset.outcome.level_labels,
      .exit_dates = dataset.outcome.exit_dates,
      .is_panel = dataset.as_of.is_panel,
      .dating = dataset.as_of.dating,
      .weight = dataset.NameOf(dataset.weights.column),
      .id = dataset.NameOf(dataset.customers.id),
      .time = dataset.NameOf(dataset.as_of.periods),
      .group = dataset.NameOf(dataset.customers.group),
      .recipe = recipe,
      .risk = {whole.classifier, whole.calibration}};
  std::vector<double> risks = validation.risks;
  RowList tested = validation.plan.tested;
  std::optional<Table> thinned;
  if (const double weight = recipe.stayer_weight; weight != 1) {
    // Sampling by outcome moves the log-odds by a constant (King and Zeng, 2001).
    model.risk.calibration.intercept -= std::log(weight);
    for (double& risk : risks) risk = Sigmoid(Logit(risk) - std::log(weight));
    tested = Representative(tested, dataset.outcome.labels, weight);
    thinned =
        Take(dataset.table, Representative(AllRows(risks.size()), dataset.outcome.labels, weight));
  }
  model.metrics = MeasureRows(dataset, tested, risks, context);
  if (thinned && model.metrics.positives < kFewChurners) {
    context.Warn(fmt::format(
        "At the true churn rate, the metrics rest on {} who left, and so are rough. Keep more of "
        "those who stayed.",
        Counted(model.metrics.positives, "customer")));
  }
  model.contact_cutoff = TopTenthCutoff(Take(risks, tested));
  model.logs = dataset.logs;
  if (dataset.logs) {
    ProfileForLogs(dataset, risks, model, context);
  } else {
    model.profile =
        MakeProfile(thinned ? *thinned : dataset.table, model.schema, *whole.classifier, context);
  }
  return std::make_shared<ChurnModel::Parts>(std::move(model));
}

}  // namespace churnlab
