#include "models/predict/shap.h"

#include <cmath>

namespace churnlab {

std::vector<double> SparseRows::Means(size_t width) const {
  std::vector<double> means(width);
  for (size_t at = 0; at < columns.size(); ++at) means[columns[at]] += values[at];
  for (double& mean : means) mean /= static_cast<double>(rows());
  return means;
}

double MeanSize(std::span<const double> values) {
  double total = 0;
  for (const double value : values) total += std::abs(value);
  return total / static_cast<double>(values.size());
}

double AverageLogit(const Forest& forest) {
  std::vector<double> means(forest.nodes.size());
  for (size_t i = means.size(); i-- > 0;) {
    const Forest::Node& node = forest.nodes[i];
    const auto part = [&](int32_t child) {
      return means[child] * forest.nodes[child].cover / node.cover;
    };
    means[i] =
        node.feature == Forest::Node::kLeaf ? node.value : part(node.left) + part(node.right);
  }
  double logit = forest.base_logit;
  for (const int32_t root : forest.roots) logit += means[root];
  return logit;
}

ShapValues LinearShap(const SparseRows& design, std::span<const double> weights,
                      std::span<const double> design_means, std::span<const size_t> firsts) {
  ShapValues values;
  std::vector<size_t> owners(weights.size());
  for (size_t f = 0; f + 1 < firsts.size(); ++f) {
    double mean = 0;
    for (size_t weight = firsts[f]; weight < firsts[f + 1]; ++weight) {
      mean += weights[weight] * design_means[weight];
      owners[weight] = f;
    }
    values.emplace_back(design.rows(), -mean);
  }
  for (size_t row = 0; row < design.rows(); ++row) {
    for (int32_t at = design.starts[row]; at < design.starts[row + 1]; ++at) {
      const size_t weight = design.columns[at];
      if (weight >= firsts.front())
        values[owners[weight]][row] += weights[weight] * design.values[at];
    }
  }
  return values;
}

}  // namespace churnlab
