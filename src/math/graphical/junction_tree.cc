#include "math/graphical/junction_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace churnlab {
namespace {

// Calls `eliminated(variable, its neighbours, their cells)` for each variable, taking next the one
// with the smallest table.
void Eliminate(std::span<const size_t> sizes, std::span<const Scope> scopes,
               const auto& eliminated) {
  std::vector<Scope> around(sizes.size());
  std::vector<double> cells(sizes.begin(), sizes.end());
  const auto join = [&](const Scope& scope) {
    for (const size_t a : scope) {
      for (const size_t b : scope) {
        const auto place = std::ranges::lower_bound(around[a], b);
        if (a == b || (place != around[a].end() && *place == b)) continue;
        around[a].insert(place, b);
        cells[a] *= static_cast<double>(sizes[b]);
      }
    }
  };
  for (const Scope& scope : scopes) join(scope);
  for (size_t step = 0; step < sizes.size(); ++step) {
    const size_t next = std::ranges::min_element(cells) - cells.begin();
    eliminated(next, around[next], cells[next]);
    join(around[next]);
    for (const size_t other : around[next]) {
      std::erase(around[other], next);
      cells[other] /= static_cast<double>(sizes[next]);
    }
    cells[next] = HUGE_VAL;
  }
}

std::vector<uint32_t> CellOfEachRow(const StateColumns& columns, size_t rows, const Scope& scope,
                                    std::span<const size_t> sizes) {
  std::vector<uint32_t> cells(rows);
  for (const size_t variable : scope) {
    const auto size = static_cast<uint32_t>(sizes[variable]);
    for (size_t row = 0; row < rows; ++row) cells[row] = cells[row] * size + columns[variable][row];
  }
  return cells;
}

// Systematic sampling: shares out the states among the rows by their weights. `start` is uniform.
void ShareOut(std::span<const double> weights, std::span<const uint32_t> rows, double start,
              std::vector<uint16_t>& states) {
  const double step =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(rows.size());
  size_t last = weights.size() - 1;
  while (last > 0 && weights[last] == 0) --last;
  size_t state = 0;
  double reached = weights[0];
  for (size_t i = 0; i < rows.size(); ++i) {
    while (state < last && reached <= (start + static_cast<double>(i)) * step)
      reached += weights[++state];
    states[rows[i]] = static_cast<uint16_t>(state);
  }
}

}  // namespace

size_t CellsIn(const Scope& scope, std::span<const size_t> sizes) {
  size_t cells = 1;
  for (const size_t variable : scope) cells *= sizes[variable];
  return cells;
}

std::vector<double> CountCells(const StateColumns& columns, const Scope& scope,
                               std::span<const size_t> sizes) {
  std::vector<uint32_t> counts(CellsIn(scope, sizes));
  for (const uint32_t cell : CellOfEachRow(columns, columns[scope[0]].size(), scope, sizes))
    ++counts[cell];
  return {counts.begin(), counts.end()};
}

double JunctionTree::CellsFor(std::span<const size_t> sizes, std::span<const Scope> scopes) {
  double total = 0;
  Eliminate(sizes, scopes,
            [&](size_t /*variable*/, const Scope& /*given*/, double cells) { total += cells; });
  return total;
}

JunctionTree::JunctionTree(std::vector<size_t> sizes, std::span<const Scope> scopes)
    : sizes_(std::move(sizes)) {
  Eliminate(sizes_, scopes, [&](size_t variable, const Scope& given, double /*cells*/) {
    cliques_.push_back(
        {variable, given, {}, std::vector<double>(CellsIn(given, sizes_) * sizes_[variable])});
  });
  for (Clique& clique : cliques_) {
    if (!clique.given.empty()) clique.parent = Project(clique.given);
  }
  for (const Scope& scope : scopes) scopes_.push_back(Project(scope));
}

// The first of the scope's variables to be eliminated has all the others in its clique.
JunctionTree::Projection JunctionTree::Project(const Scope& scope) const {
  const auto clique = std::ranges::find_if(
      cliques_, [&](const Clique& one) { return std::ranges::binary_search(scope, one.variable); });
  Scope axes = clique->given;
  axes.push_back(clique->variable);
  std::vector<uint32_t> index = {0};
  for (const size_t axis : axes) {
    const auto place = std::ranges::find(scope, axis);
    const size_t stride = place == scope.end() ? 0 : CellsIn({place + 1, scope.end()}, sizes_);
    std::vector<uint32_t> finer;
    finer.reserve(index.size() * sizes_[axis]);
    for (const uint32_t start : index) {
      for (size_t state = 0; state < sizes_[axis]; ++state) finer.push_back(start + state * stride);
    }
    index = std::move(finer);
  }
  return {static_cast<size_t>(clique - cliques_.begin()), CellsIn(scope, sizes_), std::move(index)};
}

void JunctionTree::Multiply(const Projection& onto, const std::vector<double>& factor) {
  std::vector<double>& table = cliques_[onto.clique].table;
  for (size_t cell = 0; cell < table.size(); ++cell) table[cell] *= factor[onto.index[cell]];
}

std::vector<double> JunctionTree::Sum(const Projection& onto) const {
  const std::vector<double>& table = cliques_[onto.clique].table;
  std::vector<double> sums(onto.cells);
  for (size_t cell = 0; cell < table.size(); ++cell) sums[onto.index[cell]] += table[cell];
  return sums;
}

bool JunctionTree::Calibrate(const std::vector<std::vector<double>>& weights) {
  // Less than this is as good as zero, and dividing by it could overflow.
  constexpr double kLeastSum = 1e-280;
  for (Clique& clique : cliques_) std::ranges::fill(clique.table, 1);
  for (size_t i = 0; i < scopes_.size(); ++i) Multiply(scopes_[i], weights[i]);
  std::vector<std::vector<double>> sums;
  for (const Clique& clique : cliques_) {
    const size_t states = sizes_[clique.variable];
    std::vector<double> message(clique.table.size() / states);
    for (size_t i = 0; i < message.size(); ++i) {
      const double* row = &clique.table[i * states];
      const double sum = std::accumulate(row, row + states, 0.0);
      message[i] = sum < kLeastSum ? 0 : sum;
    }
    sums.push_back(message);
    const double most = std::ranges::max(message);
    if (most == 0) return false;
    for (double& value : message) value /= most;
    if (!clique.given.empty()) Multiply(clique.parent, message);
  }
  for (size_t c = cliques_.size(); c-- > 0;) {
    Clique& clique = cliques_[c];
    const size_t states = sizes_[clique.variable];
    const std::vector<double> given = clique.given.empty() ? std::vector{1.0} : Sum(clique.parent);
    for (size_t i = 0; i < given.size(); ++i) {
      const double scale = sums[c][i] > 0 ? given[i] / sums[c][i] : 0;
      for (size_t state = 0; state < states; ++state) clique.table[i * states + state] *= scale;
    }
  }
  return true;
}

std::vector<double> JunctionTree::Marginal(size_t scope) const { return Sum(scopes_[scope]); }

StateColumns JunctionTree::Draw(size_t rows, uint64_t seed, uint64_t block) const {
  StateColumns columns(sizes_.size(), std::vector<uint16_t>(rows));
  std::vector<uint32_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  std::vector<uint32_t> grouped(rows);
  for (auto clique = cliques_.rbegin(); clique != cliques_.rend(); ++clique) {
    const auto step = static_cast<uint32_t>(2 * clique->variable);
    Shuffle(order, {seed + Scramble(block), Purpose::kFieldRows, step});
    const RandomStream starts{seed + Scramble(block), Purpose::kFieldRows, step + 1};
    // A counting sort brings together the rows that agree on what is given.
    const std::vector<uint32_t> cells = CellOfEachRow(columns, rows, clique->given, sizes_);
    std::vector<uint32_t> ends(CellsIn(clique->given, sizes_) + 1);
    for (const uint32_t cell : cells) ++ends[cell + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (const uint32_t row : order) grouped[ends[cells[row]]++] = row;
    const size_t states = sizes_[clique->variable];
    for (size_t first = 0; first < rows;) {
      const uint32_t cell = cells[grouped[first]];
      ShareOut(std::span(clique->table).subspan(cell * states, states),
               std::span(grouped).subspan(first, ends[cell] - first), starts.Uniform(cell),
               columns[clique->variable]);
      first = ends[cell];
    }
  }
  return columns;
}

}  // namespace churnlab
