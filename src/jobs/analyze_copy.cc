#include <fmt/format.h>

#include "base/text.h"
#include "data/dataset/owners.h"
#include "data/table/collector.h"
#include "jobs/analyze.h"
#include "jobs/synth_audit.h"
#include "models/synth/synthesizer.h"

namespace churnlab {
namespace {

AuditedCopy DrawAuditedCopy(const Dataset& dataset, const Split& split,
                            const GeneratorOptions& options, Context& context) {
  const Synthesizer synthesizer =
      FitDatasetSynthesizer(dataset, split.train, options, SynthesizerUse::kOneCopy, context);
  TableCollector drawn;
  synthesizer.Sample(synthesizer.summary().draws_histories
                         ? SampleOptions{.customers = CountCustomers(dataset.customers.owners)}
                         : SampleOptions{.rows = dataset.table.rows()},
                     drawn, context);
  OwnedRows copy = WithOwners(dataset, std::move(drawn.table));
  AuditSummary audit = AuditDataset(dataset, split, copy, context);
  if (audit.Leaks()) copy.table = {};
  return {synthesizer, std::move(audit), std::move(copy.table)};
}

}  // namespace

AuditedCopy MakeCopy(const Dataset& dataset, Split split, GeneratorOptions options,
                     Context& context) {
  constexpr size_t kShortening = 4;
  split = WithEnoughRows(dataset, std::move(split), context.seed());
  AuditedCopy copy = DrawAuditedCopy(dataset, split, options, context);
  if (const size_t steps = copy.synthesizer.summary().steps;
      copy.audit.Leaks() && steps >= kShortening) {
    options.steps = static_cast<int>(steps / kShortening);
    context.Note(
        fmt::format("The synthetic copy gave customers away, so the generator is trained again, "
                    "for {} in place of {}.",
                    Counted(options.steps, "step"), Grouped(steps)));
    copy = DrawAuditedCopy(dataset, split, options, context);
  }
  if (copy.audit.Leaks())
    context.Warn("There is no synthetic copy, because it failed its audit for privacy.");
  return copy;
}

}  // namespace churnlab
