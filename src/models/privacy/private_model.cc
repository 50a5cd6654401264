#include "models/privacy/private_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "models/privacy/aim.h"
#include "models/privacy/column_survey.h"

namespace churnlab {
namespace {

constexpr double kRowsPerCustomerShare = 0.01;
// The most for the columns' types, levels and ranges. The rounds get what is not needed.
constexpr double kSchemaShare = 0.3;
// A target's rarer level must show, or the copy is of no use for churn.
constexpr double kTargetsWeight = 3;

// By Expense.
constexpr std::array<const char*, kExpenses> kExpenseNames = {
    "rows per customer", "types", "levels", "ranges", "choosing what to count", "counting"};

// Noise grows with the bound, so it is the least that leaves about 19 customers in 20 whole.
size_t FindRowBound(Ledger& ledger) {
  constexpr std::array<size_t, 12> kBounds = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64};
  // In deviations. A bound that is far too high by chance would drown the whole fit.
  constexpr double kSureOfMore = 4.5;
  const auto [counts, sigma] =
      ledger.CountCustomers(kBounds, {Expense::kRowsPerCustomer, kRowsPerCustomerShare});
  const double few = 0.05 * std::max(0.0, std::reduce(counts.begin(), counts.end()));
  double above = 0;
  for (size_t i = kBounds.size(); i-- > 1;) {
    above += counts[i];
    if (above > few + kSureOfMore * sigma * std::sqrt(kBounds.size() - i)) return kBounds[i];
  }
  return 1;
}

void ReportHidden(const std::vector<std::string>& hidden, bool all, const std::string& customer,
                  Context& context) {
  const std::string remedy =
      Message("Raise [[epsilon]], [[drop]] columns, or declare their values with [[schema]].");
  if (all) {
    Fail(
        "Noise hides every value: there are too few customers{}. {} This try has spent its budget.",
        customer.empty() ? "" : " in column " + Quote(customer), remedy);
  }
  if (hidden.empty()) return;
  context.Warn(fmt::format("No value of {} is common enough to publish, so the copy has blanks. {}",
                           QuoteList(hidden), remedy));
}

}  // namespace

Budget BudgetFor(std::span<const ColumnPlan> plans, const PrivacyOptions& options) {
  size_t thresholds = 0;
  for (const ColumnPlan& plan : plans) thresholds += ThresholdsFor(plan);
  return {options.epsilon, options.delta, thresholds};
}

PrivateModel FitPrivateModel(Ledger& ledger, std::span<const ColumnPlan> plans,
                             const std::string& customer, const PrivacyOptions& options,
                             Context& context) {
  if (!customer.empty())
    ledger.BoundRows(options.rows_per_customer ? *options.rows_per_customer : FindRowBound(ledger));
  const auto weight = [](const ColumnPlan& plan) { return plan.is_target ? kTargetsWeight : 1; };
  double weights = 0;
  double undeclared = 0;
  for (const ColumnPlan& plan : plans) {
    weights += weight(plan);
    undeclared += plan.known.levels.empty() && plan.known.edges.empty() ? weight(plan) : 0;
  }
  AimTask task{.count_share =
                   FirstCountShare(1 - kSchemaShare * undeclared / weights, plans.size())};
  PrivateModel model;
  std::vector<std::string> hidden;
  for (const ColumnPlan& plan : plans) {
    context.ThrowIfCancelled();
    const SurveyShares shares{kSchemaShare * weight(plan) / weights,
                              task.count_share * weight(plan)};
    std::optional<SurveyedColumn> found = SurveyColumn(ledger, plan, options, shares, context);
    if (!found) {
      hidden.push_back(plan.name);
      continue;
    }
    if (plan.is_target) task.target = task.columns.size();
    task.columns.push_back(plan.index);
    task.singles.push_back(std::move(found->counts));
    model.columns.push_back(std::move(found->column));
  }
  ReportHidden(hidden, model.columns.empty(), customer, context);

  AimResult fitted = RunAim(ledger, task, context);
  model.field = std::move(fitted.field);
  model.rounds = fitted.rounds;
  model.guarantee = {.epsilon = options.epsilon,
                     .delta = options.delta,
                     .rho = ledger.budget().rho(),
                     .customer_column = customer,
                     .rows_per_customer = ledger.most_rows(),
                     .noisy_rows = static_cast<size_t>(std::llround(fitted.rows))};
  for (size_t i = 0; i < kExpenses; ++i) {
    if (const double share = ledger.budget().SpentOn(static_cast<Expense>(i)); share > 0)
      model.guarantee.budget.push_back({kExpenseNames[i], share});
  }
  return model;
}

}  // namespace churnlab
