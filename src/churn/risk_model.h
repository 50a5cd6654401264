#pragma once

#include "screening/screening.h"
#include "study/candidate.h"

namespace churnlab {

// A classifier and its calibration.
struct RiskModel {
  std::shared_ptr<const Classifier> classifier;
  Calibration calibration;

  // Rounded to the decimals that are written, so that metrics and files agree exactly.
  [[nodiscard]] std::vector<double> Risks(const Table& table, std::span<const size_t> rows,
                                          const Context& context) const;
};

inline constexpr int kRiskDecimals = 8;

inline Customers CustomersOf(const ScreenedTable& screened) {
  return {screened.table, screened.labels, screened.groups};
}

// Learns from `rows` alone. A generator, if the strategy has one, takes `threads`.
Candidate FitByStrategy(const ScreenedTable& screened, const RowList& rows,
                        const TrainOptions& options, int threads, const Context& context,
                        const std::function<void(double)>& progress);

}  // namespace churnlab
