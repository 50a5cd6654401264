#include <algorithm>

#include "bayes/learner.h"
#include "churn/auditing.h"
#include "churn/churn_model.h"
#include "churn/network_learning.h"
#include "churn/studying.h"
#include "churn/synthesizer.h"
#include "churn/training.h"
#include "table/collector.h"

namespace churnlab {
namespace {

// The riskiest tenth of the customers who have not left. One with several rows has left if any row
// says so, and otherwise counts once: by the latest row, or without a time column by the last.
std::vector<double> ChooseContacts(const ScreenedTable& screened, const std::vector<double>& risks,
                                   AnalysisSummary& summary) {
  const size_t rows = risks.size();
  GroupBuilder customers(rows);
  if (screened.id) customers.JoinEqual(FindDistinct(screened.table.columns[*screened.id]));
  const std::vector<int32_t> periods =
      screened.time ? FindDistinct(screened.table.columns[*screened.time]).codes
                    : std::vector<int32_t>(rows);
  RowList latest = AllRows(rows);
  std::vector<bool> left(rows);
  for (size_t row = 0; row < rows; ++row) {
    const size_t customer = customers.Find(row);
    if (periods[row] >= periods[latest[customer]]) latest[customer] = row;
    if (screened.labels[row] == 1) left[customer] = true;
  }
  RowList remaining;
  for (size_t row = 0; row < rows; ++row) {
    if (customers.Find(row) == row && !left[row]) remaining.push_back(latest[row]);
  }
  std::stable_sort(remaining.begin(), remaining.end(),
                   [&](size_t a, size_t b) { return risks[a] > risks[b]; });
  summary.remaining = remaining.size();
  summary.contacts = (remaining.size() + 9) / 10;
  std::vector<double> contacts(rows);
  for (size_t i = 0; i < summary.contacts; ++i) contacts[remaining[i]] = 1;
  return contacts;
}

// The positive value against the rest, as the churn model sees it.
Column TwoLevelTarget(const ScreenedTable& screened) {
  const Column& target = screened.table.Get(screened.summary.target);
  if (target.spec.levels.size() == 2) return target;
  Column labels = LabelColumn(screened.table, screened.labels);
  labels.spec.levels = {screened.summary.positive, "not " + screened.summary.positive};
  return labels;
}

}  // namespace

Analysis Analyze(Table table, const AnalyzeOptions& options, Context& context) {
  CheckTrainOptions(options.train);

  const ScreenedTable screened =
      Screen(std::move(table), options.roles, TargetNeed::kRequired, context);
  CheckArcRules(screened, options.train.network);
  auto [training, risks, first_split] = TrainScreened(screened, options.train, context);
  AnalysisSummary summary{.training = std::move(training.summary)};
  std::vector<double> contacts = ChooseContacts(screened, risks, summary);
  Table scores = MakeScores(screened.id ? &screened.table.columns[*screened.id] : nullptr, 0,
                            std::move(risks), std::move(contacts));

  const Column target = TwoLevelTarget(screened);
  summary.network = LearnScreenedNetwork(screened, &target, options.train.network, context).summary;
  summary.blanket_metrics = options.train.classifier == "blanket"
                                ? summary.training.metrics
                                : ValidateBlanket(screened, options.train.network, context);

  const Split audited = SplitForAudit(screened, context.seed());
  const Synthesizer synthesizer =
      FitScreenedSynthesizer(screened, audited.train, options.train.generator, context);
  TableCollector synthetic;
  synthesizer.Sample({.rows = screened.table.rows()}, synthetic, context);
  summary.generator = synthesizer.summary();
  summary.audit = AuditScreened(screened, audited, synthetic.table, context);
  summary.study = StudyBriefly(screened, options.train, std::move(first_split), context);
  summary.training.table.warnings = context.warnings();
  return {std::move(training.model), std::move(scores), std::move(synthetic.table),
          std::move(summary)};
}

}  // namespace churnlab
