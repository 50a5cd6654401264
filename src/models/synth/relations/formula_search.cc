#include "models/synth/relations/formula_search.h"

#include <cmath>
#include <map>

#include "base/parallel.h"
#include "base/random/stream.h"
#include "models/synth/number_form.h"
#include "models/synth/relations/linear.h"

namespace churnlab {
namespace {

using Kind = Formula::Kind;

constexpr size_t kFewestRowsForFormula = 20;
// The network learns looser ties by itself.
constexpr double kLeastGain = 1.5;
// A second operand must earn its place.
constexpr double kOperandCost = 0.3;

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

// The search for one column's links.
class Search {
 public:
  Search(const Cells& cells, size_t result, const RowList& sample, const RandomStream& stream)
      : cells_(cells),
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
    const double step = std::max(resolution_, FindGrid(cells.specs[result], Take(own_, present_)));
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
      dithered_.push_back(own_[row] + step * (stream.Uniform(row) - 0.5));
    }
  }

  std::vector<Link> Run(const std::vector<size_t>& others) {
    if (surprises_.empty()) return {};
    const auto is_date = [&](size_t column) {
      return cells_.specs[column].type == ColumnType::kDate;
    };
    if (const auto sum = FindExactSum(cells_, result_, others, telling_)) TryEqual(*sum);
    for (const size_t a : others) {
      if (is_date(a) == is_date(result_)) {
        TryEqual(Formula::Copy(a));
        if (Follows(Formula::Copy(a))) TryNear(Formula::Copy(a));
      }
      if (is_date(a) || is_date(result_)) continue;
      for (const size_t b : others) {
        if (b != a && !is_date(b)) TryPair(static_cast<int>(a), static_cast<int>(b));
      }
    }
    return std::move(links_);
  }

 private:
  void TryPair(int a, int b) {
    std::vector<Formula> formulas = {{Kind::kSum, {a, b}, {1, -1}}, {Kind::kRatio, {a, b}, {1}}};
    if (a < b)
      formulas.insert(formulas.end(),
                      {{Kind::kSum, {a, b}, {1, 1}}, {Kind::kProduct, {a, b}, {1}}});
    for (Formula& formula : formulas) {
      if (!Follows(formula)) continue;
      TryNear(formula);
      if (formula.kind != Kind::kSum) formula.weights = {TypicalFactor(formula)};
      TryEqual(formula);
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

  // Such as 100, for a percentage.
  [[nodiscard]] double TypicalFactor(const Formula& formula) const {
    std::vector<double> factors;
    for (const size_t row : telling_) {
      if (const double factor = own_[row] / formula(cells_.Row(row)); std::isfinite(factor))
        factors.push_back(factor);
    }
    if (factors.empty()) return 1;
    std::ranges::sort(factors);
    const size_t middle = factors.size() / 2;
    return Shortest(factors[middle],
                    (factors[middle + middle / 2] - factors[middle / 2]) / 2 + 1e-12);
  }

  void TryEqual(const Formula& formula) {
    size_t defined = 0;
    size_t hits = 0;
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
        gain += surprises_[i];
      }
      if (RoundsTo(previous, own_[present_[i]], resolution_)) by_chance += surprises_[i];
      previous = computed;
    }
    constexpr double kLeastEvidence = 30;
    if (gain - by_chance < kLeastEvidence) return;
    const double mean_gain = gain / static_cast<double>(present_.size());
    if (hits == defined && HoldsThroughout(formula)) {
      // Of equal formulas, the shortest wins.
      const double cost = 1e-6 * static_cast<double>(formula.operands.size());
      links_.push_back({result_, Link::Kind::kExact, formula, mean_gain - cost});
    } else if (const bool copy = formula.operands.size() == 1;
               cells_.continuous[result_] &&
               (copy ? gain > 3 * by_chance &&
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
    if (!cells_.continuous[result_]) return;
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

  const Cells& cells_;
  size_t result_;
  const std::vector<double>& own_;
  double resolution_;
  // The sampled rows that have a value, and minus the log of its share.
  RowList present_;
  std::vector<double> surprises_;
  // Some of them, and their values with ties spread out.
  RowList telling_;
  std::vector<double> dithered_;
  std::vector<Link> links_;
};

}  // namespace

std::vector<Link> FindLinks(const Cells& cells, const Context& context) {
  constexpr size_t kMostRows = 4000;
  // Columns times pairs of operands. A wide table's columns are tried with their neighbours.
  constexpr double kMostTriples = 500'000;
  RowList sample = AllRows(cells.rows());
  Shuffle(sample, {context.seed(), Purpose::kRelations});
  sample.resize(std::min(sample.size(), kMostRows));
  RowList numeric = AllRows(cells.width());
  std::erase_if(numeric, [&](size_t column) { return !cells.IsNumeric(column); });
  std::vector<std::vector<Link>> found(numeric.size());
  ParallelFor(context, numeric.size(), [&](size_t i) {
    const size_t reach = std::min(
        numeric.size(),
        static_cast<size_t>(std::sqrt(kMostTriples / static_cast<double>(numeric.size()))));
    const size_t first = std::min(i - std::min(i, reach / 2), numeric.size() - reach);
    RowList others(numeric.data() + first, numeric.data() + first + reach);
    std::erase(others, numeric[i]);
    found[i] =
        Search(cells, numeric[i], sample, {context.seed(), Purpose::kRelations, 1}).Run(others);
  });
  std::vector<Link> links = Concatenate(found);
  std::ranges::stable_sort(links, std::greater(), [](const Link& link) {
    return std::pair(link.kind == Link::Kind::kExact, link.gain);
  });
  return links;
}

}  // namespace churnlab
