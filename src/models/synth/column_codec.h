#pragma once

#include <map>
#include <optional>

#include "models/synth/coarse_bins.h"
#include "models/synth/level_codec.h"
#include "models/synth/number_codec.h"
#include "models/synth/rules/rule_book.h"

namespace churnlab {

// How the diffusion engine sees one column. Its states (see CellPart) are a category. Those that
// leave a rest each have a NumberCodec, and share one number of the engine. Its bins are a hint.
// A given column has only its levels or its bins.
struct ColumnCodec {
  // The engine's training cells, by row. Each is empty if the column has no such part.
  struct Encoded {
    // kMissingCode where a level is hidden; and with a substitute there.
    std::vector<int32_t> known_slots{}, slots{};
    std::vector<NumberCodec::Interval> numbers{};
    std::vector<int32_t> bins{};
  };

  // With `bin_count` 0 it has no bins.
  static ColumnCodec Fit(const CellGrid& cells, const RuleBook& book, uint32_t column,
                         diffusion::Recipe recipe, size_t bin_count, uint64_t seed,
                         Encoded& encoded);
  static ColumnCodec Load(const ModelReader& in, const ColumnSpec& spec);
  void Save(ModelWriter out) const;

  // The rest of a cell with that state, from the engine's number. NaN if it needs none.
  [[nodiscard]] double RestOf(const RuleBook& book, size_t column, double state, float score) const;

  LevelCodec states;
  // By state.
  std::map<int, NumberCodec> numbers{};
  std::optional<CoarseBins> bins{};
};

}  // namespace churnlab
