#include "jobs/shared_options.h"

namespace churnlab {

JobRunner NetworkQueryJob(OptionList options) {
  auto& column = options.New<std::string>();
  auto& given = options.New<std::vector<std::string>>();
  const auto load = AddNetworkFile(options);
  options.Text("of", "COL", "The column to ask about", column).Required();
  options.Texts("given", "COL=VALUE", "What is known; a number or ISO date finds its bin", given,
                OptionType::kPairs);
  return [&, load](Workspace& workspace) -> JobResult {
    const BayesianNetwork network = load(workspace);
    return {network.Query(column, SplitGiven("given", given, network.graph().nodes),
                          workspace.context())};
  };
}

}  // namespace churnlab
