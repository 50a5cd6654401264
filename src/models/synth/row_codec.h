#pragma once

#include <array>
#include <optional>
#include <vector>

#include "math/diffusion/engine.h"
#include "models/synth/generator.h"
#include "models/synth/level_codec.h"
#include "models/synth/number_codec.h"
#include "models/synth/relations/exclusions.h"
#include "models/synth/relations/relations.h"

namespace churnlab {

// Converts between a table's generated columns and the diffusion engine's numbers and level codes.
class RowCodec {
 public:
  struct Decoded {
    // By generated column, as ValuesOf gives them.
    std::vector<double> values;
    // False if the row broke a relation, and has been mended as far as may be.
    bool sound;
  };

  // Learns the codec and fills `encoded` with the rows. The paper's recipe looks for no relations.
  RowCodec(const Cells& cells, diffusion::Recipe recipe, const Context& context,
           diffusion::TrainingRows& encoded);
  RowCodec(const ModelReader& in, const Schema& schema);
  void Save(ModelWriter out) const;

  [[nodiscard]] const std::vector<ColumnSpec>& specs() const { return relations_.specs(); }
  [[nodiscard]] const std::vector<std::string>& described() const { return described_; }
  // The network's inputs and labels; its `recipe` and `layers` are left unset.
  [[nodiscard]] diffusion::NetworkSpec Shape() const;

  [[nodiscard]] std::vector<int32_t> DrawLabels(RowRange rows, uint64_t seed) const;
  [[nodiscard]] std::vector<Decoded> Decode(const diffusion::Samples& samples,
                                            std::span<const int32_t> labels, RowRange rows,
                                            uint64_t seed) const;

 private:
  // A column's states (see Quantity) are a category to the engine. Its plain and relative states
  // each have a NumberCodec, and share one number of the engine.
  struct ColumnCodec {
    LevelCodec states;
    std::array<std::optional<NumberCodec>, 2> numbers{};

    [[nodiscard]] bool has_number() const { return numbers[0] || numbers[1]; }
  };

  // Whether the engine generates its states. One slot leaves nothing to learn.
  [[nodiscard]] bool HasCategory(size_t column) const {
    return columns_[column].states.slots() > 1 && column != label_;
  }
  [[nodiscard]] std::vector<int> SlotCounts() const;
  [[nodiscard]] const ColumnSpec& NumberSpec(size_t column, size_t state) const;
  std::vector<NumberCodec::Interval> FitNumbers(size_t column,
                                                std::span<const Quantity::Cell> parts,
                                                Owners owners, diffusion::Recipe recipe);
  void FindExclusions(const std::vector<std::vector<int32_t>>& known_slots, const Context& context);

  Relations relations_;
  // The target's column; past the last column if there is none.
  size_t label_;
  std::vector<ColumnCodec> columns_;
  SlotExclusions exclusions_;
  std::vector<std::string> described_;
};

Cells CellsOf(const GeneratorTask& task, diffusion::Recipe recipe);

}  // namespace churnlab
