#include "analysis/screening/screening.h"
#include "base/fail.h"
#include "base/text.h"
#include "churnlab/jobs.h"
#include "models/synth/generator.h"
#include "models/synth/synthesizer.h"

namespace churnlab {

Synthesizer FitSynthesizer(Table table, const RoleOptions& roles, const GeneratorOptions& options,
                           Context& context) {
  CheckGeneratorOptions(options);
  if (PlannedSteps(options, table.rows()) == 0 && options != GeneratorOptions{options.generator}) {
    context.Warn(
        fmt::format("--steps, --batch, --layers and --device are ignored: {} trains nothing.",
                    options.generator));
  }
  const Dataset dataset = Screen(std::move(table), roles, TargetNeed::kOnlyIfNamed, context);
  for (const ColumnSummary& column : dataset.summary.columns) {
    if (column.role != Role::kTarget || column.distinct <= kMostLabels) continue;
    Fail("The target {} has {} values, and a generator's label may have {}. Leave --target out.",
         Quote(column.name), Grouped(column.distinct), kMostLabels);
  }
  Synthesizer synthesizer =
      FitDatasetSynthesizer(dataset, AllRows(dataset.table.rows()), options, context);
  WarnIfItHoldsRows(synthesizer.summary(), context);
  return synthesizer;
}

}  // namespace churnlab
