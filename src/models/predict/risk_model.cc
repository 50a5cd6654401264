#include "models/predict/risk_model.h"

#include <algorithm>
#include <cmath>

namespace churnlab {

std::vector<double> RiskModel::Risks(const Table& table, std::span<const size_t> rows,
                                     const Context& context) const {
  const double scale = std::pow(10.0, kRiskDecimals);
  std::vector<double> risks = LogitsInBlocks(*classifier, table, rows, context);
  for (double& risk : risks)
    risk = std::clamp(std::round(calibration.Probability(risk) * scale), 1.0, scale - 1) / scale;
  return risks;
}

}  // namespace churnlab
