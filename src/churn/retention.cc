#include "churn/retention.h"

#include <unordered_set>

#include "base/fail.h"
#include "base/stage.h"
#include "base/text.h"
#include "churn/scoring.h"
#include "table/collector.h"
#include "table/column_name.h"

namespace churnlab {
namespace {

// A column that merely counts the rows starts again in each file.
bool CountsRows(const Column& id) {
  const ColumnName name(id.spec.name);
  return id.IsNumeric() && !name.NamesCustomerKey() && !name.NamesId() &&
         std::any_of(id.numbers.begin(), id.numbers.end(), [](double n) { return n <= 1; });
}

HasLeft WhoLeft(const ScreenedTable& screened, const RoleOptions& roles, Context& context) {
  if (!screened.id || (roles.id.empty() && CountsRows(screened.table.columns[*screened.id]))) {
    context.Warn(
        fmt::format("{} has no customer identifier, so those who left in it cannot be kept off the "
                    "list. Name one with --id.",
                    screened.table.name));
    return nullptr;
  }
  const Column& id = screened.table.columns[*screened.id];
  std::unordered_set<std::string> as_written;
  IdSet loosely;
  // In a panel, only a customer's latest row says whether they are gone.
  const DistinctValues periods = screened.is_panel && screened.time
                                     ? FindDistinct(screened.table.columns[*screened.time])
                                     : DistinctValues();
  std::vector<int32_t> stayed_until(id.size(), kMissingCode);
  for (size_t row = 0; row < periods.codes.size(); ++row) {
    int32_t& until = stayed_until[screened.owners[row]];
    if (screened.written_labels[row] == 0) until = std::max(until, periods.codes[row]);
  }
  for (size_t row = 0; row < id.size(); ++row) {
    if (screened.written_labels[row] != 1 || id.IsMissing(row)) continue;
    if (screened.is_panel && stayed_until[screened.owners[row]] > periods.codes[row]) continue;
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
CampaignOptions ForThePast(const ScreenedTable& screened, CampaignOptions options,
                           Context& context) {
  const Table& table = screened.table;
  options.control = 0;
  if (!screened.id && options.exclude.columns.size() == 1 &&
      !table.Find(options.exclude.columns[0].spec.name))
    options.exclude = {};
  std::erase_if(options.carry, [&](const std::string& name) { return !table.Find(name); });
  const std::string value = Money(options.money).column();
  if (!value.empty() && FindColumn(table, value, ColumnType::kNumber) == nullptr) {
    context.Warn(
        fmt::format("{} has no column of numbers named {}, so the campaign's profit cannot "
                    "be tested on past customers.",
                    table.name, Quote(value)));
    options.money = {};
  }
  return options;
}

}  // namespace

void CheckRetention(const ScreenedTable& screened, const CampaignOptions& options,
                    bool has_current) {
  const std::vector<std::string> names = ColumnNames(screened.table);
  CheckReasonOptions(options, names);
  if (has_current) return;
  for (const std::string& name : options.carry)
    RequireName(names, name, screened.table.name, "--carry");
  const std::string value = Money(options.money).column();
  if (!value.empty()) RequireName(names, value, screened.table.name, "--value");
}

void PlanRetention(const ScreenedTable& screened, const Table& as_written,
                   const ValidatedTraining& trained, const AnalyzeOptions& options,
                   TableSource* current, Context& context, Analysis& analysis) {
  CampaignOptions past = options.campaign;
  if (current != nullptr) {
    TableCollector calls;
    analysis.summary.score =
        ScoreCustomers(*trained.parts, *current, options.campaign, {.calls = &calls}, context,
                       WhoLeft(screened, options.roles, context));
    analysis.calls = std::move(calls.table);
    past = ForThePast(screened, past, context);
  }

  const Stage stage(context, "reasons", "Finding reasons");
  TableCollector scores;
  Campaign campaign(*trained.parts, past, {.scores = &scores, .compare_all = true}, context);
  Reasons reasons = campaign.reason_writer().Blank(screened.table.rows());
  const std::vector<Split>& splits = trained.plan.splits;
  for (size_t i = 0; i < splits.size(); ++i) {
    stage.Advance(static_cast<double>(i) / static_cast<double>(splits.size()));
    campaign.reason_writer().Fill(*trained.classifiers[i], screened.table, splits[i].held_out,
                                  context, reasons);
  }
  campaign.Add(as_written, trained.risks, std::move(reasons), screened.written_labels);
  if (current == nullptr) campaign.exclusions().Report(screened.table.name, context);
  analysis.summary.campaign = campaign.Finish();
  analysis.scores = std::move(scores.table);

  const Money money(past.money);
  const RowList& tested = trained.plan.tested;
  analysis.summary.earnings = money.LookBack(
      Take(trained.risks, tested), Take(screened.labels, tested),
      Take(money.Values(screened.table), tested), Take(screened.groups, tested), past.top, context);
}

}  // namespace churnlab
