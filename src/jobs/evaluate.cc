#include "jobs/shared_options.h"

namespace churnlab {

JobRunner EvaluateJob(OptionList options) {
  auto& evaluate = options.New<EvaluateOptions>();
  const std::string& model = AddModel(options);
  AddAsOf(options, evaluate.as_of);
  options.Texts("by", "COL", "A column whose segments to measure", evaluate.by)
      .Default("the model's main three");
  AddMoney(options, evaluate.money);
  const TableInput& table = AddTable(options);
  return [&](Workspace& workspace) -> JobResult {
    return {workspace.Load<ChurnModel>(model).Evaluate(*table.Open(workspace), evaluate,
                                                       workspace.context())};
  };
}

}  // namespace churnlab
