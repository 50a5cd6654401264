#include "churn/training.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "base/text.h"
#include "bayes/settings.h"
#include "churn/churn_model.h"
#include "churn/near_perfection.h"
#include "churn/population.h"
#include "encode/features.h"
#include "metrics/metrics.h"
#include "study/design.h"
#include "study/workbench.h"

namespace churnlab {
namespace {

void CheckFeatures(const ScreenedTable& screened) {
  if (std::ranges::count(screened.summary.columns, Role::kFeature, &ColumnSummary::role) > 0)
    return;
  Fail("{} has no column left to predict from. `inspect` shows why; --keep restores one.",
       screened.table.name);
}

// The trees' classifiers learn any number of levels.
void WarnOfPooledLevels(const ScreenedTable& screened, const std::string& classifier,
                        Context& context) {
  if (IsOneOf(classifier, {"stack", "xgboost"})) return;
  for (const ColumnSummary& column : screened.summary.columns) {
    if (column.role != Role::kFeature || column.type != ColumnType::kCategory ||
        column.distinct <= kMostFeatureLevels)
      continue;
    context.Warn(
        fmt::format("Column {} has {} levels, and {} pools all but the commonest. The default "
                    "classifier learns them all.",
                    Quote(column.name), Grouped(column.distinct), Quote(classifier)));
  }
}

// Scoring asks only for what the model reads. One that reads nothing still needs rows to count.
Schema ScoringSchema(const ScreenedTable& screened, const std::vector<std::string>& used) {
  const std::set<std::string> needed(used.begin(), used.end());
  Schema schema{.missing = screened.table.missing};
  for (size_t i = 0; i < screened.table.columns.size(); ++i) {
    const ColumnSpec& spec = screened.table.columns[i].spec;
    if ((spec.role == Role::kFeature && (needed.empty() || needed.contains(spec.name))) ||
        i == screened.target || i == screened.id)
      schema.columns.push_back(spec);
    // Later batches will have periods of their own.
    if (i == screened.time)
      AlsoRead(spec.name, spec.type == ColumnType::kCategory ? ColumnType::kText : spec.type,
               schema);
  }
  return schema;
}

std::vector<std::string> ColumnsUsed(const Table& table, const Classifier& classifier) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (column.spec.role == Role::kFeature && classifier.Reads(column.spec.name))
      names.push_back(column.spec.name);
  }
  return names;
}

// Learns from `rows` alone. A generator, if the strategy has one, takes `threads`.
Candidate FitByStrategy(const ScreenedTable& screened, const RowList& rows,
                        const TrainOptions& options, int threads, const Context& context,
                        const std::function<void(double)>& progress) {
  const Trial trial =
      MakeTrial(options.generator.generator, options.strategy, options.scale, options.classifier);
  const auto in_phases = [&](Workbench::Phase phase, double share) {
    constexpr std::array kStarts = {0.0, 0.5, 0.6, 1.0};
    const auto index = static_cast<size_t>(phase);
    progress(trial.generator.empty() ? share
                                     : std::lerp(kStarts.at(index), kStarts.at(index + 1), share));
  };
  Workbench bench(TrainingFold(CustomersOf(screened), rows, context.seed()), {},
                  {options.generator, options.network, {options.scale}, threads, in_phases},
                  context);
  bench.Run({trial}, /*keep_classifiers=*/true);
  return bench.Get(trial);
}

struct CrossValidation {
  // By row, from a model that never saw its customer.
  std::vector<double> risks;
  std::vector<std::shared_ptr<const Classifier>> classifiers;
  Candidate first_split{};
  // On every labelled row, if asked for.
  Candidate whole{};
};

CrossValidation CrossValidate(const ScreenedTable& screened, const ValidationPlan& plan,
                              const TrainOptions& options, const Stage& stage,
                              const Context& context, bool with_whole) {
  CrossValidation result{std::vector<double>(screened.table.rows()), {plan.splits.size(), nullptr}};
  // The whole is the largest fit, so it starts first.
  const size_t first_split = with_whole ? 1 : 0;
  std::vector<std::atomic<double>> done(first_split + plan.splits.size());
  const int threads = std::max(1, context.threads() / static_cast<int>(done.size()));
  ParallelFor(context, done.size(), [&](size_t fit) {
    const auto progress = [&](double fraction) {
      done[fit] = fraction;
      double total = 0;
      for (const std::atomic<double>& share : done) total += share;
      stage.Advance(total / static_cast<double>(done.size()));
    };
    if (fit < first_split) {
      result.whole = FitByStrategy(screened, screened.Weighted(LabelledRows(screened.labels)),
                                   options, threads, context, progress);
      return;
    }
    const Split& split = plan.splits[fit - first_split];
    Candidate fitted = FitByStrategy(screened, split.train, options, threads, context, progress);
    const std::vector<double> held_out = RiskModel{fitted.classifier, fitted.calibration}.Risks(
        screened.table, split.held_out, context);
    for (size_t i = 0; i < held_out.size(); ++i) result.risks[split.held_out[i]] = held_out[i];
    result.classifiers[fit - first_split] = fitted.classifier;
    if (fit == first_split) result.first_split = std::move(fitted);
  });
  return result;
}

}  // namespace

Metrics MeasureRows(const ScreenedTable& screened, const RowList& rows,
                    const std::vector<double>& risks, const Context& context) {
  return Measure(Take(risks, rows), Take(screened.labels, rows), Take(screened.groups, rows),
                 context);
}

double TopTenthCutoff(std::vector<double> risks) {
  const auto cut = risks.begin() + std::ssize(risks) * 9 / 10;
  std::nth_element(risks.begin(), cut, risks.end());
  return *cut;
}

void CheckTrainOptions(const TrainOptions& options) {
  CheckClassifier("--classifier", options.classifier);
  FindStrategy(options.strategy);
  CheckScale("--scale", options.scale, 0);
  if (!(options.stayer_weight > 0 && std::isfinite(options.stayer_weight)))
    Fail("--stayer-weight must be above 0, not {}.", options.stayer_weight);
  CheckGeneratorOptions(options.generator);
  ResolveSettings(options.network, /*has_target=*/true);
}

void CheckTable(const ScreenedTable& screened, Context& context) {
  CheckFeatures(screened);
  if (screened.summary.positives >= kFewChurners) return;
  context.Warn(fmt::format(
      "Only {} customers left. With fewer than {} the model is rough: go by the intervals.",
      screened.summary.positives, kFewChurners));
}

void NoteStrongClassifier(const std::vector<std::string>& strategies, Context& context) {
  if (std::count(strategies.begin(), strategies.end(), "real-plus-hard") == 0) return;
  context.Note(
      "real-plus-hard picks its rows with xgboost. The paper uses CatBoost, which `study` in the "
      "Python package takes among its --classifiers.");
}

ValidatedTraining TrainScreened(const ScreenedTable& screened, const TrainOptions& options,
                                Context& context) {
  const ValidationPlan plan = PlanValidation(screened, context.seed());
  CheckTable(screened, context);
  WarnOfPooledLevels(screened, options.classifier, context);
  if (FindStrategy(options.strategy).needs >= Strategy::Needs::kMixed)
    CheckScale("--scale", options.scale, screened.table.rows() * screened.table.columns.size());
  NoteStrongClassifier({options.strategy}, context);

  const Stage stage(context, "model", "Training the churn model");
  auto parts = std::make_shared<ChurnModel::Parts>();
  auto [risks, classifiers, first_split, whole] =
      CrossValidate(screened, plan, options, stage, context, /*with_whole=*/true);
  parts->risk = {whole.classifier, whole.calibration};
  TrainingSummary summary{screened.summary,
                          options.classifier,
                          options.strategy,
                          whole.strategy,
                          ColumnsUsed(screened.table, *parts->risk.classifier),
                          MeasureRows(screened, plan.tested, risks, context),
                          plan.tested_from};
  if (summary.columns_used.empty())
    context.Warn(
        "No column is clearly related to the target, so the model gives everyone one risk.");
  parts->schema = ScoringSchema(screened, summary.columns_used);
  parts->positive = screened.summary.positive;
  parts->level_labels = screened.level_labels;
  parts->exit_dates = screened.exit_dates;
  parts->is_panel = screened.is_panel;
  parts->dating = screened.dating;
  if (screened.weight) parts->weight = screened.table.columns[*screened.weight].spec.name;
  if (screened.id) parts->id = screened.table.columns[*screened.id].spec.name;
  if (screened.time) parts->time = screened.table.columns[*screened.time].spec.name;
  parts->columns = ColumnNames(screened.table);
  if (screened.group) parts->group = screened.table.columns[*screened.group].spec.name;
  parts->recipe = {
      MakeTrial(options.generator.generator, whole.strategy, options.scale, options.classifier),
      context.seed(), options.stayer_weight};
  parts->profile = MakeProfile(screened.table, parts->schema, *whole.classifier, context);
  parts->metrics = summary.metrics;
  summary.near_perfection =
      ExplainNearPerfection(screened, summary.metrics, parts->profile, context);
  parts->contact_cutoff = TopTenthCutoff(Take(risks, plan.tested));
  summary.table.warnings = context.warnings();
  return {{ChurnModel::Parts::Wrap(parts), std::move(summary)},
          std::move(risks),
          parts,
          plan,
          std::move(classifiers),
          std::move(first_split)};
}

Metrics ValidateBlanket(const ScreenedTable& screened, const NetworkOptions& options,
                        Context& context) {
  const Stage stage(context, "blanket", "Validating the blanket");
  ValidationPlan plan = PlanValidation(screened, context.seed());
  // Two folds of so many rows already give the AUC to a few thousandths.
  constexpr size_t kManyRows = 200'000;
  if (plan.tested.size() > kManyRows && plan.splits.size() > 2) {
    plan.splits.resize(2);
    std::vector<bool> held_out(screened.table.rows());
    for (const Split& split : plan.splits) {
      for (const size_t row : split.held_out) held_out[row] = true;
    }
    std::erase_if(plan.tested, [&](size_t row) { return !held_out[row]; });
  }
  return MeasureRows(screened, plan.tested,
                     CrossValidate(screened, plan, {.classifier = "blanket", .network = options},
                                   stage, context, /*with_whole=*/false)
                         .risks,
                     context);
}

Training Train(Table table, const RoleOptions& roles, const TrainOptions& options,
               Context& context) {
  CheckTrainOptions(options);
  if (IsOneOf(options.classifier, {"tan", "naive-bayes"}) && !options.network.structure.empty()) {
    context.Warn(
        fmt::format("--structure is ignored: {} has its own. --classifier blanket uses it.",
                    Quote(options.classifier)));
  }
  if (!IsNetworkClassifier(options.classifier) && options.network != NetworkOptions()) {
    context.Warn(fmt::format(
        "The network options are ignored: {} is not a network. --classifier blanket uses them.",
        Quote(options.classifier)));
  }
  if (FindStrategy(options.strategy).needs == Strategy::Needs::kNone &&
      (options.generator != GeneratorOptions() || options.scale != TrainOptions().scale)) {
    context.Warn(
        fmt::format("The generator's options are ignored: --strategy {} uses only real rows.",
                    options.strategy));
  }
  const ScreenedTable screened = Screen(std::move(table), roles, TargetNeed::kRequired, context);
  ValidatedTraining trained = TrainScreened(screened, options, context);
  if (options.stayer_weight == 1) return std::move(trained.training);
  return CorrectForSampling(screened, std::move(trained), options.stayer_weight, context);
}

}  // namespace churnlab
