#include "math/survival/cox.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "base/parallel.h"

namespace churnlab {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Adds the outer products of many vectors, a block at a time.
class OuterProducts {
 public:
  explicit OuterProducts(Index size) : block_(size, kBlock), sum_(MatrixXd::Zero(size, size)) {}

  template <typename Vector>
  void Add(const Vector& vector) {
    block_.col(filled_) = vector;
    if (++filled_ == kBlock) Flush();
  }
  MatrixXd Sum() {
    Flush();
    return sum_.selfadjointView<Eigen::Lower>();
  }

 private:
  static constexpr Index kBlock = 128;

  void Flush() {
    block_.rightCols(kBlock - filled_).setZero();
    sum_.selfadjointView<Eigen::Lower>().rankUpdate(block_);
    filled_ = 0;
  }

  MatrixXd block_;
  MatrixXd sum_;
  Index filled_ = 0;
};

struct Likelihood {
  double log = 0;
  VectorXd score{};
  MatrixXd information{};
};

class PartialLikelihood {
 public:
  PartialLikelihood(std::span<const float> design, const RiskSets& sets, const Context& context)
      : context_(context),
        design_(design),
        sets_(sets),
        width_(std::ssize(design) / std::ssize(sets.stays)),
        by_end_(LatestFirst(sets.ends)),
        by_first_(LatestFirst(sets.firsts)) {}

  [[nodiscard]] Index width() const { return width_; }

  [[nodiscard]] Likelihood At(const VectorXd& coefficients) const {
    constexpr double kLargestLogRisk = 200;
    std::vector<double> risks(sets_.stays.size());
    std::vector<Likelihood> parts(kParts, {.score = VectorXd::Zero(width_)});
    InParts([&](size_t part, size_t first, size_t end) {
      double log = 0;
      for (size_t i = first; i < end; ++i) {
        const double log_risk =
            std::clamp(Row(i).dot(coefficients), -kLargestLogRisk, kLargestLogRisk);
        risks[i] = std::exp(log_risk);
        if (sets_.stays[i].left()) log += log_risk;
      }
      parts[part].log = log;
    });
    const BaselineHazard baseline(sets_, risks);
    InParts([&](size_t part, size_t first, size_t end) {
      OuterProducts squares(width_);
      VectorXd score = VectorXd::Zero(width_);
      VectorXd row(width_);
      for (size_t i = first; i < end; ++i) {
        const double expected = risks[i] * baseline.Exposure(i);
        row = Row(i);
        score += ((sets_.stays[i].left() ? 1 : 0) - expected) * row;
        squares.Add(std::sqrt(expected) * row);
      }
      parts[part].score = score;
      parts[part].information = squares.Sum();
    });
    Likelihood at{.score = VectorXd::Zero(width_)};
    at.information = -SquaredMeans(baseline, risks, at.log);
    for (const Likelihood& part : parts) {
      at.log += part.log;
      at.score += part.score;
      at.information += part.information;
    }
    return at;
  }

 private:
  // The same at any number of threads, so that the sums are too.
  static constexpr size_t kParts = 8;

  void InParts(const std::function<void(size_t, size_t, size_t)>& work) const {
    constexpr size_t kWorthThreads = 10'000;
    const size_t count = sets_.stays.size();
    ParallelFor(
        context_, kParts,
        [&](size_t part) { work(part, part * count / kParts, (part + 1) * count / kParts); },
        count < kWorthThreads ? 1 : kParts);
  }

  // The stays with a place above 0.
  static std::vector<uint32_t> LatestFirst(const std::vector<uint32_t>& places) {
    std::vector<uint32_t> later(std::ranges::max(places) + 1);
    for (const uint32_t place : places) ++later[place];
    std::exclusive_scan(later.rbegin(), later.rend(), later.rbegin(), uint32_t{0});
    std::vector<uint32_t> order(later[0]);
    for (uint32_t i = 0; i < places.size(); ++i) {
      if (places[i] > 0) order[later[places[i]]++] = i;
    }
    return order;
  }

  using Floats = Eigen::Map<const Eigen::VectorXf>;
  [[nodiscard]] auto Row(size_t i) const -> decltype(std::declval<Floats>().cast<double>()) {
    return Floats(&design_[i * width_], width_).cast<double>();
  }

  // Sums, over the leavers, the outer product of their risk set's mean, and takes the logs of the
  // sets' risks off `log`. The means of one time's leavers lie in a plane, so two vectors hold all.
  MatrixXd SquaredMeans(const BaselineHazard& baseline, const std::vector<double>& risks,
                        double& log) const {
    OuterProducts means(width_);
    VectorXd at_risk = VectorXd::Zero(width_);
    VectorXd leaving(width_);
    auto joins = by_end_.begin();
    auto goes = by_first_.begin();
    for (size_t t = sets_.times.size(); t-- > 0;) {
      leaving.setZero();
      for (; joins != by_end_.end() && sets_.ends[*joins] > t; ++joins) {
        at_risk += risks[*joins] * Row(*joins);
        if (sets_.stays[*joins].left()) leaving += risks[*joins] * Row(*joins);
      }
      for (; goes != by_first_.end() && sets_.firsts[*goes] > t; ++goes)
        at_risk -= risks[*goes] * Row(*goes);
      double plain = 0;
      double mixed = 0;
      double squared = 0;
      for (uint32_t k = 0; k < sets_.leavers[t]; ++k) {
        const double gone = static_cast<double>(k) / sets_.leavers[t];
        const double risk = baseline.at_risk()[t] - gone * baseline.leaving()[t];
        log -= std::log(risk);
        plain += 1 / (risk * risk);
        mixed += gone / (risk * risk);
        squared += gone * gone / (risk * risk);
      }
      means.Add(std::sqrt(plain) * (at_risk - mixed / plain * leaving));
      if (sets_.leavers[t] > 1)
        means.Add(std::sqrt(std::max(squared - mixed / plain * mixed, 0.0)) * leaving);
    }
    return means.Sum();
  }

  const Context& context_;
  std::span<const float> design_;
  const RiskSets& sets_;
  Index width_;
  std::vector<uint32_t> by_end_, by_first_;
};

// Eliminates the terms in order, so that of two that say the same the first is kept.
std::vector<CoxFit::Term> FindRedundant(MatrixXd information) {
  const VectorXd whole = information.diagonal();
  std::vector<CoxFit::Term> terms;
  for (Index j = 0; j < whole.size(); ++j) {
    const bool is_new = information(j, j) > 1e-8 * std::max(whole[j], 1.0);
    terms.push_back(is_new ? CoxFit::Term::kFree : CoxFit::Term::kRedundant);
    const VectorXd column = information.col(j);
    if (is_new) information -= column * column.transpose() / column[j];
  }
  return terms;
}

// The log posterior. A redundant term is cut off from the rest.
Likelihood WithPriors(Likelihood at, const VectorXd& coefficients,
                      const std::vector<CoxFit::Term>& terms) {
  constexpr double kPriorPrecision = 1;
  for (Index j = 0; j < coefficients.size(); ++j) {
    if (terms[j] == CoxFit::Term::kFree) continue;
    if (terms[j] == CoxFit::Term::kRedundant) {
      at.information.row(j).setZero();
      at.information.col(j).setZero();
      at.score[j] = 0;
    }
    at.log -= kPriorPrecision * coefficients[j] * coefficients[j] / 2;
    at.score[j] -= kPriorPrecision * coefficients[j];
    at.information(j, j) += kPriorPrecision;
  }
  return at;
}

}  // namespace

CoxFit FitCox(std::span<const float> design, const RiskSets& sets, const Context& context) {
  constexpr int kMostSteps = 100;
  constexpr double kLargestError = 10;
  constexpr size_t kFewestLeaversEach = 3;
  if (design.empty()) return {};
  const PartialLikelihood likelihood(design, sets, context);
  const Index width = likelihood.width();
  VectorXd coefficients = VectorXd::Zero(width);
  Likelihood at = likelihood.At(coefficients);
  std::vector<CoxFit::Term> terms = FindRedundant(at.information);
  if (std::accumulate(sets.leavers.begin(), sets.leavers.end(), size_t{0}) <
      kFewestLeaversEach * std::ranges::count(terms, CoxFit::Term::kFree))
    std::ranges::replace(terms, CoxFit::Term::kFree, CoxFit::Term::kShrunk);
  VectorXd errors;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    context.ThrowIfCancelled();
    const Likelihood here = WithPriors(at, coefficients, terms);
    const MatrixXd covariance = here.information.ldlt().solve(MatrixXd::Identity(width, width));
    errors = covariance.diagonal().cwiseAbs().cwiseSqrt();
    // A coefficient that runs off to infinity takes its error with it.
    const std::vector<CoxFit::Term> before = terms;
    for (Index j = 0; j < width; ++j) {
      if (terms[j] == CoxFit::Term::kFree && !(errors[j] > 0 && errors[j] < kLargestError))
        terms[j] = CoxFit::Term::kShrunk;
    }
    if (terms != before) continue;
    VectorXd step = covariance * here.score;
    // This is the squared length of the step, in standard errors.
    const double gain = step.dot(here.score);
    if (!(gain > 1e-9)) break;
    bool rises = false;
    for (int halvings = 0; halvings < 20 && !rises; ++halvings, step /= 2) {
      const VectorXd next = coefficients + step;
      Likelihood there = likelihood.At(next);
      rises = there.information.allFinite() &&
              WithPriors(there, next, terms).log >= here.log - 1e-11 * std::abs(here.log);
      if (rises) std::tie(coefficients, at) = std::pair(next, std::move(there));
    }
    if (!rises) break;
  }
  return {
      {coefficients.begin(), coefficients.end()}, {errors.begin(), errors.end()}, terms, at.log};
}

}  // namespace churnlab
