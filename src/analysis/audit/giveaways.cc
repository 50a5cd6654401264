#include "analysis/audit/fidelity.h"

#include <fmt/format.h>

#include <bitset>
#include <cmath>
#include <set>

#include "analysis/audit/attack_score.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/synth/column_values.h"
#include "models/synth/rules/linear.h"

namespace churnlab {
namespace {

constexpr size_t kGiveawayRows = 8192;
using RowBits = std::bitset<kGiveawayRows>;

// Something that is true of some rows, in one column.
struct Trait {
  size_t column;
  std::string words;
  RowBits real{}, synthetic{};
};

// A column's common levels and its blanks, or the two sides of a few round cuts.
void AddTraits(const Compared& compared, size_t c, std::vector<Trait>& traits) {
  constexpr size_t kMostLevels = 12;
  const Column& column = compared.table.columns[c];
  const ColumnSpec& spec = column.spec;
  const std::vector<double> real = ValuesOf(column, compared.train.AtMost(kGiveawayRows).Rows());
  const RowList drawn = compared.synthetic.AtMost(kGiveawayRows).Rows();
  const std::vector<double> synthetic = ValuesOf(column, drawn);
  const auto add = [&](const std::string& words, const auto& holds) {
    Trait& trait = traits.emplace_back(Trait{c, Quote(spec.name) + ' ' + words});
    for (size_t i = 0; i < real.size(); ++i) trait.real[i] = holds(real[i]);
    for (size_t i = 0; i < synthetic.size(); ++i) trait.synthetic[i] = holds(synthetic[i]);
  };
  add("is blank", [](double value) { return std::isnan(value); });
  const DistinctValues& values = compared.values[c];
  const std::vector<HolderCount> holders = compared.TrainingHolders(c);
  RowList codes = AllRows(values.size());
  std::ranges::stable_sort(codes, std::greater(), [&](size_t code) { return values.counts[code]; });
  codes.resize(std::min(codes.size(), compared.continuous[c] ? 1 : kMostLevels));
  for (const size_t code : codes) {
    const double level = ValuesOf(column, {&values.first_rows[code], 1}).front();
    if (holders[code].IsCommon())
      add(DescribeLevel(spec, level), [&](double value) { return value == level; });
  }
  const std::vector<double> sorted =
      compared.continuous[c] ? SortedNumbers(column, drawn) : std::vector<double>();
  for (size_t tenth = 1; tenth < 10 && !sorted.empty(); tenth += 2) {
    const double near = sorted[sorted.size() * tenth / 10];
    const double spread = sorted[sorted.size() * 9 / 10] - sorted[sorted.size() / 10];
    const double cut = RoundToWrittenForm(spec, Shortest(near, spread / 30));
    add("is above " + FormatValue(spec, cut), [&](double value) { return value > cut; });
    add("is at most " + FormatValue(spec, cut), [&](double value) { return value <= cut; });
  }
}

// Pairs of traits that far more, or far fewer, synthetic rows have than real ones.
void AddOddPairs(const Compared& compared, const AuditSummary& audit,
                 std::vector<std::string>& lines) {
  constexpr size_t kMostColumns = 10;
  constexpr size_t kMostPairs = 3;
  // In standard errors. Thousands of pairs are tried.
  constexpr double kBeyondLuck = 5.5;
  RowList columns = AllRows(audit.columns.size());
  std::ranges::stable_sort(columns, std::greater(),
                           [&](size_t c) { return audit.detector_importance[c]; });
  columns.resize(std::min(columns.size(), kMostColumns));
  std::vector<Trait> traits;
  for (const size_t c : columns) AddTraits(compared, c, traits);
  const Part real = compared.train.AtMost(kGiveawayRows);
  const Part drawn = compared.synthetic.AtMost(kGiveawayRows);
  // One customer's rows are alike, and so count as one.
  const double worth =
      std::sqrt(static_cast<double>(real.customers) / static_cast<double>(real.count));
  struct OddPair {
    double errors;
    const Trait *a, *b;
    size_t real, synthetic;
  };
  std::vector<OddPair> pairs;
  for (const Trait& a : traits) {
    for (const Trait& b : traits) {
      if (a.column >= b.column && &a != &b) continue;
      const size_t reals = (a.real & b.real).count();
      const size_t synthetics = (a.synthetic & b.synthetic).count();
      const AttackScore gap = ExtraShare(synthetics, drawn.count, reals, real.count);
      // One trait is easier to read than two.
      const double errors = worth * std::abs(gap.value) / gap.error;
      if (errors > kBeyondLuck)
        pairs.push_back({errors * (&a == &b ? 1.2 : 1), &a, &b, reals, synthetics});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &OddPair::errors);
  std::set<size_t> told;
  size_t count = 0;
  for (const OddPair& pair : pairs) {
    if (told.contains(pair.a->column) || told.contains(pair.b->column) || ++count > kMostPairs)
      continue;
    told.insert({pair.a->column, pair.b->column});
    lines.push_back(
        fmt::format("Rows where {}{} are {:.1f}% of the real ones, but {:.1f}% of the synthetic.",
                    pair.a->words, pair.a == pair.b ? "" : " and " + pair.b->words,
                    100 * static_cast<double>(pair.real) / static_cast<double>(real.count),
                    100 * static_cast<double>(pair.synthetic) / static_cast<double>(drawn.count)));
  }
}

}  // namespace

std::vector<std::string> FindGiveaways(const Compared& compared, const AuditSummary& audit) {
  constexpr size_t kMostRules = 3;
  constexpr double kClearGap = 0.1;
  std::vector<RuleShares> rules = audit.rules;
  const auto gap = [](const RuleShares& rule) { return std::abs(rule.real - rule.synthetic); };
  std::erase_if(rules, [&](const RuleShares& rule) { return !(gap(rule) > kClearGap); });
  std::ranges::stable_sort(rules, std::greater(), gap);
  rules.resize(std::min(rules.size(), kMostRules));
  std::vector<std::string> lines;
  for (const RuleShares& rule : rules) {
    lines.push_back(
        fmt::format("{} That holds in {:.0f}% of real rows, but in {:.0f}% of synthetic ones.",
                    rule.rule, 100 * rule.real, 100 * rule.synthetic));
  }
  AddOddPairs(compared, audit, lines);
  return lines;
}

}  // namespace churnlab
