#include "data/events/quasi_newton.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace churnlab {
namespace {

using Direction = std::vector<double>;
using Curvature = std::vector<Direction>;

double Dot(const Direction& u, const Direction& v) {
  return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
}

Direction Times(const Curvature& matrix, const Direction& v) {
  Direction product;
  for (const Direction& row : matrix) product.push_back(Dot(row, v));
  return product;
}

// The BFGS update of an inverse Hessian, after a step that changed the gradient by `change`.
void UpdateInverse(const Direction& step, const Direction& change, Curvature& inverse) {
  const double bend = Dot(step, change);
  if (bend <= 0) return;
  const Direction mapped = Times(inverse, change);
  const double weight = (1 + Dot(change, mapped) / bend) / bend;
  for (size_t i = 0; i < step.size(); ++i) {
    for (size_t j = 0; j < step.size(); ++j)
      inverse[i][j] +=
          weight * step[i] * step[j] - (mapped[i] * step[j] + step[i] * mapped[j]) / bend;
  }
}

}  // namespace

std::vector<double> Minimise(const std::function<Slope(const std::vector<double>&)>& loss_at,
                             std::vector<double> start) {
  constexpr int kMostTries = 200;
  Direction at = std::move(start);
  Slope loss = loss_at(at);
  Curvature inverse(at.size(), Direction(at.size()));
  for (size_t i = 0; i < at.size(); ++i) inverse[i][i] = 1;
  double share = 1;
  for (int tries = 0; tries < kMostTries && Dot(loss.gradient, loss.gradient) > 1e-11; ++tries) {
    Direction step = Times(inverse, loss.gradient);
    const double scale = -share / std::max(1.0, std::sqrt(Dot(step, step)));
    Direction next = at;
    for (size_t i = 0; i < step.size(); ++i) next[i] += step[i] *= scale;
    const Slope there = loss_at(next);
    if (!(there.value < loss.value)) {
      share /= 2;
      if (share < 1e-4) break;
      continue;
    }
    Direction change = there.gradient;
    for (size_t i = 0; i < change.size(); ++i) change[i] -= loss.gradient[i];
    UpdateInverse(step, change, inverse);
    at = next;
    loss = there;
    share = 1;
  }
  return at;
}

}  // namespace churnlab
