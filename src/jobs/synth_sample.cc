#include "jobs/shared_options.h"

namespace churnlab {

JobRunner SynthSampleJob(OptionList options) {
  auto& sample = options.New<SampleOptions>();
  auto& where = options.New<std::vector<std::string>>();
  const std::string& path = AddModel(options);
  AddRows(options, sample.rows);
  options.Texts("where", "COL=VALUE", "What every row must hold", where, OptionType::kPairs);
  options.Whole("sampling-steps", "Denoising steps", sample.sampling_steps)
      .Default("diffusion 32; tabddpm 1,000");
  AddDevice(options, sample.device);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("synthetic", workspace.settings().output);
    TableSink& rows = workspace.Output("synthetic");
    const auto model = workspace.Load<Synthesizer>(path);
    sample.where = SplitGiven("where", where, model.columns());
    sample.first_row = workspace.held().first_row;
    model.Sample(sample, rows, workspace.context());
    return {SamplingSummary{sample.rows}};
  };
}

}  // namespace churnlab
