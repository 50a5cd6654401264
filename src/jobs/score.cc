#include "base/fail.h"
#include "jobs/lifetime_options.h"
#include "jobs/logs.h"
#include "jobs/shared_options.h"
#include "models/predict/churn_model.h"
#include "models/predict/lifetime/lifetime_model.h"

namespace churnlab {
namespace {

// Of a lifetime model, which makes no call list.
void RefuseCampaignOptions(const Settings& settings) {
  for (const Option& option : settings.options) {
    if (option.given.empty() || option.name == "months" ||
        (option.heading != "Campaign" &&
         !IsOneOf(option.name, {"calls", "check", "page", "call-lapsed"})))
      continue;
    Fail(
        "{} is for a churn model. For a call list by the value at risk, score with one, and pass "
        "this model to [[value]].",
        Spell(option.name));
  }
}

}  // namespace

ScoringSummary ScoreLogs(const ChurnModel& model, const LogOptions& logs, CampaignOptions options,
                         TableSink& scores, Context& context, TableSink* calls) {
  const Logs read = ReadLogsLike(ChurnModel::Parts::Of(model).logs, logs, options.as_of, context);
  ValueBySpend(*read.recipe, options.money);
  return ScoreToday(model, read, logs, options, {&scores, calls}, context);
}

JobRunner ScoreJob(OptionList options) {
  auto& campaign = options.New<CampaignInput>();
  auto& forecast = options.New<ForecastOptions>();
  auto& calls_path = options.New<std::string>();
  const std::string& model = AddModel(options);
  AddTableFile(options);
  auto& into = options.New<std::string>();
  options
      .Text("into", "NAME",
            "Write the scores as this table of the SQLite file or postgresql:// database that -o "
            "names",
            into)
      .ShellOnly();
  AddPage(options);
  options.Text("calls", "FILE", "Also write those to contact, best first", calls_path).ShellOnly();
  AddCheck(options, "Exit 3 if the rows have drifted or are doubled, or a common level is renamed");
  AddAsOf(options, campaign.options.as_of);
  AddCampaign(options, campaign);
  AddForecast(options, forecast);
  const TableInput& table = AddTable(options);
  LogInput& logs = AddLogs(options, table);
  AddCallLapsed(options, logs);
  return [&](Workspace& workspace) -> JobResult {
    const Settings& settings = workspace.settings();
    if (into.empty() && HasPart(settings.output, "://"))
      Fail("To write to a database, name the table with [[into]].");
    if (into.empty()) workspace.ExpectFile("scores", settings.output);
    if (!settings.page.empty()) workspace.ExpectFile(".html", settings.page);
    if (!calls_path.empty()) workspace.ExpectFile("calls", calls_path);
    TableSink& scores =
        into.empty() ? workspace.Output("scores") : workspace.OutputInDatabase(into);
    TableSink* calls = calls_path.empty() ? nullptr : &workspace.Output("calls");
    Context& context = workspace.context();
    forecast.as_of = campaign.options.as_of;
    if (std::holds_alternative<LifetimeModel>(workspace.held().model) ||
        ModelReader::KindOf(model) == kLifetimeKind) {
      RefuseCampaignOptions(settings);
      const auto lifetimes = workspace.Load<LifetimeModel>(model);
      forecast.horizon = HorizonOf(logs, campaign.options.money.months);
      return {lifetimes.IsOfShop() || !logs.events.empty()
                  ? ScoreBuyers(lifetimes, logs.Resolve(workspace), forecast, scores, context)
                  : lifetimes.Score(*table.Open(workspace), forecast, scores, context)};
    }
    if (!forecast.at.empty() || forecast.discount_rate)
      Fail("[[at]] and [[discount-rate]] are for `lifetime`, and for scoring with its model.");
    const auto churn = workspace.Load<ChurnModel>(model);
    logs.options.lifetimes = TakeLifetimeValue(workspace, campaign.options.money, forecast);
    logs.options.lifetimes_horizon = forecast.horizon;
    const CampaignOptions terms = campaign.Read(workspace, table.read.encoding);
    const ScoringSummary summary =
        logs.given() || ChurnModel::Parts::Of(churn).logs
            ? ScoreLogs(churn, logs.Resolve(workspace), terms, scores, context, calls)
            : churn.Score(
                  *ValuedCustomers(table.Open(workspace), logs.options.lifetimes, forecast, context)
                       .get(),
                  terms, scores, context, calls);
    return {.summary = summary, .passed = summary.Passes()};
  };
}

}  // namespace churnlab
