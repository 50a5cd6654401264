// The classifiers that read a FeatureMatrix. Its numbers are floats, and SQL's are doubles.

#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <utility>

#include "models/predict/sql/logits.h"

namespace churnlab {
namespace {

// As FeatureEncoder::Encode, but not yet rounded to floats.
std::vector<Sql> EncodedFeatures(const FeatureEncoder& encoder, SqlCells& cells) {
  const SqlDialect& dialect = cells.query.dialect;
  std::vector<Sql> values;
  for (const FeatureEncoder::Feature& feature : encoder.features()) {
    const ColumnSpec& spec = cells.Spec(feature.name);
    const Sql blank = feature.fills_blanks ? "0"
                      : feature.levels > 0 ? "CAST(NULL AS INTEGER)"
                                           : Fill("CAST(NULL AS {})", dialect.double_type);
    std::vector<Sql> by_code;
    for (const float effect : feature.effects) by_code.push_back(dialect.Number(effect));
    for (const int32_t index : feature.indices)
      by_code.push_back(index < 0 ? blank : std::to_string(index));
    Sql value;
    if (spec.type == ColumnType::kCategory) {
      value = cells.ByLevel(spec, by_code, blank);
    } else if (feature.levels > 0) {
      value = Fill("CASE WHEN {0} >= 0.5 THEN {1} WHEN {0} < 0.5 THEN {2} ELSE {3} END",
                   cells.Number(spec), by_code[1], by_code[0], blank);
    } else {
      value =
          Fill("COALESCE({} - {}, {})", cells.Number(spec), dialect.Number(feature.centre), blank);
    }
    values.push_back(cells.query.Define("x", value));
  }
  return values;
}

// To the nearest float, by Veltkamp's splitting.
Sql Rounded(SqlQuery& query, const Sql& value) {
  return query.Define(
      "float", Fill("{0} * {1} - ({0} * {1} - {0})", value, query.dialect.Number(0x1p29 + 1)));
}

// Whether the value, once rounded to a float, is below `bound`; or, if not `below`, whether it is
// not. The edge lies halfway to the float beneath, and a tie goes to the even one.
Sql ComparedWith(const SqlDialect& dialect, const Sql& value, float bound, bool below = true) {
  const bool is_even = (std::bit_cast<uint32_t>(bound) & 1) == 0;
  const double edge = std::max((double{bound} + std::nextafter(bound, -INFINITY)) / 2, -1e39);
  return Fill("{} {} {}", value, below ? (is_even ? "<" : "<=") : (is_even ? ">=" : ">"),
              dialect.Number(edge));
}

// A null fails every test, so a test names the side that a blank does not take.
Sql TreeFrom(const Forest& forest, const Forest::Node& node, const std::vector<Sql>& values,
             const SqlDialect& dialect) {
  if (node.feature == Forest::Node::kLeaf) return dialect.Number(node.value);
  const Sql& value = values[node.feature];
  std::vector<int> levels;
  for (uint64_t bits = node.right_levels; bits != 0; bits &= bits - 1)
    levels.push_back(std::countr_zero(bits));
  const Sql test = levels.empty()
                       ? ComparedWith(dialect, value, node.value, /*below=*/!node.missing_left)
                       : fmt::format("{} {}IN ({})", value, node.missing_left ? "" : "NOT ",
                                     fmt::join(levels, ", "));
  const auto branch = [&](bool left) {
    return TreeFrom(forest, forest.nodes[left ? node.left : node.right], values, dialect);
  };
  return Fill("CASE WHEN {} THEN {} ELSE {} END", test, branch(!node.missing_left),
              branch(node.missing_left));
}

// `weights` has one for each level, and then one for a blank.
Sql WeightOfLevel(const SqlDialect& dialect, const Sql& value, std::span<const double> weights) {
  Sql cases = "CASE " + value;
  for (size_t level = 0; level + 1 < weights.size(); ++level)
    cases += Fill(" WHEN {} THEN {}", level, dialect.Number(weights[level]));
  return Fill("{} ELSE {} END", cases, dialect.Number(weights.back()));
}

// The curve is straight between two quantiles, and jumps where several are equal.
Sql CurveAt(SqlQuery& query, const Sql& value, const QuantileMap& ranks,
            std::span<const double> weights) {
  const SqlDialect& dialect = query.dialect;
  const auto height = [&](double rank) {
    const double place = rank * static_cast<double>(weights.size() - 2);
    const size_t knot = std::min(static_cast<size_t>(place), weights.size() - 3);
    return std::lerp(weights[knot], weights[knot + 1], place - static_cast<double>(knot));
  };
  const std::vector<double>& knots = ranks.values();
  const std::vector<double>& shares = ranks.probabilities();
  Sql cases = Fill("CASE WHEN {} IS NULL THEN {}", value, dialect.Number(weights.back()));
  for (size_t first = 0, end = 0; first < knots.size(); first = end) {
    const double knot = knots[first];
    end = std::ranges::upper_bound(knots, knot) - knots.begin();
    Sql before = dialect.Number(height(shares[first]));
    if (first > 0) {
      const double slope =
          (height(shares[first]) - height(shares[first - 1])) / (knot - knots[first - 1]);
      before += Fill(" + {} * ({} - {})", dialect.Number(slope), Rounded(query, value),
                     dialect.Number(knot));
    }
    const auto nearest = static_cast<float>(knot);
    const float above = std::nextafter(nearest, INFINITY);
    cases += Fill(" WHEN {} THEN {}",
                  ComparedWith(dialect, value, nearest < knot ? above : nearest), before);
    if (nearest == knot && end > first + 1)
      cases += Fill(" WHEN {} THEN {}", ComparedWith(dialect, value, above),
                    dialect.Number(height(ranks.Rank(knot))));
  }
  return Fill("{} ELSE {} END", cases, dialect.Number(height(shares.back())));
}

}  // namespace

Sql LogitOf(const Stack& stack, SqlCells& cells) {
  constexpr size_t kTreesInAColumn = 4;
  SqlQuery& query = cells.query;
  const SqlDialect& dialect = query.dialect;
  const std::vector<Sql> values = EncodedFeatures(stack.encoder, cells);
  std::vector<Sql> sums = {dialect.Number(stack.forest.base_logit)};
  std::vector<Sql> trees;
  for (const int32_t root : stack.forest.roots) {
    trees.push_back(TreeFrom(stack.forest, stack.forest.nodes[root], values, dialect));
    if (trees.size() == kTreesInAColumn || root == stack.forest.roots.back())
      sums.push_back(
          query.Define("trees", Fill(dialect.long_value, SumOf(std::exchange(trees, {})))));
  }
  if (!stack.splines) return SumOf(sums);
  const std::span<const double> weights = stack.splines->weights();
  std::vector<Sql> terms = {dialect.Number(weights.front())};
  for (size_t f = 0; f < values.size(); ++f) {
    const SplineModel::Term& term = stack.splines->terms()[f];
    const std::span<const double> own = weights.subspan(term.first, term.count + 1);
    terms.push_back(query.Define(
        "spline", term.ranks ? Fill(dialect.long_value, CurveAt(query, values[f], *term.ranks, own))
                             : WeightOfLevel(dialect, values[f], own)));
  }
  return Fill("({} * {} + {} * {})", dialect.Number(1 - stack.spline_weight), SumOf(sums),
              dialect.Number(stack.spline_weight), SumOf(terms));
}

Sql LogitOf(const LinearClassifier& linear, SqlCells& cells) {
  const SqlDialect& dialect = cells.query.dialect;
  const std::vector<Sql> values = EncodedFeatures(linear.encoder, cells);
  const std::vector<size_t> firsts = linear.FirstWeights();
  std::vector<Sql> terms = {dialect.Number(linear.weights.front())};
  for (size_t f = 0; f < values.size(); ++f) {
    const auto own = std::span(linear.weights).subspan(firsts[f], firsts[f + 1] - firsts[f]);
    terms.push_back(linear.levels[f] > 0
                        ? WeightOfLevel(dialect, values[f], own)
                        : Fill("COALESCE({} * ({} - {}), {})",
                               dialect.Number(own.front() * linear.scales[f]),
                               Rounded(cells.query, values[f]), dialect.Number(linear.means[f]),
                               dialect.Number(own.back())));
  }
  return SumOf(terms);
}

}  // namespace churnlab
