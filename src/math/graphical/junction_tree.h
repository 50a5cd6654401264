#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random/stream.h"

namespace churnlab {

inline constexpr size_t kMostFieldVariables = 100;

// Variables, in rising order. In a table over them, the last changes fastest.
using Scope = std::vector<size_t>;
// By variable, and then by row.
using StateColumns = std::vector<std::vector<uint16_t>>;

// `sizes` has each variable's number of states.
size_t CellsIn(const Scope& scope, std::span<const size_t> sizes);
// How many rows are in each cell of the scope's table.
std::vector<double> CountCells(const StateColumns& columns, const Scope& scope,
                               std::span<const size_t> sizes);

// Exact inference in a distribution that is a product of tables. It has one clique for each
// variable, as eliminating them in turn gives.
class JunctionTree {
 public:
  // What a tree would hold, without making it.
  static double CellsFor(std::span<const size_t> sizes, std::span<const Scope> scopes);

  JunctionTree(std::vector<size_t> sizes, std::span<const Scope> scopes);

  // Takes a table of weights for each scope. Returns false if their product is zero everywhere.
  bool Calibrate(const std::vector<std::vector<double>>& weights);
  // The probabilities of the cells of scope number `scope`.
  [[nodiscard]] std::vector<double> Marginal(size_t scope) const;
  // Rounds expected counts at random, which is far closer to them than separate draws are.
  // `block` chooses among such sets of rows.
  [[nodiscard]] StateColumns Draw(size_t rows, uint64_t seed, uint64_t block) const;

 private:
  // A smaller table within a clique's: by cell of the clique, the cell of that table.
  struct Projection {
    size_t clique = 0;
    size_t cells = 0;
    std::vector<uint32_t> index{};
  };
  struct Clique {
    size_t variable = 0;
    // Its neighbours when it was eliminated. The table is over these and then the variable.
    Scope given{};
    // Of `given`, in a later clique. Unused if there are none.
    Projection parent{};
    std::vector<double> table{};
  };

  [[nodiscard]] Projection Project(const Scope& scope) const;
  void Multiply(const Projection& onto, const std::vector<double>& factor);
  [[nodiscard]] std::vector<double> Sum(const Projection& onto) const;

  std::vector<size_t> sizes_;
  std::vector<Clique> cliques_;
  std::vector<Projection> scopes_;
};

}  // namespace churnlab
