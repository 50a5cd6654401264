#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "analysis/campaign/money.h"
#include "analysis/campaign/untreated_rows.h"
#include "base/fail.h"
#include "base/stage.h"
#include "base/text.h"
#include "data/table/collector.h"
#include "math/metrics/metrics.h"
#include "models/predict/dated_batches.h"
#include "models/predict/drift.h"
#include "models/predict/outcomes.h"
#include "models/predict/segment_metrics.h"

namespace churnlab {
namespace {

std::vector<std::string> MainFeatures(Profile profile) {
  constexpr size_t kCount = 3;
  std::ranges::stable_sort(profile, std::greater(), &FeatureProfile::importance);
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(kCount, profile.size()); ++i) names.push_back(profile[i].name);
  return names;
}

Labels RequireOutcomes(const Table& batch, const ChurnModel::Parts& model) {
  const ColumnSpec& target = TargetOf(model.schema);
  if (FindColumn(batch, target.name) == nullptr) {
    Fail("{} lacks the target {}, so there is nothing to compare with. Add it, or use `score`.",
         batch.name, Quote(target.name));
  }
  Outcomes outcomes = ReadOutcomes(batch, model);
  if (!outcomes.strange.empty()) {
    Fail(
        "{}, column {}: found {}, where the model knows {}. Correct them, or pass them to "
        "[[missing]].",
        batch.name, Quote(target.name), QuoteList(outcomes.strange, 5), QuoteList(target.levels));
  }
  return std::move(outcomes.labels);
}

// A feature's numbers or dates; any other column as it is written.
Table SegmentColumns(const Table& batch, const std::vector<std::string>& names,
                     const RowList& rows) {
  Table columns;
  for (const std::string& name : names) {
    const Column* column = FindColumn(batch, name, ColumnType::kText);
    if (column == nullptr)
      Fail("{} has no column {} for [[by]]. `inspect` shows its columns.", batch.name, Quote(name));
    for (const Column& typed : batch.columns) {
      if (typed.spec.role == Role::kFeature && typed.IsNumeric() &&
          Fold(typed.spec.name) == Fold(name))
        column = &typed;
    }
    columns.columns.push_back(Take(*column, rows));
  }
  return columns;
}

// Whether the leavers are a fifth more or fewer than the risks add up to, and beyond luck.
int ChangeInRate(const std::vector<double>& risks, const Labels& labels, const Groups& groups) {
  constexpr double kLeastShare = 0.2;
  constexpr double kLeastErrors = 3;
  std::vector<double> by_customer(risks.size());
  double expected = 0;
  double by_rows = 0;
  for (size_t row = 0; row < risks.size(); ++row) {
    by_customer[groups[row]] += labels[row] - risks[row];
    expected += risks[row];
    by_rows += risks[row] * (1 - risks[row]);
  }
  const double excess = std::reduce(by_customer.begin(), by_customer.end());
  const double variance = std::max(
      by_rows,
      std::inner_product(by_customer.begin(), by_customer.end(), by_customer.begin(), 0.0));
  if (std::abs(excess) < std::max(kLeastShare * expected, kLeastErrors * std::sqrt(variance)))
    return 0;
  return excess > 0 ? 1 : -1;
}

}  // namespace

Evaluation ChurnModel::Evaluate(TableSource& customers, const EvaluateOptions& options,
                                Context& context) const {
  const Stage stage(context, "evaluate", "Evaluating");
  const Money money(options.money);
  const std::vector<std::string> by =
      options.by.empty() ? MainFeatures(parts_->profile) : options.by;
  Schema schema = parts_->schema;
  AlsoRead(money.column(), ColumnType::kNumber, schema);
  AlsoRead(parts_->group, ColumnType::kText, schema);
  AlsoRead(parts_->weight, ColumnType::kNumber, schema);
  for (const std::string& name : by) AlsoRead(name, ColumnType::kText, schema);
  UntreatedRows untreated(*parts_, options.list);
  untreated.AlsoReadOffers(schema);

  DriftWatch watch(parts_->profile);
  std::vector<double> risks;
  std::vector<double> values;
  Labels labels;
  Groups groups;
  TableCollector segments;
  std::unordered_map<std::string, size_t> first_rows;
  size_t unlabelled = 0;
  ForEachDatedBatch(*parts_, customers, schema, options.as_of, context, [&](const Table& batch) {
    stage.Advance(customers.FractionRead());
    const Labels outcomes = RequireOutcomes(batch, *parts_);
    RowList rows = LabelledRows(outcomes);
    unlabelled += batch.rows() - rows.size();
    if (const Column* weights = FindColumn(batch, parts_->weight, ColumnType::kNumber))
      rows = Repeat(rows, RepeatsFor(*weights, batch.name));
    rows = untreated.Keep(batch, rows, outcomes);
    const std::vector<double> batch_risks = parts_->risk.Risks(batch, rows, context);
    risks.insert(risks.end(), batch_risks.begin(), batch_risks.end());
    const std::vector<double> batch_values = money.Values(batch);
    const Column* id = FindColumn(batch, parts_->group, ColumnType::kText);
    if (id == nullptr) id = FindColumn(batch, parts_->id);
    size_t previous = SIZE_MAX;
    for (const size_t row : rows) {
      const bool named = id != nullptr && !id->IsMissing(row);
      groups.push_back(named ? first_rows.try_emplace(id->Text(row), labels.size()).first->second
                       : row == previous ? groups.back()
                                         : labels.size());
      previous = row;
      labels.push_back(outcomes[row]);
      values.push_back(batch_values[row]);
    }
    segments.Write(SegmentColumns(batch, by, rows));
    watch.Add(batch);
  });
  if (unlabelled > 0)
    context.Warn(fmt::format("Left out {} with a blank target.", Counted(unlabelled, "row")));
  const std::optional<Evaluation::Untreated> counts = untreated.Finish(customers.name());
  const auto churners = static_cast<size_t>(std::ranges::count(labels, 1));
  if (churners == 0 || churners == labels.size()) {
    Fail(
        "{}, column {}: {} of {} are {}. The metrics need both customers who left and customers "
        "who stayed.",
        customers.name(), Quote(TargetOf(schema).name), Grouped(churners),
        Counted(labels.size(), "labelled row"), Quote(parts_->positive));
  }
  Evaluation evaluation{
      .metrics = Measure(risks, labels, groups, context),
      .training = parts_->metrics,
      .earnings = money.LookBack(risks, labels, values, groups, /*top=*/std::nullopt, context),
      .drift = watch.Finish(customers, context),
      .untreated = counts,
      .name = customers.name(),
      .rate_change = ChangeInRate(risks, labels, groups)};
  // Without the riskiest customers, any model ranks the rest less well.
  if (!counts || counts->control_weight > 0)
    evaluation.auc_change = ClearChange(evaluation.training.auc, evaluation.metrics.auc);
  for (Column& column : segments.table.columns) {
    for (SegmentMetrics& segment : MeasureSegments(std::move(column), risks, labels))
      evaluation.segments.push_back(std::move(segment));
  }
  return evaluation;
}

}  // namespace churnlab
