#include "models/synth/rules/formula_search.h"

#include <cmath>
#include <map>

#include "base/parallel.h"
#include "base/random/stream.h"
#include "models/synth/number_form.h"
#include "models/synth/rules/linear.h"

namespace churnlab {
namespace {

using Kind = Formula::Kind;

constexpr size_t kFewestRowsForFormula = 20;
// The network learns looser ties by itself.
constexpr double kLeastGain = 1.5;
// A second operand must earn its place.
constexpr double kOperandCost = 0.3;
// A formula may miss a quarter of the rows, and a few rows can show more by chance.
constexpr double kMostQuickMisses = 0.4;

bool IsCopy(const Formula& formula) {
  return formula.kind == Kind::kSum && formula.weights == std::vector{1.0} && formula.offset == 0 &&
         formula.rounding == Formula::Rounding::kNone;
}

// Vasicek's estimate of differential entropy, from the spacing of sorted values.
double Entropy(std::vector<double> values) {
  constexpr size_t kSpan = 4;
  std::ranges::sort(values);
  double sum = 0;
  for (size_t i = kSpan; i < values.size(); ++i)
    sum += std::log(std::max(values[i] - values[i - kSpan], 1e-300));
  return sum / static_cast<double>(values.size() - kSpan) +
         std::log(static_cast<double>(values.size()) / kSpan);
}

// The search for one column's links. Only if `near` does it try those that leave a rest.
class Search {
 public:
  Search(const CellGrid& cells, size_t result, const RowList& sample, const RandomStream& stream,
         bool near)
      : cells_(cells),
        near_(near),
        result_(result),
        own_(cells.values[result]),
        resolution_(Resolution(cells.specs[result])) {
    std::map<double, size_t> counts;
    for (const size_t row : sample) {
      if (std::isnan(own_[row])) continue;
      ++counts[own_[row]];
      present_.push_back(row);
    }
    if (present_.size() < kFewestRowsForFormula || counts.size() < 2) return;
    step_ = std::max(resolution_, FindGrid(cells.specs[result], Take(own_, present_)));
    for (const size_t row : present_) {
      surprises_.push_back(
          std::log(static_cast<double>(present_.size()) / static_cast<double>(counts[own_[row]])));
      // A common value says little of a formula, and has a state of its own.
      constexpr size_t kEnoughRows = 600;
      if (cells.continuous[result] &&
          (20 * counts[own_[row]] > present_.size() && counts.size() > 30))
        continue;
      if (telling_.size() == kEnoughRows) continue;
      telling_.push_back(row);
      dithered_.push_back(own_[row] + step_ * (stream.Uniform(row) - 0.5));
    }
  }

  std::vector<Link> Run(const std::vector<size_t>& others) {
    if (surprises_.empty()) return {};
    const auto is_date = [&](size_t column) {
      return cells_.specs[column].type == ColumnType::kDate;
    };
    TrySums(others);
    for (const size_t a : others) {
      if (is_date(a) == is_date(result_)) {
        TryEqual(Formula::Copy(a));
        if (Follows(Formula::Copy(a))) {
          TryNear(Formula::Copy(a));
          if (!is_date(a)) TryScaled(Formula::Copy(a));
        }
      }
      if (is_date(a) || is_date(result_)) continue;
      for (const size_t b : others) {
        if (b != a && !is_date(b)) TryPair(static_cast<int>(a), static_cast<int>(b));
      }
    }
    return std::move(links_);
  }

 private:
  // One exception spoils a regression, so it is also tried on a few short runs of rows.
  void TrySums(const std::vector<size_t>& others) {
    constexpr size_t kRunRows = 48;
    constexpr size_t kRuns = 8;
    std::optional<Formula> sum = FindExactSum(cells_, result_, others, telling_);
    for (size_t run = 0; !sum && near_ && run < kRuns && (run + 2) * kRunRows <= telling_.size();
         ++run) {
      const size_t* first = &telling_[run * kRunRows];
      sum = FindExactSum(cells_, result_, others, {first, first + kRunRows});
      if (sum && QuickMissRate(*sum) >= kMostQuickMisses) sum.reset();
    }
    if (sum) TryEqual(*sum);
  }

  // On the last few rows only.
  [[nodiscard]] double QuickMissRate(const Formula& formula) const {
    constexpr size_t kRows = 40;
    const auto rows = std::span(telling_).last(std::min(kRows, telling_.size()));
    const auto misses = std::ranges::count_if(rows, [&](size_t row) {
      const double computed = formula(cells_.Row(row));
      return std::isfinite(computed) && !RoundsTo(computed, own_[row], resolution_);
    });
    return rows.empty() ? 1 : static_cast<double>(misses) / static_cast<double>(rows.size());
  }

  // The formula, which has a weight of 1, times a factor and rounded as points or prices are.
  void TryScaled(Formula formula) {
    using Rounding = Formula::Rounding;
    const Formula unscaled = formula;
    formula.step = step_;
    std::optional<Formula> best;
    double fewest_misses = kMostQuickMisses;
    for (const auto& [rounding, lost] :
         {std::pair(Rounding::kNearest, 0.0), {Rounding::kDown, 0.5}, {Rounding::kUp, -0.5}}) {
      // Every column is rounded to its own decimals.
      formula.rounding =
          rounding == Rounding::kNearest && step_ == resolution_ ? Rounding::kNone : rounding;
      const auto [factor, margin] = TypicalFactor(unscaled, lost * step_);
      for (const double weight :
           {Shortest(factor, margin), 1 / Shortest(1 / factor, margin / factor / factor)}) {
        formula.weights = {weight};
        if (!std::isfinite(weight)) continue;
        if (const double misses = QuickMissRate(formula); misses < fewest_misses) {
          fewest_misses = misses;
          best = formula;
        }
      }
    }
    if (best && !IsCopy(*best)) TryEqual(*best);
  }

  void TryPair(int a, int b) {
    std::vector<Formula> formulas = {{Kind::kSum, {a, b}, {1, -1}}, {Kind::kRatio, {a, b}, {1}}};
    if (a < b)
      formulas.insert(formulas.end(),
                      {{Kind::kSum, {a, b}, {1, 1}}, {Kind::kProduct, {a, b}, {1}}});
    for (Formula& formula : formulas) {
      if (!Follows(formula)) continue;
      TryNear(formula);
      if (formula.kind == Kind::kSum) {
        TryEqual(formula);
      } else {
        TryScaled(formula);
      }
    }
  }

  // A quick test that most formulas fail: it mostly rises and falls with the column.
  [[nodiscard]] bool Follows(const Formula& formula) const {
    constexpr size_t kSteps = 80;
    size_t agreed = 0;
    size_t opposed = 0;
    for (size_t i = 1; i < telling_.size() && agreed < kSteps; ++i) {
      const size_t a = telling_[i - 1];
      const size_t b = telling_[i];
      if (own_[a] == own_[b]) continue;
      const double change = formula(cells_.Row(a)) - formula(cells_.Row(b));
      if (!std::isfinite(change)) continue;
      ++(change * (own_[a] - own_[b]) > 0 ? agreed : opposed);
      if (opposed > 5 + agreed / 6) return false;
    }
    return agreed > 3 * opposed;
  }

  // Such as 100, for a percentage, and how far it may be out. `lost` is what rounding takes off.
  [[nodiscard]] std::pair<double, double> TypicalFactor(const Formula& formula, double lost) const {
    constexpr size_t kRows = 200;
    std::vector<double> factors;
    for (const size_t row : std::span(telling_).first(std::min(kRows, telling_.size()))) {
      if (const double factor = (own_[row] + lost) / formula(cells_.Row(row));
          std::isfinite(factor))
        factors.push_back(factor);
    }
    if (factors.empty()) return {1, 0};
    std::ranges::sort(factors);
    const size_t middle = factors.size() / 2;
    return {factors[middle], (factors[middle + middle / 2] - factors[middle / 2]) / 2 + 1e-12};
  }

  void TryEqual(const Formula& formula) {
    size_t defined = 0;
    size_t hits = 0;
    // A rate that a few customers have is theirs, however many rows show it.
    HolderCount keepers;
    double gain = 0;
    // The same, with each row's formula set against another row's value.
    double by_chance = 0;
    double previous = NAN;
    for (size_t i = 0; i < present_.size(); ++i) {
      const double computed = formula(cells_.Row(present_[i]));
      if (!std::isfinite(computed)) continue;
      ++defined;
      if (RoundsTo(computed, own_[present_[i]], resolution_)) {
        ++hits;
        if (own_[present_[i]] != 0) keepers.Add(cells_.owners[present_[i]]);
        gain += surprises_[i];
      }
      if (RoundsTo(previous, own_[present_[i]], resolution_)) by_chance += surprises_[i];
      previous = computed;
    }
    constexpr double kLeastEvidence = 30;
    if (gain - by_chance < kLeastEvidence || !keepers.IsCommon()) return;
    const double mean_gain = gain / static_cast<double>(present_.size());
    if (hits == defined && HoldsThroughout(formula)) {
      // Of equal formulas, the shortest wins.
      const double cost =
          1e-6 * static_cast<double>(formula.operands.size() +
                                     (formula.rounding == Formula::Rounding::kNone ? 0 : 1));
      links_.push_back({result_, Link::Kind::kExact, formula, mean_gain - cost});
    } else if (cells_.continuous[result_] &&
               (IsCopy(formula) ? gain > 3 * by_chance &&
                                      gain - by_chance > 0.08 * static_cast<double>(present_.size())
                                : 4 * hits > 3 * defined && gain > 5 * by_chance)) {
      links_.push_back({result_, Link::Kind::kOften, formula, mean_gain});
    }
  }

  [[nodiscard]] bool HoldsThroughout(const Formula& formula) const {
    for (size_t row = 0; row < own_.size(); ++row) {
      const double computed = formula(cells_.Row(row));
      if (std::isfinite(computed) && !std::isnan(own_[row]) &&
          !RoundsTo(computed, own_[row], resolution_))
        return false;
    }
    return true;
  }

  void TryNear(const Formula& formula) {
    if (!near_ || !cells_.continuous[result_]) return;
    for (const bool times : {false, true}) {
      if (times && cells_.specs[result_].type == ColumnType::kDate) continue;
      std::vector<double> values, rests;
      double stretch = 0;
      for (size_t i = 0; i < telling_.size(); ++i) {
        const double base = formula(cells_.Row(telling_[i]));
        const double rest = times ? dithered_[i] / base : dithered_[i] - base;
        // Equal cells are another link's gain.
        if (!std::isfinite(base) || !std::isfinite(rest) ||
            RoundsTo(base, own_[telling_[i]], resolution_))
          continue;
        values.push_back(dithered_[i]);
        rests.push_back(rest);
        if (times) stretch += std::log(std::abs(base));
      }
      if (values.size() < std::max(kFewestRowsForFormula, telling_.size() / 4)) continue;
      const auto count = static_cast<double>(values.size());
      const double gain = Entropy(values) - Entropy(rests) - stretch / count -
                          kOperandCost * static_cast<double>(formula.operands.size() - 1);
      if (gain > kLeastGain + 3 / std::sqrt(count))
        links_.push_back(
            {result_, times ? Link::Kind::kTimesRest : Link::Kind::kPlusRest, formula, gain});
    }
  }

  const CellGrid& cells_;
  bool near_;
  size_t result_;
  const std::vector<double>& own_;
  double resolution_;
  // The least difference between two values.
  double step_ = 0;
  // The sampled rows that have a value, and minus the log of its share.
  RowList present_;
  std::vector<double> surprises_;
  // Some of them, and their values with ties spread out.
  RowList telling_;
  std::vector<double> dithered_;
  std::vector<Link> links_;
};

}  // namespace

RowList OperandsFor(const CellGrid& cells, size_t result) {
  // Columns times pairs of operands.
  constexpr double kMostTriples = 500'000;
  RowList numeric = AllRows(cells.width());
  std::erase_if(numeric, [&](size_t column) { return !cells.IsNumeric(column); });
  const size_t place = std::ranges::lower_bound(numeric, result) - numeric.begin();
  const size_t reach =
      std::min(numeric.size(),
               static_cast<size_t>(std::sqrt(kMostTriples / static_cast<double>(numeric.size()))));
  const size_t first = std::min(place - std::min(place, reach / 2), numeric.size() - reach);
  RowList others(numeric.data() + first, numeric.data() + first + reach);
  std::erase(others, result);
  return others;
}

std::optional<Formula> FindFormula(const CellGrid& cells, size_t result, const RowList& others,
                                   const RowList& rows) {
  const std::vector<Link> links =
      Search(cells, result, rows, {0, Purpose::kRelations}, /*near=*/false).Run(others);
  if (links.empty()) return std::nullopt;
  return std::ranges::max_element(links, {},
                                  [](const Link& link) {
                                    return link.gain -
                                           1e-3 * static_cast<double>(link.formula.operands.size());
                                  })
      ->formula;
}

std::vector<Link> FindLinks(const CellGrid& cells, const RowList& sample, const Context& context) {
  std::vector<std::vector<Link>> found(cells.width());
  ParallelFor(context, cells.width(), [&](size_t column) {
    if (column < cells.given || !cells.IsNumeric(column)) return;
    found[column] =
        Search(cells, column, sample, {context.seed(), Purpose::kRelations, 1}, /*near=*/true)
            .Run(OperandsFor(cells, column));
  });
  std::vector<Link> links = Concatenate(found);
  std::ranges::stable_sort(links, std::greater(), [](const Link& link) {
    return std::pair(link.kind == Link::Kind::kExact, link.gain);
  });
  return links;
}

}  // namespace churnlab
