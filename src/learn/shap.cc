#include "learn/shap.h"

#include <algorithm>
#include <array>

// Let each feature be known with probability t. A leaf's weight is then a product over the features
// on its path, and a Shapley value is the integral over t of the derivative by its own feature's
// probability (Owen, 1972). That is a polynomial, so quadrature is exact and one pass over the tree
// is enough.
namespace churnlab {
namespace {

// Gauss-Legendre on [0, 1], exact up to degree 7.
using AtPoints = std::array<double, 4>;
constexpr AtPoints kPoints = {0.06943184420297371, 0.33000947820757187, 0.6699905217924281,
                              0.9305681557970262};
constexpr AtPoints kWeights = {0.17392742256872692, 0.32607257743127305, 0.32607257743127305,
                               0.17392742256872692};

// What the splits on one feature let through, so far down a path.
struct Passage {
  double unknown = 1;
  double known = 1;

  [[nodiscard]] double At(double t) const { return unknown + (known - unknown) * t; }
  [[nodiscard]] double RelativeSlope(double t) const { return (known - unknown) / At(t); }
};

struct Walk {
  // The leaves' values under `index`, summed by their weights. `share` is the node's of the cover.
  AtPoints Visit(int32_t index, const AtPoints& weight, double share) {
    const Forest::Node& node = forest.nodes[index];
    AtPoints total{};
    if (node.feature == Forest::Node::kLeaf) {
      values.back() += share * node.value;
      for (size_t q = 0; q < total.size(); ++q) total[q] = weight[q] * node.value;
      return total;
    }
    const Passage above = passages[node.feature];
    const int32_t taken = node.GoesLeft(row[node.feature]) ? node.left : node.right;
    for (const int32_t child : {node.left, node.right}) {
      const double part = std::max(double{forest.nodes[child].cover} / node.cover, 1e-30);
      const Passage below{above.unknown * part, child == taken ? above.known : 0};
      passages[node.feature] = below;
      AtPoints next{};
      for (size_t q = 0; q < next.size(); ++q)
        next[q] = weight[q] * below.At(kPoints[q]) / above.At(kPoints[q]);
      const AtPoints under = Visit(child, next, share * part);
      // An earlier split on the feature has counted these leaves at its own slope.
      for (size_t q = 0; q < total.size(); ++q) {
        values[node.feature] += kWeights[q] * under[q] *
                                (below.RelativeSlope(kPoints[q]) - above.RelativeSlope(kPoints[q]));
        total[q] += under[q];
      }
    }
    passages[node.feature] = above;
    return total;
  }

  const Forest& forest;
  std::span<const float> row;
  std::vector<Passage> passages;
  std::vector<double> values;
};

}  // namespace

std::vector<double> TreeShap(const Forest& forest, std::span<const float> row) {
  Walk walk{forest, row, std::vector<Passage>(row.size()), std::vector<double>(row.size() + 1)};
  walk.values.back() = forest.base_logit;
  for (const int32_t root : forest.roots) walk.Visit(root, {1, 1, 1, 1}, 1);
  return walk.values;
}

}  // namespace churnlab
