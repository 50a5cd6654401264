#include "churnlab/lifetime.h"

#include "analysis/lifetime/buyers.h"
#include "base/fail.h"
#include "base/stage.h"
#include "data/events/feature_list.h"
#include "jobs/lifetime_options.h"
#include "jobs/logs.h"
#include "jobs/shared_options.h"

namespace churnlab {
namespace {

void WarnOfShopLimits(const BuyingSummary& summary, Context& context) {
  constexpr double kStrongCorrelation = 0.3;
  constexpr size_t kFewRepeatBuyers = 30;
  const double correlation = std::abs(summary.spend_correlation);
  if (correlation > kStrongCorrelation && correlation * std::sqrt(summary.repeat_buyers) > 2) {
    context.Warn(fmt::format(
        "Those who buy more often spend {} each time (a rank correlation of {:.2f}), and "
        "Gamma-Gamma takes the two to be unrelated. So it {} the value of one-time buyers.",
        summary.spend_correlation > 0 ? "more" : "less", summary.spend_correlation,
        summary.spend_correlation > 0 ? "overstates" : "understates"));
  }
  if (summary.repeat_buyers < kFewRepeatBuyers) {
    context.Warn(fmt::format("{} came back. With fewer than {}, the figures are rough.",
                             Counted(summary.repeat_buyers, "customer"), kFewRepeatBuyers));
  }
}

template <typename Summary>
JobResult HandOverLifetimes(const Lifetimes<Summary>& fitted, Workspace& workspace) {
  workspace.Output("lifetimes").Write(fitted.lifetimes);
  return {fitted.summary, fitted.model};
}

}  // namespace

Lifetimes<BuyingSummary> FitBuyers(LogOptions logs, const RoleOptions& roles,
                                   std::optional<double> discount_rate, Context& context) {
  constexpr double kDaysInAWeek = 7;
  const double rate = DiscountRate(discount_rate, kUsualDiscountRate);
  if (ParseValue(logs.amount, /*date=*/false))
    Fail("For a log, [[value]] names the column of amounts.");
  logs.snapshots = 1;
  const Logs read = LearnLogs(logs, roles, context, /*is_log=*/true);
  const Day today = read.dates.back().day;
  const Stage stage(context, "model", "Fitting BG/NBD");
  const std::vector<Buyer> buyers = BuyersOn(read.history, today);
  if (buyers.empty()) Fail("{} has no purchase.", read.history.sources.front().log.name);
  LogRecipe recipe = *read.recipe;
  recipe.joined.clear();
  const auto [r, alpha, a, b] = recipe.purchases = FitBuying(buyers);
  const ShopModel shop{std::make_shared<LogRecipe>(recipe), FitGammaGamma(buyers)};
  BuyingSummary summary{
      .as_of = FormatDay(today),
      .event = ActivityNoun(recipe.sources),
      .repeat_buyers = static_cast<size_t>(
          std::ranges::count_if(buyers, [](const Buyer& one) { return one.record.repeats > 0; })),
      .purchases = {r, alpha / kDaysInAWeek, a, b},
      .spend_correlation = SpendCorrelation(buyers),
      .test = TestOnLastDays(read.history, today, recipe.horizon.Days(), context)};
  if (shop.spend) summary.spend = {shop.spend->p, shop.spend->q, shop.spend->v};
  WarnOfShopLimits(summary, context);
  const LifetimeModel::Parts parts{shop, rate};
  BuyerForecast forecast = ForecastBuyers(parts, read.history, today, {}, context);
  summary.forecast = forecast.totals;
  return {LifetimeModel::Parts::Wrap(parts), std::move(forecast.lifetimes), std::move(summary)};
}

Forecast ScoreBuyers(const LifetimeModel& model, LogOptions logs, const ForecastOptions& options,
                     TableSink& lifetimes, Context& context) {
  if (!model.IsOfShop()) Fail("This lifetime model was fitted on a table. It takes no [[events]].");
  if (!options.at.empty()) Fail("[[at]] is for tenures, and not for a log.");
  const LifetimeModel::Parts& parts = LifetimeModel::Parts::Of(model);
  logs.horizon.clear();
  const Logs read =
      ReadLogsLike(std::get<ShopModel>(parts.kind).logs, logs, options.as_of, context);
  const BuyerForecast forecast =
      ForecastBuyers(parts, read.history, read.dates.back().day, options, context);
  lifetimes.Write(forecast.lifetimes);
  return forecast.totals;
}

JobRunner LifetimeJob(OptionList options) {
  auto& lifetime = options.New<LifetimeOptions>();
  auto& months = options.New<std::optional<int>>();
  AddFolder(options);
  AddRawText(options);
  OptionList list = AddStays(options, lifetime.stays);
  list.Text("value", "COL|N", "What a customer pays each month, or a log's amount", lifetime.value)
      .Default("guessed");
  list.Whole("months", "How many months ahead to count, in place of [[horizon]]", months)
      .Default("as far as the data go, up to 60");
  AddForecast(options, lifetime.forecast);
  const TableInput& table = AddScreenedTable(options);
  const LogInput& logs = AddLogs(options, table);
  return [&](Workspace& workspace) {
    workspace.ExpectFolder({"lifetime.html", "lifetime.json", "lifetimes.csv", "lifetime.churn"});
    Context& context = workspace.context();
    LogOptions sources = logs.Resolve(workspace);
    sources.horizon = lifetime.forecast.horizon = HorizonOf(logs, months);
    sources.amount = lifetime.value;
    const bool of_stays = lifetime.stays != StayOptions() || !lifetime.forecast.at.empty();
    if (of_stays && !logs.events.empty())
      Fail(
          "[[events]] is for a shop's logs, which have no tenure. Leave it out for subscriptions.");
    const bool may_be_log = !of_stays && !sources.horizon.empty() && logs.events.empty();
    // Only a file or a database can be looked at first, and then read.
    std::optional<Table> held;
    if (may_be_log && (table.location == "-" || workspace.held().tables.contains(table.location))) {
      TableInput once = table;
      once.read.may_lack_header = true;
      sources.sources[0].reader = [&rows = held.emplace(once.Read(workspace))](const ReadJob& job) {
        ReadFromMemory(rows, job.handler);
      };
    }
    if (!logs.events.empty() || (may_be_log && IsLog(sources.sources[0], table.roles, context)))
      return HandOverLifetimes(
          FitBuyers(sources, table.roles, lifetime.forecast.discount_rate, context), workspace);
    Table customers = held ? std::move(*held) : table.Read(workspace);
    if (lifetime.stays == StayOptions()) RefuseLog(customers, table.roles, context);
    return HandOverLifetimes(FitLifetimes(std::move(customers), table.roles, lifetime, context),
                             workspace);
  };
}

}  // namespace churnlab
