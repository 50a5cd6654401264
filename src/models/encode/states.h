#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/store/model_file.h"
#include "data/table/columns.h"

// Columns as a Bayesian network sees them: each cell is one of a few states.
namespace churnlab {

using State = uint16_t;
// A blank, or a level that the variable lacks.
inline constexpr State kNoState = UINT16_MAX;

// A category with more levels than this has its rarer ones pooled.
inline constexpr size_t kMostStates = 64;

struct Binning {
  size_t bins = 5;
  bool equal_width = false;
  // Numbers with no more values than this keep each as a state.
  size_t most_unbinned = 10;
};

// How one column's cells map to states. A State is an index into `states`.
struct Variable {
  std::string name{};
  std::vector<std::string> states{};
  // For a binned column, the least value of each state but the first.
  std::vector<double> cuts{};
  bool dates = false;
  // Levels that share the last state.
  std::vector<std::string> pooled{};
  // A column that is one value or blank is a flag, so there the blank is the last state.
  bool blank_is_state = false;

  [[nodiscard]] bool IsConsistent() const;
  bool operator==(const Variable&) const = default;
};

// Learns the states from `rows` alone. A target keeps all its levels.
Variable FitVariable(const Column& column, std::span<const size_t> rows, const Binning& binning);

std::vector<State> EncodeStates(const Variable& variable, const Column& column,
                                std::span<const size_t> rows);

// The state that a user means: its name in any spelling, or a number or ISO date in its bin.
// Refuses other text for a binned variable.
State FindState(const Variable& variable, const std::string& text);

void SaveVariable(const Variable& variable, ModelWriter out);
Variable LoadVariable(const ModelReader& in);

}  // namespace churnlab
