#include "churn/risk_model.h"

#include <algorithm>
#include <cmath>

#include "study/workbench.h"

namespace churnlab {

std::vector<double> RiskModel::Risks(const Table& table, std::span<const size_t> rows,
                                     const Context& context) const {
  const double scale = std::pow(10.0, kRiskDecimals);
  std::vector<double> risks = LogitsInBlocks(*classifier, table, rows, context);
  for (double& risk : risks)
    risk = std::clamp(std::round(calibration.Probability(risk) * scale), 1.0, scale - 1) / scale;
  return risks;
}

Candidate FitByStrategy(const ScreenedTable& screened, const RowList& rows,
                        const TrainOptions& options, int threads, const Context& context,
                        const std::function<void(double)>& progress) {
  const Trial trial =
      MakeTrial(options.generator.generator, options.strategy, options.scale, options.classifier);
  const auto in_phases = [&](Workbench::Phase phase, double share) {
    constexpr std::array kStarts = {0.0, 0.5, 0.6, 1.0};
    const auto index = static_cast<size_t>(phase);
    progress(trial.generator.empty() ? share
                                     : std::lerp(kStarts.at(index), kStarts.at(index + 1), share));
  };
  Workbench bench(TrainingFold(CustomersOf(screened), rows, context.seed()), {},
                  {options.generator, options.network, {options.scale}, threads, in_phases},
                  context);
  bench.Run({trial}, /*keep_classifiers=*/true);
  return bench.Get(trial);
}

}  // namespace churnlab
