#include "models/predict/spline_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace churnlab {
namespace {

// Part of the model format.
constexpr size_t kKnots = 9;

constexpr size_t kRankQuantiles = 65;

}  // namespace

SplineModel::SplineModel(const FeatureMatrix& features) {
  for (size_t f = 0; f < features.width(); ++f) {
    std::optional<QuantileMap> ranks;
    if (features.levels[f] == 0) {
      std::vector<double> values;
      for (size_t row = 0; row < features.rows(); ++row) {
        if (!std::isnan(features.Row(row)[f])) values.push_back(features.Row(row)[f]);
      }
      if (values.empty()) values.push_back(0);
      std::ranges::sort(values);
      ranks = QuantileMap::OfQuantiles(values, kRankQuantiles);
    }
    weights_.resize(AddTerm(features.levels[f], std::move(ranks)));
  }
}

SplineModel::SplineModel(const ModelReader& in, const std::vector<int>& levels)
    : weights_(in.GetWeights<double>("weights")),
      design_means_(in.GetWeights<double>("design_means")) {
  const std::vector<ModelReader> ranks = in.List("ranks");
  in.Require(std::ssize(ranks) == std::ranges::count(levels, 0), "ranks");
  size_t weights = 0;
  auto next = ranks.begin();
  for (const int count : levels)
    weights = AddTerm(count, count == 0 ? std::optional(QuantileMap::Load(*next++)) : std::nullopt);
  in.Require(weights_.size() == weights, "weights");
  in.Require(design_means_.size() == weights, "design_means");
}

void SplineModel::Save(ModelWriter out) const {
  out.PutArray("weights", weights_);
  out.PutArray("design_means", design_means_);
  for (const Term& term : terms_) {
    if (term.ranks) term.ranks->Save(out.Append("ranks"));
  }
}

size_t SplineModel::AddTerm(int levels, std::optional<QuantileMap> ranks) {
  const size_t first = terms_.empty() ? 1 : terms_.back().first + terms_.back().count + 1;
  terms_.push_back({first, ranks ? kKnots : levels, std::move(ranks)});
  return first + terms_.back().count + 1;
}

template <typename Visit>
void SplineModel::ForEachBasis(const float* row, const Visit& visit) const {
  visit(0, 1.0);
  for (const Term& term : terms_) {
    const float value = *row++;
    if (std::isnan(value)) {
      visit(term.first + term.count, 1.0);
    } else if (!term.ranks) {
      visit(term.first + static_cast<size_t>(value), 1.0);
    } else {
      const double place = term.ranks->Rank(value) * (kKnots - 1);
      const double knot = std::min<double>(std::floor(place), kKnots - 2);
      visit(term.first + static_cast<size_t>(knot), 1 - (place - knot));
      visit(term.first + static_cast<size_t>(knot) + 1, place - knot);
    }
  }
}

SparseRows SplineModel::Design(const FeatureMatrix& features) const {
  SparseRows design;
  size_t most_in_a_row = 1;
  for (const Term& term : terms_) most_in_a_row += term.ranks ? 2 : 1;
  design.columns.reserve(most_in_a_row * features.rows());
  design.values.reserve(most_in_a_row * features.rows());
  for (size_t row = 0; row < features.rows(); ++row) {
    ForEachBasis(features.Row(row),
                 [&](size_t weight, double value) { design.Add(weight, value); });
    design.EndRow();
  }
  return design;
}

// A ridge on levels and blanks. A curve is charged mainly for bending (Eilers and Marx 1996), so
// that on few rows it tends to a straight line and not to nothing.
SparseRows SplineModel::Penalty() const {
  constexpr double kKnotRidge = 0.25;
  constexpr double kBend = 2;
  SparseRows penalty;
  for (const Term& term : terms_) {
    for (size_t k = 0; k <= term.count; ++k) {
      penalty.Add(term.first + k, term.ranks && k < term.count ? kKnotRidge : 1);
      penalty.EndRow();
      if (!term.ranks || k + 2 >= term.count) continue;
      penalty.Add(term.first + k, kBend);
      penalty.Add(term.first + k + 1, -2 * kBend);
      penalty.Add(term.first + k + 2, kBend);
      penalty.EndRow();
    }
  }
  return penalty;
}

void SplineModel::SetWeights(std::vector<double> weights, const SparseRows& design) {
  weights_ = std::move(weights);
  design_means_ = design.Means(weights_.size());
}

std::vector<double> SplineModel::Logits(const FeatureMatrix& features) const {
  std::vector<double> logits(features.rows());
  for (size_t row = 0; row < logits.size(); ++row) {
    double sum = 0;
    ForEachBasis(features.Row(row),
                 [&](size_t weight, double value) { sum += weights_[weight] * value; });
    logits[row] = sum;
  }
  return logits;
}

ShapValues SplineModel::Explain(const FeatureMatrix& features) const {
  std::vector<size_t> firsts;
  for (const Term& term : terms_) firsts.push_back(term.first);
  firsts.push_back(weights_.size());
  return LinearShap(Design(features), weights_, design_means_, firsts);
}

}  // namespace churnlab
