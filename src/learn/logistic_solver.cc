#include "learn/logistic_solver.h"

#include <Eigen/SparseCore>

#include "metrics/logistic.h"

namespace churnlab {
namespace {

using Eigen::VectorXd;
using Matrix = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, int64_t>>;

Matrix View(const SparseRows& rows, Eigen::Index columns) {
  return {std::ssize(rows.starts) - 1, columns,
          std::ssize(rows.values),     rows.starts.data(),
          rows.columns.data(),         rows.values.data()};
}

// Conjugate gradients with a diagonal preconditioner. The Hessian is only ever multiplied, never
// formed: a wide table's would not fit.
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

}  // namespace

// Truncated Newton, with the step halved until the objective falls.
void SolveLogistic(const SparseRows& design, std::span<const int8_t> labels,
                   const SparseRows& penalty, double strength, std::vector<double>& weights,
                   const Context& context) {
  Eigen::Map<VectorXd> w(weights.data(), std::ssize(weights));
  const Matrix x = View(design, w.size());
  const Matrix p = View(penalty, w.size());
  const VectorXd y =
      Eigen::Map<const Eigen::Matrix<int8_t, Eigen::Dynamic, 1>>(labels.data(), std::ssize(labels))
          .cast<double>();
  const auto rows = static_cast<double>(labels.size());
  const auto objective_at = [&](const VectorXd& at) {
    const VectorXd logits = x * at;
    return rows * MeanLossAtLogits<double>({logits.data(), labels.size()}, labels) +
           strength * (p * at).squaredNorm() / 2;
  };
  const VectorXd penalty_diagonal =
      strength * (p.cwiseAbs2().transpose() * VectorXd::Ones(p.rows()));

  double objective = objective_at(w);
  for (int iteration = 0; iteration < 50; ++iteration) {
    const VectorXd risks = (x * w).unaryExpr(&Sigmoid);
    const VectorXd curvature = risks.array() * (1 - risks.array()) + 1e-9;
    const VectorXd downhill = x.transpose() * (y - risks) - strength * (p.transpose() * (p * w));
    const auto hessian_times = [&](const VectorXd& v) -> VectorXd {
      context.ThrowIfCancelled();
      return x.transpose() * curvature.cwiseProduct(x * v) + strength * (p.transpose() * (p * v));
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
