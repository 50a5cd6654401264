#include "base/fail.h"
#include "base/text.h"
#include "churn/auditing.h"
#include "churn/campaign/campaign.h"
#include "churn/network_learning.h"
#include "churn/retention.h"
#include "churn/studying.h"
#include "churn/synthesizer.h"
#include "churn/training.h"
#include "table/as_of.h"
#include "table/collector.h"

namespace churnlab {
namespace {

// The positive value against the rest, as the churn model sees it.
Column TwoLevelTarget(const ScreenedTable& screened) {
  const Column& target = screened.table.Get(screened.summary.target);
  if (target.spec.levels.size() == 2 && screened.labels == screened.written_labels) return target;
  Column labels = LabelColumn(screened.table, screened.labels);
  labels.spec.levels = {screened.summary.positive, "not " + screened.summary.positive};
  return labels;
}

// The copy has no columns if it gives customers away.
Table DrawAuditedCopy(const ScreenedTable& screened, const Split& split,
                      const GeneratorOptions& options, AnalysisSummary& summary, Context& context) {
  const Synthesizer synthesizer = FitScreenedSynthesizer(screened, split.train, options, context);
  TableCollector copy;
  synthesizer.Sample({.rows = screened.table.rows()}, copy, context);
  summary.synthetic = synthesizer.summary();
  summary.audit = AuditScreened(screened, split, copy.table, context);
  return summary.audit.Leaks() ? Table() : std::move(copy.table);
}

Table MakeCopy(const ScreenedTable& screened, GeneratorOptions options, AnalysisSummary& summary,
               Context& context) {
  constexpr size_t kShortening = 4;
  const Split split = SplitForAudit(screened, context.seed());
  Table copy = DrawAuditedCopy(screened, split, options, summary, context);
  if (summary.audit.Leaks() && summary.synthetic.steps >= kShortening) {
    options.steps = static_cast<int>(summary.synthetic.steps / kShortening);
    context.Note(
        fmt::format("The synthetic copy gave customers away, so the generator is trained again, "
                    "for {} in place of {}.",
                    Counted(options.steps, "step"), Grouped(summary.synthetic.steps)));
    copy = DrawAuditedCopy(screened, split, options, summary, context);
  }
  if (summary.audit.Leaks())
    context.Warn("There is no synthetic copy, because it failed its audit for privacy.");
  return copy;
}

}  // namespace

Analysis Analyze(Table table, const AnalyzeOptions& options, Context& context, TableSource* score) {
  CheckTrainOptions(options.train);
  if (options.train.stayer_weight != 1)
    Fail("Analyze needs all the customers. Only Train takes a stayer_weight.");
  CheckCampaignOptions(options.campaign);

  const ScreenedTable screened =
      Screen(std::move(table), options.roles, TargetNeed::kRequired, context);
  std::optional<ScreenedTable> unshifted;
  if (!screened.date_shifts.empty())
    ShiftDates(unshifted.emplace(screened).table, screened.date_shifts, -1);
  const ScreenedTable& as_written = unshifted ? *unshifted : screened;
  CheckArcRules(screened, options.train.network);
  CheckRetention(screened, options.campaign, score != nullptr);
  ValidatedTraining trained = TrainScreened(screened, options.train, context);
  Analysis analysis{trained.training.model, {}, {}, {}, {.training = trained.training.summary}};
  AnalysisSummary& summary = analysis.summary;
  PlanRetention(screened, as_written.table, trained, options, score, context, analysis);

  const Column target = TwoLevelTarget(screened);
  summary.network = LearnScreenedNetwork(screened, &target, options.train.network, context).summary;
  summary.blanket_metrics = options.train.classifier == "blanket"
                                ? summary.training.metrics
                                : ValidateBlanket(screened, options.train.network, context);

  analysis.synthetic = MakeCopy(as_written, options.train.generator, summary, context);
  summary.study = StudyBriefly(screened, options.train, std::move(trained.first_split), context);
  summary.training.table.warnings = context.warnings();
  return analysis;
}

}  // namespace churnlab
