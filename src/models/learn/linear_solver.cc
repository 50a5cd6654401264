#include "models/learn/linear_solver.h"

#include <Eigen/SparseCore>
#include <array>
#include <optional>

#include "math/metrics/logistic.h"

namespace churnlab {
namespace {

using Eigen::VectorXd;
using Matrix = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, int32_t>>;

Matrix View(const SparseRows& rows, Eigen::Index columns) {
  return {std::ssize(rows.starts) - 1, columns,
          std::ssize(rows.values),     rows.starts.data(),
          rows.columns.data(),         rows.values.data()};
}

struct RowLoss {
  double value;
  double pull;
  double curvature;
};

RowLoss LogLoss(double logit, int8_t label) {
  const double risk = Sigmoid(logit);
  return {LossAtLogit(logit, label), label - risk, risk * (1 - risk)};
}

RowLoss SquaredHinge(double score, int8_t label) {
  const double sign = label == 1 ? 1 : -1;
  const double shortfall = std::max(1 - sign * score, 0.0);
  return {shortfall * shortfall, 2 * sign * shortfall, shortfall > 0 ? 2.0 : 0};
}

// Conjugate gradients with a diagonal preconditioner. It only multiplies by the Hessian, since a
// wide table's would not fit.
template <typename Multiply>
VectorXd SolveRoughly(const Multiply& hessian_times, const VectorXd& diagonal, VectorXd residual) {
  VectorXd solution = VectorXd::Zero(residual.size());
  VectorXd direction = residual.cwiseQuotient(diagonal);
  double size = residual.dot(direction);
  const double small_enough = 1e-3 * size;
  for (int i = 0; i < 100 && size > small_enough; ++i) {
    const VectorXd bent = hessian_times(direction);
    const double length = size / direction.dot(bent);
    solution += length * direction;
    residual -= length * bent;
    const VectorXd scaled = residual.cwiseQuotient(diagonal);
    const double next_size = residual.dot(scaled);
    direction = scaled + next_size / size * direction;
    size = next_size;
  }
  return solution;
}

// Each row is used twice while it is in the cache.
VectorXd HessianTimes(const SparseRows& design, const VectorXd& curvature, const VectorXd& v) {
  VectorXd product = VectorXd::Zero(v.size());
  const int32_t* const columns = design.columns.data();
  const double* const values = design.values.data();
  for (Eigen::Index row = 0; row < curvature.size(); ++row) {
    const int32_t first = design.starts[row];
    const int32_t end = design.starts[row + 1];
    // Several sums, so that no addition waits for the last.
    std::array<double, 4> sums{};
    int32_t at = first;
    for (; at + 4 <= end; at += 4) {
      for (int32_t k = 0; k < 4; ++k) sums[k] += values[at + k] * v[columns[at + k]];
    }
    for (; at < end; ++at) sums[0] += values[at] * v[columns[at]];
    const double scale = curvature[row] * (sums[0] + sums[1] + sums[2] + sums[3]);
    for (at = first; at < end; ++at) product[columns[at]] += scale * values[at];
  }
  return product;
}

// The rows' part of the Hessian. Where a row has few terms, forming it costs less than a few
// products with the whole design.
std::optional<Eigen::MatrixXd> SmallHessian(const SparseRows& design, Eigen::Index weights,
                                            const VectorXd& curvature) {
  constexpr size_t kMostTerms = 100;
  if (design.values.size() > kMostTerms * design.rows() ||
      weights * weights > std::ssize(design.values))
    return std::nullopt;
  Eigen::MatrixXd upper = Eigen::MatrixXd::Zero(weights, weights);
  for (Eigen::Index row = 0; row < curvature.size(); ++row) {
    const int32_t first = design.starts[row];
    for (int32_t a = first; a < design.starts[row + 1]; ++a) {
      double* const column = upper.col(design.columns[a]).data();
      const double scale = curvature[row] * design.values[a];
      for (int32_t b = first; b <= a; ++b) column[design.columns[b]] += scale * design.values[b];
    }
  }
  return upper.selfadjointView<Eigen::Upper>();
}

}  // namespace

// Truncated Newton, with the step halved until the objective falls.
void SolveLinear(const SparseRows& design, std::span<const int8_t> labels,
                 const SparseRows& penalty, double strength, std::vector<double>& weights,
                 const Context& context, LinearLoss loss) {
  Eigen::Map<VectorXd> w(weights.data(), std::ssize(weights));
  const Matrix x = View(design, w.size());
  const Matrix p = View(penalty, w.size());
  const auto rows = static_cast<double>(labels.size());
  // How the loss falls and bends with each row's score, where it was last measured.
  VectorXd pulls(x.rows());
  VectorXd curvature(x.rows());
  const auto objective_at = [&](const VectorXd& at) {
    const VectorXd scores = x * at;
    double total = strength * (p * at).squaredNorm() / 2;
    for (Eigen::Index i = 0; i < x.rows(); ++i) {
      const double weight = labels[i] == 1 ? loss.churner_weight : 1;
      const RowLoss row = (loss.squared_hinge ? SquaredHinge : LogLoss)(scores[i], labels[i]);
      total += weight * row.value;
      pulls[i] = weight * row.pull;
      curvature[i] = weight * row.curvature + 1e-9;
    }
    return total;
  };
  const VectorXd penalty_diagonal =
      strength * (p.cwiseAbs2().transpose() * VectorXd::Ones(p.rows()));

  double objective = objective_at(w);
  for (int iteration = 0; iteration < 50; ++iteration) {
    const VectorXd downhill = x.transpose() * pulls - strength * (p.transpose() * (p * w));
    const std::optional<Eigen::MatrixXd> hessian = SmallHessian(design, w.size(), curvature);
    const auto hessian_times = [&](const VectorXd& v) -> VectorXd {
      context.ThrowIfCancelled();
      const VectorXd penalised = strength * (p.transpose() * (p * v));
      if (hessian) return *hessian * v + penalised;
      return HessianTimes(design, curvature, v) + penalised;
    };
    VectorXd step = SolveRoughly(
        hessian_times, x.cwiseAbs2().transpose() * curvature + penalty_diagonal, downhill);
    double next = objective_at(w + step);
    for (int halving = 0; halving < 30 && next > objective; ++halving)
      next = objective_at(w + (step /= 2));
    w += step;
    if (objective - next < 1e-6 * rows) break;
    objective = next;
  }
}

}  // namespace churnlab
