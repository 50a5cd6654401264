#include "jobs/shared_options.h"

namespace churnlab {

JobRunner SynthSampleJob(OptionList options) {
  auto& sample = options.New<SampleOptions>();
  auto& where = options.New<std::vector<std::string>>();
  const std::string& path = AddModel(options);
  AddRows(options, sample.rows);
  options.Whole("customers", "How many whole histories, if it was fitted on a panel or a log",
                sample.customers);
  options.Texts("where", "COL=VALUE", "What every row must hold; a range is 30..39", where,
                OptionType::kPairs);
  options.Whole("sampling-steps", "Denoising steps", sample.sampling_steps)
      .Default("diffusion 12, 18 or 32, as its fit found; tabddpm 1,000");
  AddDevice(options, sample.device);
  return [&](Workspace& workspace) -> JobResult {
    workspace.ExpectFile("synthetic", workspace.settings().output);
    TableSink& rows = workspace.Output("synthetic");
    const auto model = workspace.Load<Synthesizer>(path);
    sample.where = SplitGiven("where", where, model.columns());
    sample.first_row = workspace.held().first_row;
    return {SamplingSummary{.rows = model.Sample(sample, rows, workspace.context()),
                            .customers = sample.customers,
                            .privacy = model.summary().privacy}};
  };
}

}  // namespace churnlab
