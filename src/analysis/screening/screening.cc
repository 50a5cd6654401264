#include "analysis/screening/screening.h"

#include <cmath>

#include "analysis/screening/dating.h"
#include "analysis/screening/steps.h"
#include "base/fail.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "data/dataset/as_of.h"

namespace churnlab {
namespace {

ColumnSummary Summarize(const Column& column, const DistinctValues& values) {
  ColumnSummary summary{.name = column.spec.name,
                        .type = column.spec.type,
                        .role = column.spec.role,
                        .missing = values.missing,
                        .distinct = values.size()};
  if (!column.IsNumeric() || values.size() == 0) return summary;
  summary.min = column.numbers[values.first_rows.front()];
  summary.max = column.numbers[values.first_rows.back()];
  long double total = 0;
  for (size_t code = 0; code < values.size(); ++code) {
    total +=
        static_cast<long double>(column.numbers[values.first_rows[code]]) * values.counts[code];
  }
  summary.mean = static_cast<double>(total / values.present());
  return summary;
}

}  // namespace

Dataset FinishScreening(Screening& work) {
  Dataset& dataset = work.dataset;
  TableSummary& summary = dataset.summary;
  for (size_t i = 0; i < work.width(); ++i) {
    const Role role = work.column(i).spec.role;
    if (role == Role::kId || role == Role::kPersonal || role == Role::kFreeText) {
      work.column(i) = ToText(std::move(work.column(i)));
    } else if (work.column(i).spec.type == ColumnType::kText && role != Role::kLeak &&
               role != Role::kDropped) {
      work.column(i) = ToCategory(work.column(i));
    }
    summary.columns.push_back(Summarize(work.column(i), work.values[i]));
    summary.columns.back().reason = work.reasons[i];
  }
  dataset.customers.groups = work.groups.Build();
  if (!dataset.customers.group || GroupIsCustomer(work)) {
    for (size_t row = 0; row < dataset.customers.groups.size(); ++row)
      work.owners.Join(row, dataset.customers.groups[row]);
  }
  dataset.customers.owners = work.owners.Build();
  for (size_t row = 0; row < dataset.customers.groups.size(); ++row)
    summary.groups += dataset.customers.groups[row] == row ? 1 : 0;
  double labelled = 0;
  double positives = 0;
  for (const size_t row :
       summary.positive.empty() ? RowList() : LabelledRows(dataset.outcome.labels)) {
    const double weight =
        dataset.weights.column ? work.column(*dataset.weights.column).numbers[row] : 1;
    labelled += weight;
    positives += weight * dataset.outcome.labels[row];
  }
  summary.labelled = std::llround(labelled);
  summary.positives = std::llround(positives);
  summary.name = dataset.table.name;
  summary.rows = dataset.table.rows();
  summary.target = dataset.NameOf(dataset.outcome.column);
  summary.warnings = work.context.warnings();
  // The risk is that of a customer who is left alone.
  for (size_t row = 0; dataset.treatment && row < dataset.table.rows(); ++row) {
    const int8_t arm = dataset.treatment->arms[row];
    if (arm > Treatment::kUntreated || arm == Treatment::kUnknown)
      dataset.outcome.labels[row] = kUnknownLabel;
  }
  return std::move(dataset);
}

void Screening::SetAside(size_t i, Role role, std::string_view verdict,
                         const std::string& evidence) {
  Assign(i, role, evidence);
  const std::string text =
      Message("Column {} {}, because {}. [[keep]] overrules this.", name(i), verdict, evidence);
  if (role == Role::kLeak) return context.Warn(text);
  context.Note(text);
}

Screening StartScreening(Table table, const RoleOptions& options, TargetNeed need,
                         Context& context) {
  if (table.rows() == 0) Fail("{} has no rows.", table.name);
  Screening work{{std::move(table)}, options, context, ParseAsOf(options.as_of)};
  ParallelFor(context, work.width(), [&](size_t i) {
    work.column(i).spec.role = Role::kFeature;
    work.values[i] = FindDistinct(work.column(i));
  });
  const Outcome& outcome = work.dataset.outcome;
  ApplyOptions(work);
  if (!outcome.column && need != TargetNeed::kOnlyIfNamed) GuessTheTarget(work, need);
  if (outcome.column) Label(work, *outcome.column, need);
  if (!outcome.column && !options.positive.empty())
    Fail("[[positive]] needs a target. Name it with [[target]].");
  return work;
}

Dataset Screen(Table table, const RoleOptions& options, TargetNeed need, Context& context) {
  const Stage stage(context, "screen");
  Screening work = StartScreening(std::move(table), options, need, context);
  if (work.offers && need == TargetNeed::kRequired) ReadTreatment(work, *work.offers);
  FindNames(work);
  TidyLevels(work);
  if (need != TargetNeed::kOnlyIfNamed && !work.dataset.summary.positive.empty()) FindPanel(work);
  if (need == TargetNeed::kRequired) ApplyTime(work);
  if (work.dataset.treatment) FindLaterColumns(work, *work.dataset.treatment);
  if (!work.dataset.outcome.labels.empty()) FindLeaks(work);
  FindUnusable(work);
  FindCopies(work);
  if (need == TargetNeed::kRequired) SetDating(work.dataset, work.as_of, context);
  return FinishScreening(work);
}

Dataset ScreenSnapshots(Table rows, std::shared_ptr<const LogRecipe> recipe,
                        const RoleOptions& options, Context& context) {
  const Stage stage(context, "screen");
  Screening work{
      {.table = std::move(rows), .logs = std::move(recipe)}, options, context, std::nullopt};
  Dataset& dataset = work.dataset;
  const size_t target = work.width() - 1;
  Column labels{{LogRecipe::kLabelColumn, ColumnType::kCategory, Role::kTarget, {"0", "1"}}};
  for (const double label : work.column(target).numbers)
    labels.codes.push_back(std::isnan(label) ? kUnknownLabel : static_cast<int32_t>(label));
  const Labels by_row(labels.codes.begin(), labels.codes.end());
  dataset.outcome = {by_row, target, by_row, {0, 1}};
  dataset.summary.positive = "1";
  work.column(target) = std::move(labels);
  work.reasons[target] = "it says who left within " + dataset.logs->horizon.Words();
  work.Assign(dataset.customers.id.emplace(0), Role::kId, "it names the customer");
  work.Assign(dataset.as_of.periods.emplace(1), Role::kTime, "it is the date of the row");
  ParallelFor(context, work.width(),
              [&](size_t i) { work.values[i] = FindDistinct(work.column(i)); });
  work.groups.JoinEqual(work.values[0]);
  TakeAsKey(work, {0}, work.values[0]);

  const size_t first_joined = 2 + dataset.logs->events.size();
  for (size_t i = 2; i < target; ++i) {
    if (FindName(options.drop, work.column(i).spec.name))
      work.Assign(i, Role::kDropped, "the options say so");
    if (i < first_joined && work.IsOpen(i) &&
        work.values[i].size() + std::min<size_t>(work.values[i].missing, 1) < 2)
      work.Assign(i, Role::kConstant, "it never varies");
    work.kept[i] =
        i < first_joined || FindName(options.keep, dataset.logs->joined[i - first_joined].column);
  }
  TidyLevels(work);
  if (!LabelledRows(by_row).empty()) FindLeaks(work);
  FindUnusable(work);
  return FinishScreening(work);
}

}  // namespace churnlab
