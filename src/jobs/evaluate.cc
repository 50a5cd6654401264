#include "base/fail.h"
#include "base/subtask.h"
#include "jobs/lifetime_options.h"
#include "jobs/logs.h"
#include "jobs/shared_options.h"
#include "jobs/treatment_options.h"
#include "models/learn/baselines.h"
#include "models/predict/churn_model.h"

namespace churnlab {

Evaluation EvaluateLogs(const ChurnModel& model, const LogOptions& logs, EvaluateOptions options,
                        Context& context) {
  const ChurnModel::Parts& parts = ChurnModel::Parts::Of(model);
  const Logs read = ReadLogsLike(parts.logs, logs, options.as_of, context);
  const std::string horizon = read.recipe->horizon.Words();
  if (read.dates.size() < 2)
    Fail("The logs have no date with {} after it, so no outcome is known.", horizon);
  const SnapshotDate date = read.dates.front();
  if (date.day + 1 < read.recipe->last_day) {
    context.Warn(fmt::format(
        "The model learnt from events up to {}, and is measured on the {} after {}. It has seen "
        "some of those outcomes, so the figures flatter it.",
        FormatDay(read.recipe->last_day), horizon, FormatDay(date.day)));
  }
  ValueBySpend(*read.recipe, options.money);
  Subtask silent(context, context.threads(), [](double /*fraction*/) {});
  const Dataset dataset = RowsAt(read, {date}, {}, silent.context());
  Evaluation evaluation = model.Evaluate(*OpenTable(dataset.table, context), options, context);
  if (dataset.table.rows() < read.At({date}).Count().rows)
    context.Note(
        fmt::format("It is measured on {} at random.", Counted(dataset.table.rows(), "customer")));
  evaluation.log = read.Summarize({date});
  if (evaluation.untreated) return evaluation;
  std::vector<double> risks;
  OpenTable(dataset.table, silent.context())->ForEachBatch(parts.schema, [&](const Table& batch) {
    const std::vector<double> some = parts.risk.Risks(batch, AllRows(batch.rows()), context);
    risks.insert(risks.end(), some.begin(), some.end());
  });
  evaluation.log->baselines = MeasureBaselines(dataset, AllRows(risks.size()), risks, context);
  return evaluation;
}

JobRunner EvaluateJob(OptionList options) {
  auto& evaluate = options.New<EvaluateOptions>();
  auto& list = options.New<std::string>();
  const std::string& model = AddModel(options);
  AddPage(options);
  AddCheck(options, "Exit 3 if the model has clearly decayed");
  AddAsOf(options, evaluate.as_of);
  options.Texts("by", "COL", "A column whose segments to measure", evaluate.by)
      .Default("the model's main three");
  AddMoney(options, evaluate.money);
  AddPastList(options, list, "The call list: those whom it contacted are left out");
  const TableInput& table = AddTable(options);
  const LogInput& logs = AddLogs(options, table);
  return [&](Workspace& workspace) -> JobResult {
    if (const std::string& page = workspace.settings().page; !page.empty())
      workspace.ExpectFile(".html", page);
    const auto judged = [](const Evaluation& evaluation) {
      return JobResult{.summary = evaluation, .passed = !evaluation.HasDecayed()};
    };
    const auto churn = workspace.Load<ChurnModel>(model);
    Context& context = workspace.context();
    evaluate.list = ReadPastList(workspace, list, table);
    ForecastOptions forecast{.as_of = evaluate.as_of};
    const auto lifetimes = TakeLifetimeValue(workspace, evaluate.money, forecast);
    if (logs.given() || ChurnModel::Parts::Of(churn).logs) {
      if (lifetimes)
        Fail("Lifetime values are today's. For past dates of logs, pass [[value]] the amount.");
      return judged(EvaluateLogs(churn, logs.Resolve(workspace), evaluate, context));
    }
    const ValuedCustomers customers(table.Open(workspace), lifetimes, forecast, context);
    return judged(churn.Evaluate(*customers.get(), evaluate, context));
  };
}

}  // namespace churnlab
