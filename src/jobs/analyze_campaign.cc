#include <unordered_set>

#include "analysis/campaign/scoring.h"
#include "base/fail.h"
#include "base/stage.h"
#include "base/text.h"
#include "data/table/collector.h"
#include "data/table/column_name.h"
#include "jobs/analyze.h"
#include "models/learn/baselines.h"

namespace churnlab {
namespace {

// A column that merely counts the rows starts again in each file.
bool CountsRows(const Column& id) {
  const ColumnName name(id.spec.name);
  return id.IsNumeric() && !name.NamesCustomerKey() && !name.NamesId() &&
         std::any_of(id.numbers.begin(), id.numbers.end(), [](double n) { return n <= 1; });
}

HasLeft WhoLeft(const Dataset& dataset, const RoleOptions& roles, Context& context) {
  if (!dataset.customers.id ||
      (roles.id.empty() && CountsRows(dataset.table.columns[*dataset.customers.id]))) {
    context.Warn(
        Message("{} has no customer identifier, so those who left in it cannot be kept off the "
                "list. Name one with [[id]].",
                dataset.table.name));
    return nullptr;
  }
  const Column& id = dataset.table.columns[*dataset.customers.id];
  std::unordered_set<std::string> as_written;
  IdSet loosely;
  // In a panel, only a customer's latest row says whether they are gone.
  const DistinctValues periods = dataset.as_of.is_panel && dataset.as_of.periods
                                     ? FindDistinct(dataset.table.columns[*dataset.as_of.periods])
                                     : DistinctValues();
  std::vector<int32_t> stayed_until(id.size(), kMissingCode);
  for (size_t row = 0; row < periods.codes.size(); ++row) {
    int32_t& until = stayed_until[dataset.customers.owners[row]];
    if (dataset.outcome.written_labels[row] == 0) until = std::max(until, periods.codes[row]);
  }
  for (size_t row = 0; row < id.size(); ++row) {
    if (dataset.outcome.written_labels[row] != 1 || id.IsMissing(row)) continue;
    if (dataset.as_of.is_panel && stayed_until[dataset.customers.owners[row]] > periods.codes[row])
      continue;
    as_written.insert(id.Text(row));
    loosely.Add(id.Text(row));
  }
  // Some systems tell customers apart by case alone.
  for (size_t row = 0; row < id.size(); ++row) {
    if (!as_written.contains(id.Text(row)) && loosely.Contains(id.Text(row)))
      return [as_written](const std::string& text) { return as_written.contains(text); };
  }
  return [loosely](const std::string& text) { return loosely.Contains(text); };
}

// Beside current customers, the past ones need not have the campaign's columns.
CampaignOptions ForThePast(const Dataset& dataset, CampaignOptions options, Context& context) {
  const Table& table = dataset.table;
  options.control = 0;
  if (!dataset.customers.id && options.exclude.columns.size() == 1 &&
      !table.Find(options.exclude.columns[0].spec.name))
    options.exclude = {};
  std::erase_if(options.carry, [&](const std::string& name) { return !table.Find(name); });
  const std::string value = Money(options.money).column();
  if (value == LifetimeModel::kValueColumn && !table.Find(value)) {
    context.Note("Lifetime values are today's, so the campaign is not tested on past customers.");
    options.money = {};
  } else if (!value.empty() && FindColumn(table, value, ColumnType::kNumber) == nullptr) {
    context.Warn(fmt::format(
        "{} has no {} named {}, so the campaign's profit cannot be tested on past customers.",
        table.name, dataset.logs ? "past values of the column" : "column of numbers",
        Quote(value)));
    options.money = {};
  }
  return options;
}

Earnings LookBack(const Dataset& dataset, const ValidatedTraining& trained, const RowList& tested,
                  const CampaignOptions& options, const Context& context) {
  const Money money(options.money);
  return money.LookBack(Take(trained.validation.risks, tested),
                        Take(dataset.outcome.labels, tested),
                        Take(money.Values(dataset.table), tested),
                        Take(dataset.customers.groups, tested), options.top, context);
}

// For a run of rows, each by the model that did not see it.
Reasons HeldOutReasons(const Dataset& dataset, const CrossValidation& validation,
                       std::span<const size_t> rows, const ReasonWriter& writer,
                       const Context& context) {
  const Table batch = Take(dataset.table, rows);
  Reasons reasons = writer.Blank(rows.size());
  for (size_t i = 0; i < validation.models.size(); ++i) {
    const RowList& held_out = validation.plan.splits[i].held_out;
    RowList own(std::ranges::lower_bound(held_out, rows.front()),
                std::ranges::upper_bound(held_out, rows.back()));
    for (size_t& row : own) row -= rows.front();
    writer.Fill(*validation.models[i].classifier, batch, own, context, reasons);
  }
  return reasons;
}

}  // namespace

void CheckRetention(const Dataset& dataset, const CampaignOptions& options, bool has_current) {
  const std::vector<std::string> names = ColumnNames(dataset.table);
  CheckReasonOptions(options, names);
  if (dataset.treatment && options.money.save_rate)
    Fail("A campaign measures each customer's uplift, so it takes no [[save-rate]].");
  if (has_current) return;
  for (const std::string& name : options.carry)
    RequireName(names, name, dataset.table.name, "carry");
  const std::string value = Money(options.money).column();
  if (!value.empty()) RequireName(names, value, dataset.table.name, "value");
}

void PlanRetention(const Dataset& dataset, const Table& as_written,
                   const ValidatedTraining& trained, const AnalyzeOptions& options,
                   TableSource* current, ListPreview& preview, Context& context,
                   Analysis& analysis) {
  CampaignOptions past = options.campaign;
  if (current != nullptr) {
    TableCollector calls;
    analysis.summary.score = ScoreCustomers(*trained.parts, *current, options.campaign,
                                            {.calls = &calls, .preview = &preview}, context,
                                            WhoLeft(dataset, options.roles, context));
    analysis.calls = std::move(calls.table);
    past = ForThePast(dataset, past, context);
  }

  const Stage stage(context, "reasons", "Finding reasons");
  TableCollector scores;
  Campaign campaign(
      *trained.parts, past,
      {.scores = &scores, .compare_all = true, .preview = current != nullptr ? nullptr : &preview},
      context);
  constexpr size_t kBatchRows = 50'000;
  const RowList all = AllRows(dataset.table.rows());
  for (size_t first = 0; first < all.size(); first += kBatchRows) {
    stage.Advance(static_cast<double>(first) / static_cast<double>(all.size()));
    const auto rows = std::span(all).subspan(first, std::min(kBatchRows, all.size() - first));
    campaign.Add(
        Take(as_written, rows), Take(trained.validation.risks, rows),
        HeldOutReasons(dataset, trained.validation, rows, campaign.reason_writer(), context),
        Take(dataset.outcome.written_labels, rows),
        {Take(trained.uplifts.values, rows), Take(trained.uplifts.offers, rows)});
  }
  if (current == nullptr) campaign.exclusions().Report(dataset.table.name, context);
  analysis.summary.campaign = campaign.Finish();
  analysis.scores = std::move(scores.table);
  // That test assumes a save rate. The Qini curve is the test of an uplift.
  if (dataset.treatment) past.money = {};
  analysis.summary.earnings =
      LookBack(dataset, trained, trained.validation.plan.tested, past, context);
}

void PlanRetention(const Dataset& dataset, const Logs& logs, const LogOptions& input,
                   const ValidatedTraining& trained, const CampaignOptions& options,
                   ListPreview& preview, Context& context, Analysis& analysis) {
  TableCollector scores;
  TableCollector calls;
  analysis.summary.score =
      ScoreToday(analysis.model, logs, input, options,
                 {.scores = &scores, .calls = &calls, .preview = &preview}, context);
  analysis.summary.campaign = analysis.summary.score->campaign;
  analysis.scores = std::move(scores.table);
  analysis.calls = std::move(calls.table);
  // The test is of one campaign, among those whom it could have called.
  RowList tested = LatestLabelled(dataset);
  if (!input.call_lapsed && !dataset.logs->HasExits()) tested = RecentlyActive(dataset, tested);
  const auto left = std::ranges::count(Take(dataset.outcome.labels, tested), 1);
  if (left == 0 || left == std::ssize(tested)) tested = trained.validation.plan.tested;
  analysis.summary.earnings =
      LookBack(dataset, trained, tested, ForThePast(dataset, options, context), context);
}

}  // namespace churnlab
