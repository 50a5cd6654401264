#include "analysis/audit/fidelity.h"

#include <array>
#include <numeric>
#include <unordered_map>

#include "base/parallel.h"
#include "math/metrics/metrics.h"
#include "models/learn/booster.h"
#include "models/predict/tree_shap.h"

namespace churnlab {
namespace {

constexpr size_t kFolds = 3;

Forest GrowTrees(const FeatureMatrix& features, const Labels& labels, const Context& context) {
  constexpr int kTrees = 150;
  Booster booster(features, labels, nullptr, context.seed());
  while (booster.trees() < kTrees) {
    context.ThrowIfCancelled();
    booster.AddTree();
  }
  return booster.ToForest(kTrees);
}

// Tells training rows from others by every column.
class Detector {
 public:
  Detector(const Compared& compared, Part real, Part other) : labels_(real.count, 0) {
    RowList rows = real.Rows();
    for (const size_t row : other.Rows()) rows.push_back(row);
    table_ = Take(compared.table, rows);
    // A customer's rows share a fold, or the trees would know them by their other rows.
    std::unordered_map<size_t, size_t> folds;
    for (const size_t row : rows)
      folds_.push_back(
          folds.try_emplace(compared.owners[row], folds.size() % kFolds).first->second);
    for (Column& column : table_.columns) column.spec.role = Role::kFeature;
    labels_.resize(rows.size(), 1);
    logits_.resize(rows.size());
  }

  // Folds may run side by side. Returns the columns' shares of the evidence, if asked.
  std::vector<double> ScoreFold(size_t fold, bool explains, const Context& context) {
    constexpr size_t kExplainedRows = 200;
    Split split;
    for (size_t row = 0; row < labels_.size(); ++row)
      (folds_[row] == fold ? split.held_out : split.train).push_back(row);
    if (split.train.empty() || split.held_out.empty())
      return std::vector<double>(table_.columns.size());
    // It sees every row, so that a blank or a level that only some folds have stays itself.
    const FeatureEncoder encoder(table_, AllRows(labels_.size()));
    const Forest forest =
        GrowTrees(encoder.Encode(table_, split.train), Take(labels_, split.train), context);
    const FeatureMatrix scored = encoder.Encode(table_, split.held_out);
    const std::vector<double> logits = forest.Logits(scored);
    for (size_t i = 0; i < logits.size(); ++i) logits_[split.held_out[i]] = logits[i];

    std::vector<double> shares(scored.width());
    if (!explains) return shares;
    RowList explained;
    for (size_t i = 0; i < scored.rows(); i += 1 + scored.rows() / kExplainedRows)
      explained.push_back(split.held_out[i]);
    const ShapValues values = TreeShap(forest, encoder.Encode(table_, explained));
    for (size_t c = 0; c < shares.size(); ++c) shares[c] = MeanSize(values[c]);
    const double total = std::accumulate(shares.begin(), shares.end(), 1e-12);
    for (double& share : shares) share /= total;
    return shares;
  }

  [[nodiscard]] double Score() const { return Auc(logits_, labels_); }

 private:
  Table table_;
  Labels labels_;
  RowList folds_;
  std::vector<double> logits_;
};

std::optional<double> ChurnAuc(const Compared& compared, Part source, const Context& context) {
  const Table& table = compared.table;
  const auto is_feature = [](const Column& column) { return column.spec.role == Role::kFeature; };
  if (compared.labels.empty() || std::ranges::none_of(table.columns, is_feature))
    return std::nullopt;
  Split split{source.Rows(), compared.holdout.Rows()};
  for (RowList* rows : {&split.train, &split.held_out}) {
    std::erase_if(*rows, [&](size_t row) { return compared.labels[row] == kUnknownLabel; });
    const Labels labels = Take(compared.labels, *rows);
    const auto churners = std::ranges::count(labels, 1);
    if (churners == 0 || churners == std::ssize(labels)) return std::nullopt;
  }
  const FeatureEncoder encoder(table, split.train);
  const Forest forest =
      GrowTrees(encoder.Encode(table, split.train), Take(compared.labels, split.train), context);
  return Auc(forest.Logits(encoder.Encode(table, split.held_out)),
             Take(compared.labels, split.held_out));
}

}  // namespace

void MeasureByTrees(const Compared& compared, const Context& context, AuditSummary& audit) {
  constexpr size_t kMostCells = 600'000;
  const size_t most = std::clamp<size_t>(kMostCells / compared.table.columns.size(), 300, 30'000);
  audit.detector_sample = std::min(most, std::max(compared.train.count, compared.synthetic.count));
  const Part train = compared.train.AtMost(most);
  std::array detectors = {Detector(compared, train, compared.synthetic.AtMost(most)),
                          Detector(compared, train, compared.holdout.AtMost(most))};
  ParallelFor(context, 2 * kFolds + 2, [&](size_t task) {
    if (task == 0) {
      audit.detector_importance = detectors[0].ScoreFold(0, /*explains=*/true, context);
    } else if (task < 2 * kFolds) {
      detectors.at(task / kFolds).ScoreFold(task % kFolds, /*explains=*/false, context);
    } else if (task == 2 * kFolds) {
      audit.synthetic_auc = ChurnAuc(compared, compared.synthetic.AtMost(most), context);
    } else {
      audit.real_auc = ChurnAuc(compared, train, context);
    }
  });
  audit.fidelity.detector_auc = detectors[0].Score();
  audit.holdout_fidelity.detector_auc = detectors[1].Score();
}

}  // namespace churnlab
