#include "jobs/analyze.h"

#include <filesystem>

#include "analysis/campaign/campaign.h"
#include "analysis/experiment/list_join.h"
#include "analysis/lifetime/curves.h"
#include "analysis/screening/screening.h"
#include "analysis/study/borrowed_rows.h"
#include "base/fail.h"
#include "base/side_by_side.h"
#include "base/stage.h"
#include "base/subtask.h"
#include "data/dataset/as_of.h"
#include "jobs/exploration.h"
#include "jobs/lifetime_options.h"
#include "jobs/network_learn.h"
#include "jobs/shared_options.h"
#include "jobs/study.h"
#include "jobs/synth_audit.h"
#include "jobs/treatment_options.h"
#include "models/synth/synthesizer.h"

namespace churnlab {
namespace {

// The positive value against the rest, as the churn model sees it.
Column TwoLevelTarget(const Dataset& dataset) {
  const Column& target = dataset.table.Get(dataset.summary.target);
  if (target.spec.levels.size() == 2 && dataset.outcome.labels == dataset.outcome.written_labels)
    return target;
  Column labels = LabelColumn(dataset.table, dataset.outcome.labels);
  labels.spec.levels = {dataset.summary.positive, "not " + dataset.summary.positive};
  return labels;
}

// The `blanket` classifier, on the churn model's folds.
Metrics ValidateBlanket(const Dataset& dataset, ValidationPlan plan, const NetworkOptions& options,
                        Context& context) {
  const Stage stage(context, "blanket", "Validating the blanket");
  // Two folds of so many rows already give the AUC to a few thousandths.
  constexpr size_t kManyRows = 200'000;
  if (plan.tested.size() > kManyRows && plan.splits.size() > 2) {
    plan.splits.resize(2);
    std::vector<bool> held_out(dataset.table.rows());
    for (const Split& split : plan.splits) {
      for (const size_t row : split.held_out) held_out[row] = true;
    }
    std::erase_if(plan.tested, [&](size_t row) { return !held_out[row]; });
  }
  const FoldLearner learn = OnRealRows("blanket", /*weighted=*/false, options, context);
  return MeasureRows(
      dataset, plan.tested,
      CrossValidate(dataset, plan, learn, /*with_whole=*/false, stage, context).risks, context);
}

void CheckAnalyzeOptions(const AnalyzeOptions& options) {
  CheckTrainOptions(options.train);
  if (options.train.stayer_weight != 1)
    Fail("Analyze needs all the customers. Only Train takes a stayer_weight.");
  CheckCampaignOptions(options.campaign);
}

// The network is learnt from `customers`, and its classifier validated as the model of `dataset`
// was. Returns the preview for the call list to fill.
ListPreview& FindDrivers(const Dataset& customers, const Dataset& dataset,
                         const ValidatedTraining& trained, const AnalyzeOptions& all,
                         AnalysisSummary& summary, Context& context) {
  const TrainOptions& options = all.train;
  const Column target = TwoLevelTarget(customers);
  const NetworkLearning learnt = LearnDatasetNetwork(customers, &target, options.network, context);
  summary.network = learnt.summary;
  summary.blanket_metrics =
      options.classifier == "blanket"
          ? summary.training.metrics
          : ValidateBlanket(dataset, trained.validation.plan, options.network, context);
  const auto exploration =
      std::make_shared<Exploration>(learnt, customers, trained.parts->schema, all);
  summary.exploration = exploration;
  return exploration->list;
}

void TakeCopy(AuditedCopy& copy, Analysis& analysis) {
  analysis.summary.synthetic = copy.synthesizer.summary();
  analysis.summary.audit = std::move(copy.audit);
  analysis.synthetic = std::move(copy.table);
}

}  // namespace

Analysis AnalyzeLogs(LogOptions logs, AnalyzeOptions options, Context& context) {
  CheckAnalyzeOptions(options);
  if (logs.amount.empty() && !logs.lifetimes) logs.amount = options.campaign.money.value;
  const Logs read = LearnLogs(logs, options.roles, context);
  ValueBySpend(*read.recipe, options.campaign.money);
  const Dataset dataset = PastRows(read, options.roles, context);
  CheckArcRules(dataset, options.train.network);
  CheckRetention(dataset, options.campaign, /*has_current=*/true);
  const ValidatedTraining trained = TrainDataset(dataset, options.train, context);
  Analysis analysis{trained.training.model, {}, {}, {}, {.training = trained.training.summary}};

  // One row for each customer, so that counts are of customers.
  Subtask silent(context, context.threads(), [](double /*fraction*/) {});
  const Dataset latest =
      RowsAt(read, {read.dates[read.dates.size() - 2]}, options.roles, silent.context());
  // The default would spend minutes on the many ties among these columns.
  constexpr int kBriefSteps = 4000;
  if (options.train.generator == GeneratorOptions()) options.train.generator.steps = kBriefSteps;
  std::optional<AuditedCopy> copy;
  RunSideBySide(
      context,
      [&](Context& own) {
        ListPreview& preview =
            FindDrivers(latest, dataset, trained, options, analysis.summary, own);
        PlanRetention(dataset, read, logs, trained, options.campaign, preview, own, analysis);
      },
      [&](Context& own) {
        if (options.synthetic)
          copy = MakeCopy(latest, SplitForAudit(latest, own.seed()), options.train.generator, own);
      });
  if (copy) TakeCopy(*copy, analysis);
  analysis.summary.training.table.warnings = context.warnings();
  return analysis;
}

Analysis Analyze(Table table, const AnalyzeOptions& options, Context& context, TableSource* score) {
  CheckAnalyzeOptions(options);
  RefuseLog(table, options.roles, context);
  const Table dates = DateColumns(table);
  RoleOptions roles = options.roles;
  MarkListed(table, roles, context);
  const Dataset dataset = Screen(std::move(table), roles, TargetNeed::kRequired, context);
  const std::optional<CustomerStays> stays =
      FindStays(dataset, dates, options.stays, options.roles.as_of, context);
  std::optional<Dataset> unshifted;
  if (!dataset.as_of.shifts.empty())
    ShiftDates(unshifted.emplace(dataset).table, dataset.as_of.shifts, -1);
  const Dataset& as_written = unshifted ? *unshifted : dataset;
  CheckArcRules(dataset, options.train.network);
  CheckRetention(dataset, options.campaign, score != nullptr);
  // The study tests on the first fold, so it can use a generator that has not seen that one.
  const bool shares_generator = CanBorrowRows(dataset);
  std::optional<Analysis> analysis;
  Candidate first_model;
  std::optional<AuditedCopy> copy;
  const auto model_churn = [&](Context& own) {
    const ValidatedTraining trained = TrainDataset(dataset, options.train, own);
    analysis = {trained.training.model, {}, {}, {}, {.training = trained.training.summary}};
    ListPreview& preview = FindDrivers(dataset, dataset, trained, options, analysis->summary, own);
    PlanRetention(dataset, as_written.table, trained, options, score, preview, own, *analysis);
    if (stays) analysis->summary.survival = DrawCurves(dataset.table, *stays, {}, own);
    first_model = trained.validation.models.front();
  };
  const auto make_copy = [&](Context& own) {
    copy = MakeCopy(as_written,
                    shares_generator ? PlanValidation(dataset, own.seed()).splits.front()
                                     : SplitForAudit(dataset, own.seed()),
                    options.train.generator, own);
  };
  options.synthetic ? RunSideBySide(context, model_churn, make_copy) : model_churn(context);
  AnalysisSummary& summary = analysis.value().summary;
  if (copy) {
    TakeCopy(*copy, *analysis);
    summary.study =
        StudyBriefly(dataset, options.train, std::move(first_model),
                     shares_generator ? RowGeneratorOf(copy->synthesizer) : nullptr, context);
  }
  summary.training.table.warnings = context.warnings();
  return std::move(*analysis);
}

void ExpectAnalysis(Workspace& workspace, bool with_calls, std::vector<std::string> more_files) {
  std::vector<std::string> files = {"report.html", "report.json", "scores.csv", "synthetic.csv",
                                    "model.churn"};
  if (with_calls) files.emplace_back("calls.csv");
  std::ranges::move(more_files, std::back_inserter(files));
  workspace.ExpectFolder(files);
  if (const std::string stale = workspace.InFolder("calls.csv");
      !with_calls && std::filesystem::exists(stale))
    workspace.context().Warn(
        Message("{} is from an earlier run; [[score]] writes a new one.", stale));
}

JobResult HandOver(const Analysis& analysis, Workspace& workspace) {
  const std::optional<ScoringSummary>& today = analysis.summary.score;
  workspace.Output("scores").Write(analysis.scores);
  if (!analysis.synthetic.columns.empty()) workspace.Output("synthetic").Write(analysis.synthetic);
  if (today) workspace.Output("calls").Write(analysis.calls);
  return {
      .summary = analysis.summary, .model = analysis.model, .passed = !today || today->Passes()};
}

JobRunner AnalyzeJob(OptionList options) {
  auto& train = options.New<TrainOptions>();
  auto& campaign = options.New<CampaignInput>();
  auto& stays = options.New<StayOptions>();
  auto& today = options.New<std::string>();
  auto& sheet = options.New<std::string>();
  AddFolder(options);
  AddRawText(options);
  options.Text("score", "CURRENT", "Today's customers, for whom to write calls.csv", today,
               OptionType::kTable);
  options.Text("score-sheet", "NAME", "Their sheet, if it is not that of [[sheet]]", sheet);
  AddCheck(options, "Exit 3 if they have drifted from TABLE");
  auto& no_synthetic = options.New<bool>();
  options.Flag("no-synthetic",
               "Skip the synthetic copy, its audit and the study, which take most of the time",
               no_synthetic);
  auto& no_customers = options.New<bool>();
  options.Flag("no-customers",
               "Leave the customers out of the report, for a page that will be passed around",
               no_customers);
  AddCampaign(options, campaign);
  TableInput& table = AddScreenedTable(options);
  LogInput& logs = AddNewLogs(options, table);
  AddCallLapsed(options, logs);
  AddStays(options, stays);
  const TreatmentInput& treatment = AddTreatment(options);
  AddTraining(options, train);
  AddNetwork(options, train.network, /*with_bootstrap=*/true);
  AddGenerator(options, train.generator);
  return [&](Workspace& workspace) {
    ForecastOptions forecast;
    const auto lifetimes = TakeLifetimeValue(workspace, campaign.options.money, forecast);
    if (logs.given()) {
      if (stays != StayOptions())
        Fail("For the curves of tenures, run `lifetime` on the customer table.");
      logs.options.lifetimes = lifetimes;
      logs.options.lifetimes_horizon = forecast.horizon;
      if (!today.empty() || !sheet.empty())
        Fail("[[score]] is not for logs, which have today's customers too.");
      ExpectAnalysis(workspace, /*with_calls=*/true);
      const AnalyzeOptions all{treatment.Resolve(workspace, table),
                               train,
                               campaign.Read(workspace, table.read.encoding),
                               {},
                               !no_synthetic,
                               !no_customers};
      return HandOver(AnalyzeLogs(logs.Resolve(workspace), all, workspace.context()), workspace);
    }
    if (today.empty() && (!sheet.empty() || workspace.settings().check))
      Fail("{} requires [[score]].", Spell(sheet.empty() ? "check" : "score-sheet"));
    if (today.empty() && lifetimes)
      Fail("A lifetime model values today's customers. Pass them to [[score]].");
    ExpectAnalysis(workspace, /*with_calls=*/!today.empty());
    // The as-of date is that of today's customers, and the table that trains is older.
    if (!today.empty()) std::swap(campaign.options.as_of, table.roles.as_of);
    forecast.as_of = campaign.options.as_of;
    const AnalyzeOptions all{treatment.Resolve(workspace, table),
                             train,
                             campaign.Read(workspace, table.read.encoding),
                             stays,
                             !no_synthetic,
                             !no_customers};
    Table past = table.Read(workspace);
    // Today's customers may come in another format.
    ReadOptions like = OptionsLike(past, today, table.read);
    using Path = std::filesystem::path;
    if (Path(Fold(table.location)).extension() != Path(Fold(today)).extension())
      like.header_row.reset();
    like.type.clear();
    if (!sheet.empty()) like.sheet = sheet;
    const ValuedCustomers current(today.empty() ? nullptr : workspace.Open(today, like), lifetimes,
                                  forecast, workspace.context());
    return HandOver(Analyze(std::move(past), all, workspace.context(), current.get()), workspace);
  };
}

}  // namespace churnlab
