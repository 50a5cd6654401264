#include <fmt/format.h>

#include "base/text.h"
#include "data/dataset/owners.h"
#include "data/table/collector.h"
#include "jobs/analyze.h"
#include "jobs/synth_audit.h"
#include "models/synth/synthesizer.h"

namespace churnlab {
namespace {

// The longest training sees each of so many rows dozens of times, and learns no more from more.
Split WithEnoughRows(const Dataset& dataset, Split split, uint64_t seed) {
  constexpr size_t kEnoughRows = 200'000;
  for (RowList* rows : {&split.train, &split.held_out}) {
    if (const size_t parts = rows->size() / kEnoughRows; parts > 1) {
      *rows = DealFolds(*rows, dataset.customers.groups, dataset.outcome.labels, parts,
                        {seed, Purpose::kAuditRows, 1})
                  .front();
    }
  }
  return split;
}

AuditedCopy DrawAuditedCopy(const Dataset& dataset, const Split& split,
                            const GeneratorOptions& options, Context& context) {
  const Synthesizer synthesizer =
      FitDatasetSynthesizer(dataset, split.train, options, SynthesizerUse::kOneCopy, context);
  TableCollector copy;
  synthesizer.Sample(synthesizer.summary().draws_histories
                         ? SampleOptions{.customers = CountCustomers(dataset.customers.owners)}
                         : SampleOptions{.rows = dataset.table.rows()},
                     copy, context);
  AuditSummary audit = AuditDataset(dataset, split, copy.table, context);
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
