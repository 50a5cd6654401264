#include "models/privacy/aim.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/parallel.h"
#include "base/stage.h"

namespace churnlab {
namespace {

// Of each round's cost. The rest pays for the pick.
constexpr double kCountingPart = 0.9;

// The expected sum of the absolute noise in so many counts.
double NoiseIn(size_t cells, double sigma) {
  return std::sqrt(2 / std::numbers::pi) * sigma * static_cast<double>(cells);
}

class Aim {
 public:
  Aim(Ledger& ledger, const AimTask& task, Context& context)
      : ledger_(ledger), task_(task), context_(context), fitter_(task.singles) {
    for (size_t a = 0; a < task.columns.size(); ++a) {
      AddCandidate({a});
      for (size_t b = a + 1; b < task.columns.size(); ++b) {
        AddCandidate({a, b});
        if (task.target && a != task.target && b != task.target) AddCandidate({a, b, *task.target});
      }
    }
  }

  AimResult Run() {
    constexpr int kRoundPasses = 40;
    constexpr int kLastPasses = 400;
    const Stage stage(context_, "fit", "Counting with noise");
    double cost = task_.count_share / kCountingPart;
    size_t rounds = 0;
    for (bool last = false; !last; ++rounds) {
      const double left = ledger_.budget().left();
      stage.Advance(1 - left);
      last = left < 2 * cost;
      if (last) cost = left;
      const Scope scope = Pick(cost, rounds);
      const NoisyCounts counted = ledger_.Count(
          InLedger(scope),
          {Expense::kCounting, last ? ledger_.budget().left() : kCountingPart * cost});
      const size_t index = fitter_.Add(scope, counted);
      const std::vector<double> before = fitter_.tree().Marginal(index);
      fitter_.Improve(last ? kLastPasses : kRoundPasses);
      const std::vector<double> after = fitter_.tree().Marginal(index);
      const double rows = fitter_.rows();
      double moved = 0;
      for (size_t cell = 0; cell < after.size(); ++cell)
        moved += rows * std::abs(after[cell] - before[cell]);
      // Nothing more can be learnt at this noise, so it is halved.
      if (moved <= NoiseIn(after.size(), counted.sigma)) cost *= 4;
    }
    return {fitter_.field(), fitter_.rows(), rounds};
  }

 private:
  [[nodiscard]] const std::vector<size_t>& sizes() const { return fitter_.field().sizes; }
  [[nodiscard]] bool HasTarget(const Scope& scope) const {
    return task_.target && std::ranges::binary_search(scope, *task_.target);
  }

  // A column with one bin has nothing to do with the others.
  void AddCandidate(Scope scope) {
    if (scope.size() > 1 && std::ranges::any_of(scope, [&](size_t v) { return sizes()[v] == 1; }))
      return;
    std::ranges::sort(scope);
    candidates_.push_back(std::move(scope));
  }

  [[nodiscard]] Scope InLedger(Scope scope) const {
    for (size_t& variable : scope) variable = task_.columns[variable];
    return scope;
  }

  // A miss counts half as much again where it involves the target.
  [[nodiscard]] int WeightOf(const Scope& scope) const {
    return scope.size() == 1 ? 1 : HasTarget(scope) ? 3 : 2;
  }

  // Those whose noise would be less than any possible miss. A wide table's take turns.
  [[nodiscard]] std::vector<Scope> Contenders(double sigma, size_t round) const {
    constexpr size_t kMostContenders = 600;
    std::vector<Scope> scopes = candidates_;
    const double most_missed = 2 * fitter_.rows();
    std::erase_if(scopes, [&](const Scope& scope) {
      return scope.size() > 1 && NoiseIn(CellsIn(scope, sizes()), sigma) > most_missed;
    });
    Shuffle(scopes, {context_.seed(), Purpose::kCandidates, static_cast<uint32_t>(round)});
    std::stable_partition(scopes.begin(), scopes.end(), [&](const Scope& scope) {
      return scope.size() == 1 || (scope.size() == 2 && HasTarget(scope));
    });
    scopes.resize(std::min(scopes.size(), kMostContenders));
    return scopes;
  }

  // The tree may grow with the budget spent, so that early picks leave room for later ones.
  [[nodiscard]] double MostCellsAfter(double cost) const {
    const double spent = std::min(1.0, 1 - ledger_.budget().left() + cost);
    return std::max(JunctionTree::CellsFor(sizes(), fitter_.field().scopes),
                    spent * kMostTreeCells);
  }

  [[nodiscard]] double CellsWith(const Scope& scope) const {
    std::vector<Scope> scopes = fitter_.field().scopes;
    scopes.push_back(scope);
    return JunctionTree::CellsFor(sizes(), scopes);
  }

  // The model's counts come from its rows, since most scopes are in no clique of its tree.
  Scope Pick(double cost, size_t round) {
    const double sigma = ledger_.SigmaAt(kCountingPart * cost);
    const double rows = fitter_.rows();
    const double drawn = std::round(std::clamp(2 * rows, 1e3, 2e5));
    const StateColumns sample =
        fitter_.tree().Draw(static_cast<size_t>(drawn), context_.seed(), round);
    const std::vector<Scope> scopes = Contenders(sigma, round);
    const double most_cells = MostCellsAfter(cost);
    std::vector<CountGuess> guesses(scopes.size());
    ParallelFor(context_, scopes.size(), [&](size_t i) {
      if (CellsWith(scopes[i]) > most_cells) return;
      std::vector<double> counts = CountCells(sample, scopes[i], sizes());
      for (double& count : counts) count *= rows / drawn;
      const double allowance = NoiseIn(counts.size(), sigma);
      guesses[i] = {InLedger(scopes[i]), std::move(counts), WeightOf(scopes[i]), allowance};
    });
    std::erase_if(guesses, [](const CountGuess& guess) { return guess.columns.empty(); });
    Scope picked =
        guesses[ledger_.PickWorst(guesses, {Expense::kChoosing, (1 - kCountingPart) * cost})]
            .columns;
    for (size_t& column : picked)
      column = std::ranges::lower_bound(task_.columns, column) - task_.columns.begin();
    return picked;
  }

  Ledger& ledger_;
  const AimTask& task_;
  Context& context_;
  FieldFitter fitter_;
  std::vector<Scope> candidates_;
};

}  // namespace

double FirstCountShare(double share, size_t columns) {
  constexpr size_t kMostRounds = 400;
  return kCountingPart * share / static_cast<double>(std::min(16 * columns, kMostRounds));
}

AimResult RunAim(Ledger& ledger, const AimTask& task, Context& context) {
  return Aim(ledger, task, context).Run();
}

}  // namespace churnlab
