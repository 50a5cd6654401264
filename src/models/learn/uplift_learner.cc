#include "models/learn/uplift_learner.h"

#include <numeric>

#include "models/learn/booster.h"

namespace churnlab {
namespace {

// A save rate that is the same for all makes the uplift a line in the risk. Its slope is shrunk as
// by James and Stein.
double SlopeInRisk(const FeatureMatrix& features, std::span<const double> residuals,
                   double& mean_risk) {
  for (size_t row = 0; row < residuals.size(); ++row)
    mean_risk += RiskIn(features, row) / static_cast<double>(residuals.size());
  double products = 0;
  double noise = 0;
  double squares = 0;
  for (size_t row = 0; row < residuals.size(); ++row) {
    const double away = RiskIn(features, row) - mean_risk;
    products += away * residuals[row];
    noise += std::pow(away * residuals[row], 2);
    squares += away * away;
  }
  return products * products > 2 * noise && squares > 1e-9
             ? (products - 2 * noise / products) / squares
             : 0;
}

}  // namespace

OfferModel LearnUplift(const FeatureMatrix& features, std::span<const double> scores,
                       double rarer_share, const Context& context) {
  constexpr int kMostTrees = 60;
  constexpr int kTreesEachRound = 8;
  // As a chi-square on one degree of freedom.
  constexpr double kLeastEvidence = 8;
  constexpr double kFewestOfEachArm = 25;
  const auto rows = static_cast<double>(scores.size());
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / rows;
  std::vector<double> residuals(scores.begin(), scores.end());
  for (double& residual : residuals) residual -= mean;
  double mean_risk = 0;
  OfferModel model{.per_risk = SlopeInRisk(features, residuals, mean_risk)};
  std::vector<float> targets;
  double variance = 0;
  for (size_t row = 0; row < residuals.size(); ++row) {
    const double target = residuals[row] - model.per_risk * (RiskIn(features, row) - mean_risk);
    targets.push_back(static_cast<float>(target));
    variance += target * target / rows;
  }
  Booster booster(features, targets, context.seed(),
                  {.rate = 0.2,
                   .dense = true,
                   .depth = 3,
                   .least_leaf = std::max(kFewestOfEachArm / rarer_share, rows / 100),
                   .least_gain = kLeastEvidence * variance + 1e-6});
  for (bool idle = false; booster.trees() < kMostTrees && !idle;) {
    context.ThrowIfCancelled();
    const size_t nodes = model.forest.nodes.size();
    for (int i = 0; i < kTreesEachRound; ++i) booster.AddTree();
    Forest grown = booster.ToForest(booster.trees());
    idle = grown.nodes.size() == nodes + kTreesEachRound;
    if (!idle) model.forest = std::move(grown);
  }
  const std::vector<double> fitted = model.forest.Logits(features);
  model.forest.base_logit =
      -std::accumulate(fitted.begin(), fitted.end(), 0.0) / rows - model.per_risk * mean_risk;
  return model;
}

void Rescale(OfferModel& model, double scale, double shift) {
  model.per_risk *= scale;
  model.forest.base_logit = scale * model.forest.base_logit + shift;
  for (Forest::Node& node : model.forest.nodes) {
    if (node.feature == Forest::Node::kLeaf) node.value *= static_cast<float>(scale);
  }
}

}  // namespace churnlab
