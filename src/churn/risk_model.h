#pragma once

#include <memory>

#include "learn/classifier.h"
#include "metrics/calibration.h"
#include "screening/screening.h"

namespace churnlab {

// A classifier and its calibration.
struct RiskModel {
  std::unique_ptr<Classifier> classifier;
  Calibration calibration;

  // Rounded to the decimals that are written, so that metrics and files agree exactly.
  [[nodiscard]] std::vector<double> Risks(const Table& table, std::span<const size_t> rows,
                                          const Context& context) const;
};

inline constexpr int kRiskDecimals = 8;

// Learns from `rows` alone. A fifth of their customers choose the settings and calibrate.
RiskModel FitRiskModel(const ScreenedTable& screened, const RowList& rows,
                       const TrainOptions& options, const Context& context,
                       const std::function<void(double)>& progress);

}  // namespace churnlab
