#include "analysis/lifetime/buyers.h"

#include <map>

#include "base/parallel.h"
#include "models/predict/lifetime/forecaster.h"

namespace churnlab {
namespace {

void AddSpend(const History& history, size_t source, Day today, Buyer& buyer) {
  const EventLog& log = history.sources[source].log;
  const Day first_day = history.first_active[buyer.customer];
  double first = NAN;
  double later = 0;
  double refunds = 0;
  Day counted = first_day;
  for (auto [i, end] = history.Events(source, buyer.customer); i < end && log.days[i] <= today;
       ++i) {
    const double amount = std::clamp(log.values[0][i], -1e15, 1e15);
    if (std::isnan(amount)) continue;
    if (amount < 0) {
      refunds -= amount;
    } else if (log.days[i] == first_day) {
      first = amount + (std::isnan(first) ? 0 : first);
    } else {
      later += amount;
      buyer.spend_days += std::exchange(counted, log.days[i]) != log.days[i] ? 1 : 0;
    }
  }
  const double gross = later + (std::isnan(first) ? 0 : first);
  const double kept = gross > 0 ? std::max(1 - refunds / gross, 0.0) : 0;
  buyer.first_spend = kept * first;
  buyer.mean_spend = kept * later / std::max(buyer.spend_days, 1);
}

std::string AmountIn(const SourceLayout& log) {
  return log.quantity.empty() ? log.amount : log.amount + " × " + log.quantity;
}

// The purchases ahead of one who has not stopped.
struct Outlook {
  double purchases = 0;
  double discounted = 0;
  // Of the discounted, those at an age that no customer of the training log had reached.
  double past_the_data = 0;
};

Outlook LookAhead(const LogRecipe& recipe, int repeats, int watched, int days, double rate) {
  constexpr int kQuarter = 91;
  const int known = recipe.last_day - recipe.first_day - watched;
  Outlook outlook;
  for (int from = 0; from < days;) {
    const int to = std::min({from + kQuarter, days, from < known ? known : days});
    const double by_then = PurchasesIfAlive(recipe.purchases, repeats, watched, to);
    const double more = std::max(by_then - std::exchange(outlook.purchases, by_then), 0.0) *
                        std::pow(1 + rate, -(from + to) / 2.0 / DaysIn(TimeUnit::kYear));
    outlook.discounted += more;
    outlook.past_the_data += from >= known ? more : 0;
    from = to;
  }
  return outlook;
}

}  // namespace

std::optional<size_t> FindSpending(const History& history) {
  const auto source = std::ranges::find_if(history.sources, [](const Source& one) {
    return one.layout.shows_activity && !one.layout.amount.empty();
  });
  return source == history.sources.end() ? std::nullopt
                                         : std::optional<size_t>(source - history.sources.begin());
}

std::vector<Buyer> BuyersOn(const History& history, Day today) {
  const std::optional<size_t> spending = FindSpending(history);
  std::vector<Buyer> buyers;
  std::vector<Day> days;
  for (size_t customer = 0; customer < history.ids.size(); ++customer) {
    if (history.first_active[customer] > today) continue;
    history.ActiveDays(customer, days);
    buyers.push_back({customer, RecordOn(days, today)});
    if (spending) AddSpend(history, *spending, today, buyers.back());
  }
  return buyers;
}

BgNbd FitBuying(const std::vector<Buyer>& buyers) {
  std::vector<BuyingRecord> records;
  for (const Buyer& buyer : buyers) records.push_back(buyer.record);
  return FitBgNbd(records);
}

BuyerForecast ForecastBuyers(const LifetimeModel::Parts& model, const History& history, Day today,
                             const ForecastOptions& options, const Context& context) {
  const auto& shop = std::get<ShopModel>(model.kind);
  const LogRecipe& recipe = *shop.logs;
  const Horizon horizon =
      options.horizon.empty() ? recipe.horizon : Horizon::Parse(options.horizon);
  const double rate = DiscountRate(options.discount_rate, model.discount_rate);
  const std::vector<Buyer> buyers = BuyersOn(history, today);
  // Many customers share these two numbers.
  std::map<std::pair<int, int>, Outlook> outlooks;
  for (const Buyer& buyer : buyers) outlooks[{buyer.record.repeats, buyer.record.watched}];
  std::vector<decltype(outlooks)::value_type*> entries;
  for (auto& entry : outlooks) entries.push_back(&entry);
  ParallelFor(context, entries.size(), [&](size_t i) {
    const auto [repeats, watched] = entries[i]->first;
    entries[i]->second = LookAhead(recipe, repeats, watched, horizon.Days(), rate);
  });

  const std::optional<size_t> spending = shop.spend ? FindSpending(history) : std::nullopt;
  BuyerForecast forecast{{.name = "lifetimes"},
                         {.name = history.sources.front().log.name,
                          .rows = buyers.size(),
                          .horizon = horizon.Words(),
                          .discount_rate = rate,
                          .value = spending ? AmountIn(history.sources[*spending].layout) : ""},
                         std::vector<double>(history.ids.size(), NAN)};
  Forecast& totals = forecast.totals;
  Column ids{{.name = recipe.id(), .type = ColumnType::kText}};
  Column alive = ForecastColumn("alive_probability", 6, 0);
  Column purchases = ForecastColumn("expected_purchases", 6, 0);
  Column values = ForecastColumn(Forecaster::kValue, 4, 0);
  double whole = 0;
  for (const Buyer& buyer : buyers) {
    const size_t customer = buyer.customer;
    const Outlook& outlook = outlooks.at({buyer.record.repeats, buyer.record.watched});
    const bool has_left = history.gone[customer] ||
                          (history.exits[customer] <= today && !history.ExitAfter(customer, today));
    const double chance = has_left ? 0 : ChanceAlive(recipe.purchases, buyer.record);
    const double spend = shop.spend ? shop.spend->Expected(buyer.spend_days, buyer.mean_spend) : 1;
    ids.texts.push_back(history.ids[customer]);
    totals.current += has_left ? 0 : 1;
    totals.alive += alive.numbers.emplace_back(chance);
    totals.purchases += purchases.numbers.emplace_back(chance * outlook.purchases);
    whole += values.numbers.emplace_back(chance * spend * outlook.discounted);
    totals.extrapolated += chance * spend * outlook.past_the_data;
    if (spending) forecast.values_if_alive[customer] = spend * outlook.discounted;
  }
  totals.extrapolated = whole > 0 ? totals.extrapolated / whole : 0;
  totals.total_value = spending ? whole : 0;
  totals.mean_value = totals.total_value / std::max(static_cast<double>(totals.current), 1.0);
  forecast.lifetimes.columns = {std::move(alive), std::move(purchases)};
  if (spending) forecast.lifetimes.columns.push_back(std::move(values));
  FinishLifetimes(std::move(ids), forecast.lifetimes);
  return forecast;
}

}  // namespace churnlab
