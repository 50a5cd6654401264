#include "models/synth/rules/linear.h"

#include <cmath>
#include <numeric>

#include "models/synth/number_form.h"

namespace churnlab {
namespace {

using Matrix = std::vector<std::vector<double>>;

// One step of Gauss-Jordan elimination. On sums of products about the means, it regresses every
// column on the `pivot` too (Goodnight, 1979).
void Sweep(Matrix& products, size_t pivot) {
  const double scale = products[pivot][pivot];
  products[pivot][pivot] = 1;
  for (double& value : products[pivot]) value /= scale;
  for (size_t i = 0; i < products.size(); ++i) {
    if (i == pivot) continue;
    const double factor = products[i][pivot];
    products[i][pivot] = 0;
    for (size_t j = 0; j < products.size(); ++j) products[i][j] -= factor * products[pivot][j];
  }
}

Matrix ProductsAboutMeans(const CellGrid& cells, const std::vector<size_t>& columns,
                          const std::vector<size_t>& rows) {
  Matrix centred;
  for (const size_t column : columns) {
    std::vector<double>& values = centred.emplace_back(Take(cells.values[column], rows));
    const double mean =
        std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(rows.size());
    for (double& value : values) value -= mean;
  }
  Matrix products(columns.size(), std::vector<double>(columns.size()));
  for (size_t i = 0; i < columns.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      products[i][j] = products[j][i] =
          std::inner_product(centred[i].begin(), centred[i].end(), centred[j].begin(), 0.0);
    }
  }
  return products;
}

}  // namespace

double Shortest(double value, double margin) {
  if (std::abs(value) <= margin) return 0;
  for (int digits = 0; digits < 12; ++digits) {
    const double scale = std::pow(10.0, digits - std::floor(std::log10(std::abs(value))));
    if (const double rounded = std::round(value * scale) / scale;
        std::abs(rounded - value) <= margin)
      return rounded;
  }
  return value;
}

std::optional<Formula> FindExactSum(const CellGrid& cells, size_t result,
                                    std::vector<size_t> candidates, std::vector<size_t> rows) {
  constexpr size_t kFewestRows = 30;
  constexpr size_t kMostTerms = 14;
  const auto drop_blanks = [&](size_t column) {
    std::erase_if(rows, [&](size_t row) { return std::isnan(cells.values[column][row]); });
  };
  drop_blanks(result);
  std::erase_if(candidates, [&](size_t column) {
    const auto blank = [&](size_t row) { return std::isnan(cells.values[column][row]); };
    return 10 * std::ranges::count_if(rows, blank) > std::ssize(rows);
  });
  for (const size_t column : candidates) drop_blanks(column);
  if (rows.size() < kFewestRows) return std::nullopt;

  const size_t last = candidates.size();
  candidates.push_back(result);
  Matrix products = ProductsAboutMeans(cells, candidates, rows);
  const Matrix start = products;
  const double resolution = Resolution(cells.specs[result]);
  const auto count = static_cast<double>(rows.size());
  // Rounding leaves a variance of a twelfth of the resolution's square.
  const double by_rounding = count * resolution * resolution / 8 + 1e-14 * start[last][last];
  std::vector<size_t> terms;
  while (!(products[last][last] <= by_rounding)) {
    size_t best = last;
    double best_gain = 0;
    for (size_t i = 0; i < last; ++i) {
      if (std::ranges::count(terms, i) > 0 || products[i][i] <= 1e-10 * start[i][i]) continue;
      if (const double gain = products[i][last] * products[i][last] / products[i][i];
          gain > best_gain) {
        best = i;
        best_gain = gain;
      }
    }
    if (best == last || terms.size() == std::min(kMostTerms, rows.size() / 4)) return std::nullopt;
    Sweep(products, terms.emplace_back(best));
  }

  std::ranges::sort(terms);
  const double noise =
      std::sqrt(std::max(products[last][last], 0.0) / count + 1e-14 * start[last][last] / count);
  Formula formula;
  for (const size_t i : terms) {
    const double units = NaturalUnit(cells.specs[candidates[i]]) / NaturalUnit(cells.specs[result]);
    const double weight =
        Shortest(products[i][last] * units, 4 * noise * std::sqrt(products[i][i]) * units);
    if (weight == 0) continue;
    formula.operands.push_back(static_cast<int>(candidates[i]));
    formula.weights.push_back(weight / units);
  }
  if (formula.operands.empty()) return std::nullopt;
  double offset = 0;
  for (const size_t row : rows)
    offset += (cells.values[result][row] - formula(cells.Row(row))) / count;
  const double unit = NaturalUnit(cells.specs[result]);
  formula.offset = unit * Shortest(offset / unit, (resolution / 4 + noise / 4) / unit);
  return formula;
}

}  // namespace churnlab
