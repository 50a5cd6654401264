#include "analysis/campaign/scoring.h"

#include <fmt/format.h>

#include <future>

#include "base/stage.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/predict/dated_batches.h"
#include "models/predict/drift.h"
#include "models/predict/outcomes.h"

namespace churnlab {
namespace {

// Returns how many it marked as having left.
size_t MarkGone(const Column* id, const HasLeft& gone, Labels& labels) {
  size_t marked = 0;
  for (size_t row = 0; id != nullptr && gone && row < labels.size(); ++row) {
    if (labels[row] != kUnknownLabel || id->IsMissing(row) || !gone(id->Text(row))) continue;
    labels[row] = 1;
    ++marked;
  }
  return marked;
}

}  // namespace

ScoringSummary ScoreCustomers(const ChurnModel::Parts& model, TableSource& customers,
                              const CampaignOptions& options, Campaign::Outputs outputs,
                              Context& context, const HasLeft& gone) {
  const Stage stage(context, "score", "Scoring");
  outputs.is_piece = customers.IsPiece();
  Campaign campaign(model, options, outputs, context);
  DriftWatch watch(model.profile);
  ScoringSummary summary{.name = customers.name()};
  size_t known_gone = 0;
  bool warned = false;
  const auto record = [&](const Table& batch, const std::vector<double>& risks, Reasons reasons,
                          const Labels& labels, const Uplifts& uplifts) {
    campaign.Add(batch, risks, std::move(reasons), labels, uplifts);
    watch.Add(batch);
  };
  // Batches must be recorded in order, so one is recorded while the next is scored.
  std::future<void> recording;
  const auto score_batch = [&](const Table& batch) {
    stage.Advance(customers.FractionRead());
    const RowList rows = AllRows(batch.rows());
    Outcomes outcomes = ReadOutcomes(batch, model);
    if (!outcomes.strange.empty() && !std::exchange(warned, true)) {
      context.Warn(fmt::format(
          "{}, column {}: customers with {} are taken not to have left; the model knows {}.",
          batch.name, Quote(TargetOf(model.schema).name), QuoteList(outcomes.strange, 5),
          QuoteList(TargetOf(model.schema).levels)));
    }
    known_gone += MarkGone(FindColumn(batch, model.id), gone, outcomes.labels);
    Reasons reasons = campaign.reason_writer().Blank(rows.size());
    campaign.reason_writer().Fill(*model.risk.classifier, batch, rows, context, reasons);
    std::vector<double> risks = model.risk.Risks(batch, rows, context);
    Uplifts uplifts = model.uplift ? model.uplift->Predict(batch, risks, context) : Uplifts();
    if (recording.valid()) recording.get();
    // The first is not put off, so that what is wrong with the columns is always said first.
    if (summary.rows == 0 || context.threads() == 1) {
      record(batch, risks, std::move(reasons), outcomes.labels, uplifts);
    } else {
      recording = std::async(std::launch::async, record, batch, std::move(risks),
                             std::move(reasons), std::move(outcomes.labels), std::move(uplifts));
    }
    summary.rows += batch.rows();
  };
  if (const auto as_of = ForEachDatedBatch(model, customers, campaign.BatchSchema(), options.as_of,
                                           context, score_batch))
    summary.as_of = FormatIsoDate(*as_of);
  if (recording.valid()) recording.get();
  summary.drift = watch.Finish(customers, context);
  if (known_gone > 0) {
    context.Warn(fmt::format(
        "{} has {} whose {} had left in the training table, and they are kept off the list. If the "
        "two tables number their customers separately, use `score` with the saved model.",
        summary.name, Counted(known_gone, "row"), Quote(model.id)));
  }
  campaign.exclusions().Report(summary.name, context);
  summary.campaign = campaign.Finish();
  if (summary.IsDoubled()) {
    context.Warn(fmt::format(
        "{} repeats {} exactly, as an export does that was saved twice. Each customer counts once.",
        summary.name, Counted(summary.campaign.repeated_rows, "row")));
  }
  return summary;
}

ScoringSummary ChurnModel::Score(TableSource& customers, const CampaignOptions& options,
                                 TableSink& scores, Context& context, TableSink* calls) const {
  return ScoreCustomers(*parts_, customers, options, {&scores, calls}, context);
}

}  // namespace churnlab
