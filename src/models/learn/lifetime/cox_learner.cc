#include "models/learn/lifetime/cox_learner.h"

#include "base/parallel.h"
#include "data/dataset/owners.h"
#include "data/table/levels.h"
#include "models/encode/parts.h"

namespace churnlab {
namespace {

bool IsBlankTerm(const CoxTerm& term) { return term.codes.empty() && !term.level.empty(); }

double TermAt(const CoxTerm& term, size_t row) {
  const Column& column = *term.column;
  if (column.IsNumeric() ? std::isnan(column.numbers[row]) : column.codes[row] == kMissingCode)
    return IsBlankTerm(term) ? 1 : 0;
  if (!term.codes.empty()) return term.codes[column.codes[row]] ? 1 : 0;
  return IsBlankTerm(term) ? 0 : (column.numbers[row] - term.centre) / term.spread;
}

// Returns the effect, with its range.
CoxEffect AddNumberTerm(const Column& column, const RowList& rows, std::vector<CoxTerm>& terms) {
  std::vector<double> values = Take(column.numbers, rows);
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {column.spec.name};
  const auto [low, high] = std::ranges::minmax(values);
  std::nth_element(values.begin(), values.begin() + std::ssize(values) / 2, values.end());
  const double centre = values[values.size() / 2];
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  const bool is_flag = column.spec.decimals == 0 && low == 0 && high == 1;
  const double spread = is_flag ? 1 : std::sqrt(squares / static_cast<double>(values.size()));
  if (!(spread > 1e-20 && std::max(-low, high) < kLargestWeight)) return {column.spec.name};
  terms.push_back({.column = &column, .centre = centre, .spread = spread, .is_flag = is_flag});
  return {.column = column.spec.name, .centre = centre, .low = low, .high = high};
}

// Each is set against a "no" or else the commonest, whose name it returns.
std::string AddLevelTerms(const Column& column, const RowList& rows, const Groups& owners,
                          std::vector<CoxTerm>& terms) {
  constexpr size_t kMostLevels = 20;
  const std::vector<std::string>& levels = column.spec.levels;
  std::vector<size_t> counts(levels.size());
  std::vector<HolderCount> holders(levels.size());
  for (const size_t row : rows) {
    if (column.codes[row] == kMissingCode) continue;
    ++counts[column.codes[row]];
    holders[column.codes[row]].Add(owners[row]);
  }
  RowList common = AllRows(levels.size());
  std::erase_if(common, [&](size_t code) { return !holders[code].IsCommon(); });
  if (common.empty()) return kOtherLevels;
  std::ranges::stable_sort(common, std::greater(), [&](size_t code) { return counts[code]; });
  common.resize(std::min(common.size(), kMostLevels));
  std::stable_partition(common.begin(), common.end(),
                        [&](size_t code) { return TruthValue(levels[code]) == false; });
  const std::string& against = levels[common.front()];
  CoxTerm others{&column, kOtherLevels, against, std::vector<bool>(levels.size(), true)};
  for (const size_t code : common) {
    others.codes[code] = false;
    if (code == common.front()) continue;
    terms.push_back({&column, levels[code], against, std::vector<bool>(levels.size())});
    terms.back().codes[code] = true;
  }
  HolderCount rest;
  for (const size_t row : rows) {
    if (TermAt(others, row) == 1) rest.Add(owners[row]);
  }
  if (rest.IsCommon()) terms.push_back(std::move(others));
  return against;
}

// Returns the feature's effect, as yet of no size.
CoxEffect AddTerms(const Column& column, const RowList& rows, const Groups& owners,
                   std::vector<CoxTerm>& terms) {
  CoxEffect effect{column.spec.name};
  CoxTerm blanks{&column, kBlankLevel, "its median"};
  if (column.IsNumeric()) {
    effect = AddNumberTerm(column, rows, terms);
  } else {
    blanks.against = AddLevelTerms(column, rows, owners, terms);
    effect.levels.resize(column.spec.levels.size());
  }
  HolderCount holders;
  for (const size_t row : rows) {
    if (TermAt(blanks, row) == 1) holders.Add(owners[row]);
  }
  if (holders.IsCommon()) terms.push_back(std::move(blanks));
  return effect;
}

// A fit takes time by the square of its terms, so a wide table keeps those that say most alone.
void KeepStrongestTerms(const RowList& rows, const RiskSets& sets, std::vector<CoxTerm>& terms) {
  constexpr size_t kMostTerms = 150;
  if (terms.size() <= kMostTerms) return;
  const BaselineHazard pooled(sets);
  std::vector<double> strengths;
  for (const CoxTerm& term : terms) {
    double score = 0;
    double sum = 0;
    double squares = 0;
    double all = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      const double value = TermAt(term, rows[i]);
      const double expected = pooled.Exposure(i);
      score += value * ((sets.stays[i].left() ? 1 : 0) - expected);
      sum += value * expected;
      squares += value * value * expected;
      all += expected;
    }
    strengths.push_back(score * score / (squares - sum * sum / all + 1));
  }
  RowList kept = AllRows(terms.size());
  std::ranges::stable_sort(kept, std::greater(), [&](size_t j) { return strengths[j]; });
  kept.resize(kMostTerms);
  std::ranges::sort(kept);
  terms = Take(terms, kept);
}

void AddToEffect(const CoxTerm& term, CoxEffect& effect) {
  if (IsBlankTerm(term)) effect.blank = term.coefficient;
  if (term.level.empty()) effect.slope = term.coefficient / term.spread;
  for (size_t code = 0; code < term.codes.size(); ++code)
    effect.levels[code] += term.codes[code] ? term.coefficient : 0;
}

}  // namespace

CoxModel LearnCox(const Dataset& dataset, const RowList& rows, const RiskSets& sets,
                  const Context& context) {
  std::vector<const Column*> features;
  for (const Column& column : dataset.table.columns) {
    if (column.spec.role == Role::kFeature) features.push_back(&column);
  }
  CoxModel model{std::vector<CoxEffect>(features.size())};
  std::vector<std::vector<CoxTerm>> by_feature(features.size());
  ParallelFor(context, features.size(), [&](size_t f) {
    model.effects[f] = AddTerms(*features[f], rows, dataset.customers.owners, by_feature[f]);
  });
  std::vector<CoxTerm>& terms = model.terms = Concatenate(by_feature);
  KeepStrongestTerms(rows, sets, terms);

  constexpr size_t kBlockRows = 1024;
  std::vector<float> design(rows.size() * terms.size());
  ParallelFor(context, (rows.size() + kBlockRows - 1) / kBlockRows, [&](size_t block) {
    const size_t end = std::min(rows.size(), (block + 1) * kBlockRows);
    for (size_t j = 0; j < terms.size(); ++j) {
      for (size_t i = block * kBlockRows; i < end; ++i)
        design[i * terms.size() + j] = static_cast<float>(TermAt(terms[j], rows[i]));
    }
  });
  const CoxFit fit = FitCox(design, sets, context);
  model.log_likelihood = fit.log_likelihood;
  for (size_t j = 0; j < terms.size(); ++j) {
    CoxTerm& term = terms[j];
    std::tie(term.coefficient, term.error, term.state) =
        std::tuple(fit.coefficients[j], fit.errors[j], fit.terms[j]);
    AddToEffect(term,
                *std::ranges::find(model.effects, term.column->spec.name, &CoxEffect::column));
  }
  return model;
}

}  // namespace churnlab
