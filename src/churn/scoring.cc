// ChurnModel's streaming jobs.

#include <algorithm>
#include <unordered_map>

#include "base/fail.h"
#include "base/stage.h"
#include "base/text.h"
#include "churn/churn_model.h"
#include "metrics/metrics.h"
#include "table/levels.h"

namespace churnlab {
namespace {

const ColumnSpec& TargetOf(const Schema& schema) {
  return *std::find_if(schema.columns.begin(), schema.columns.end(),
                       [](const ColumnSpec& spec) { return spec.role == Role::kTarget; });
}

const Column* FindColumn(const Table& batch, const std::string& name) {
  const std::optional<size_t> index = batch.Find(name);
  return index ? &batch.columns[*index] : nullptr;
}

struct Outcomes {
  Labels labels;
  // Values that the target did not have at training. Their rows are unlabelled.
  std::vector<std::string> strange;
};

Outcomes ReadOutcomes(const Table& batch, const ChurnModel::Parts& model) {
  Outcomes outcomes{Labels(batch.rows(), kUnknownLabel), {}};
  const ColumnSpec& trained = TargetOf(model.schema);
  const Column* target = FindColumn(batch, trained.name);
  if (target == nullptr) return outcomes;
  const LevelIndex known(trained);
  Labels by_code;
  for (const std::string& level : target->spec.levels) {
    std::optional<int32_t> code = known.Find(level);
    for (const auto& [stored, label] : target->spec.value_labels) {
      if (!code && label == level) code = known.Find(stored);
    }
    by_code.push_back(code ? static_cast<int8_t>(trained.levels[*code] == model.positive)
                           : kUnknownLabel);
    if (!code && !IsPlaceholder(level)) outcomes.strange.push_back(level);
  }
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (!target->IsMissing(row)) outcomes.labels[row] = by_code[target->codes[row]];
  }
  return outcomes;
}

}  // namespace

ScoringSummary ChurnModel::Score(TableSource& customers, TableSink& scores,
                                 Context& context) const {
  const Stage stage(context, "score", "Scoring");
  ScoringSummary summary{.cutoff = parts_->contact_cutoff};
  customers.ForEachBatch(parts_->schema, [&](const Table& batch) {
    stage.Advance(customers.FractionRead());
    const Column* id = FindColumn(batch, parts_->id);
    if (id == nullptr && !parts_->id.empty()) {
      context.Warn(fmt::format("{} lacks the identifier {}, so the scores carry row numbers.",
                               batch.name, Quote(parts_->id)));
    }
    std::vector<double> risks = parts_->risk.Risks(batch, AllRows(batch.rows()), context);
    const Labels labels = ReadOutcomes(batch, *parts_).labels;
    std::vector<double> contacts(risks.size());
    for (size_t row = 0; row < risks.size(); ++row) {
      if (risks[row] < summary.cutoff || labels[row] == 1) continue;
      contacts[row] = 1;
      ++summary.contacts;
    }
    scores.Write(MakeScores(id, summary.rows, std::move(risks), std::move(contacts)));
    summary.rows += batch.rows();
  });
  return summary;
}

Metrics ChurnModel::Evaluate(TableSource& customers, Context& context) const {
  const Stage stage(context, "evaluate", "Evaluating");
  const ColumnSpec& target = TargetOf(parts_->schema);
  std::vector<double> risks;
  Labels labels;
  Groups groups;
  std::unordered_map<std::string, size_t> first_rows;
  size_t unlabelled = 0;
  customers.ForEachBatch(parts_->schema, [&](const Table& batch) {
    stage.Advance(customers.FractionRead());
    if (FindColumn(batch, target.name) == nullptr) {
      Fail("{} lacks the target {}, so there is nothing to compare with. Add it, or use `score`.",
           batch.name, Quote(target.name));
    }
    const Outcomes outcomes = ReadOutcomes(batch, *parts_);
    if (!outcomes.strange.empty()) {
      Fail(
          "{}, column {}: found {}, where the model knows {}. Correct them, or pass them to "
          "--missing.",
          batch.name, Quote(target.name), QuoteList(outcomes.strange, 5), QuoteList(target.levels));
    }
    const RowList rows = LabelledRows(outcomes.labels);
    unlabelled += batch.rows() - rows.size();
    const std::vector<double> batch_risks = parts_->risk.Risks(batch, rows, context);
    risks.insert(risks.end(), batch_risks.begin(), batch_risks.end());
    const Column* id = FindColumn(batch, parts_->id);
    for (const size_t row : rows) {
      const bool named = id != nullptr && !id->IsMissing(row);
      groups.push_back(named ? first_rows.try_emplace(id->Text(row), labels.size()).first->second
                             : labels.size());
      labels.push_back(outcomes.labels[row]);
    }
  });
  if (unlabelled > 0)
    context.Warn(fmt::format("Left out {} with a blank target.", Counted(unlabelled, "row")));
  const auto churners = static_cast<size_t>(std::count(labels.begin(), labels.end(), 1));
  if (churners == 0 || churners == labels.size()) {
    Fail(
        "{}, column {}: {} of {} are {}. The metrics need both customers who left and customers "
        "who stayed.",
        customers.name(), Quote(target.name), Grouped(churners),
        Counted(labels.size(), "labelled row"), Quote(parts_->positive));
  }
  return Measure(risks, labels, groups, context);
}

}  // namespace churnlab
