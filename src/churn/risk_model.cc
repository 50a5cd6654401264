#include "churn/risk_model.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/parallel.h"

namespace churnlab {

std::vector<double> RiskModel::Risks(const Table& table, std::span<const size_t> rows,
                                     const Context& context) const {
  constexpr size_t kBlockRows = 2048;
  const double scale = std::pow(10.0, kRiskDecimals);
  std::vector<double> risks(rows.size());
  ParallelFor(context, (rows.size() + kBlockRows - 1) / kBlockRows, [&](size_t block) {
    size_t i = block * kBlockRows;
    for (const double logit :
         classifier->Logits(table, rows.subspan(i, std::min(kBlockRows, rows.size() - i)))) {
      risks[i++] =
          std::clamp(std::round(calibration.Probability(logit) * scale), 1.0, scale - 1) / scale;
    }
  });
  return risks;
}

RiskModel FitRiskModel(const ScreenedTable& screened, const RowList& rows,
                       const TrainOptions& options, const Context& context,
                       const std::function<void(double)>& progress) {
  constexpr size_t kParts = 5;
  // The last part is the lightest, so it never takes a group that holds most of the churners.
  const LearningTask task{screened.table,
                          screened.labels,
                          HoldOut(DealFolds(rows, screened.groups, screened.labels, kParts,
                                            {context.seed(), Purpose::kValidationSplit}),
                                  kParts - 1),
                          context,
                          progress,
                          options.network,
                          screened.groups};
  const Labels trained = Take(screened.labels, task.split.train);
  const auto churners = std::count(trained.begin(), trained.end(), 1);
  if (task.split.held_out.empty() || churners == 0 || churners == std::ssize(trained)) {
    Fail(
        "{} has too few separate customers to validate a model: some split is left without those "
        "who left or those who stayed. Check --group, --id and --time.",
        screened.table.name);
  }
  FittedClassifier fitted = FitClassifier(options.classifier, task);
  return {std::move(fitted.classifier),
          FitCalibration(fitted.held_out_logits, Take(screened.labels, task.split.held_out))};
}

}  // namespace churnlab
