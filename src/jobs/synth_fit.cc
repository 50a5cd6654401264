#include "analysis/screening/screening.h"
#include "base/fail.h"
#include "jobs/private_fit.h"
#include "jobs/shared_options.h"
#include "models/synth/generator.h"
#include "models/synth/synthesizer.h"

namespace churnlab {

Synthesizer FitSynthesizer(Table table, const RoleOptions& roles, const GeneratorOptions& options,
                           Context& context) {
  CheckGeneratorOptions(options);
  if (PlannedSteps(options, table.rows()) == 0 && options != GeneratorOptions{options.generator}) {
    context.Warn(
        Message("[[steps]], [[batch]], [[layers]] and [[device]] are ignored: {} trains nothing.",
                options.generator));
  }
  const Dataset dataset = Screen(std::move(table), roles, TargetNeed::kOnlyIfNamed, context);
  for (const ColumnSummary& column : dataset.summary.columns) {
    if (column.role != Role::kTarget || column.distinct <= kMostLabels) continue;
    Fail("The target {} has {} values, and a generator's label may have {}. Leave [[target]] out.",
         Quote(column.name), Grouped(column.distinct), kMostLabels);
  }
  Synthesizer synthesizer = FitDatasetSynthesizer(dataset, AllRows(dataset.table.rows()), options,
                                                  SynthesizerUse::kAny, context);
  WarnIfItHoldsRows(synthesizer.summary(), context);
  return synthesizer;
}

JobRunner SynthFitJob(OptionList options) {
  auto& generator = options.New<GeneratorOptions>();
  AddFile(options, kModelOutput);
  const TableInput& table = AddScreenedTable(options);
  AddGenerator(options, generator);
  AddRules(options.Under("Generator"), generator);
  const PrivacyInput& privacy = AddPrivacy(options);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("model", workspace.settings().output);
    if (privacy.IsWanted() && generator != GeneratorOptions{}) {
      Fail(
          "[[epsilon]] has a generator of its own, and takes none of [[generator]], [[steps]], "
          "[[batch]], [[layers]], [[device]], [[rule]] and [[no-rule]].");
    }
    const Synthesizer model =
        privacy.IsWanted()
            ? privacy.Fit(table, workspace)
            : FitSynthesizer(table.Read(workspace), table.roles, generator, workspace.context());
    return {model.summary(), model};
  };
}

}  // namespace churnlab
