#pragma once

#include <optional>
#include <vector>

#include "diffusion/engine.h"
#include "synth/generator.h"
#include "synth/level_codec.h"
#include "synth/number_codec.h"

namespace churnlab {

// Between a table's generated columns and the plain arrays of the diffusion engine.
class RowCodec {
 public:
  // Also encodes the task's rows.
  RowCodec(const GeneratorTask& task, diffusion::Recipe recipe, diffusion::TrainingRows& encoded);
  RowCodec(const ModelReader& in, const Schema& schema);
  void Save(ModelWriter out) const;

  // With no `recipe` or `layers` set.
  [[nodiscard]] diffusion::NetworkSpec Shape() const;

  [[nodiscard]] std::vector<int32_t> DrawLabels(RowRange rows, uint64_t seed) const;
  [[nodiscard]] Table Decode(const diffusion::Samples& samples, std::span<const int32_t> labels,
                             RowRange rows, uint64_t seed) const;

 private:
  // A column is its levels alone; or it is a number, and its levels say whether it is blank.
  struct ColumnCodec {
    ColumnSpec spec;
    LevelCodec levels;
    std::optional<NumberCodec> number;

    [[nodiscard]] bool is_label() const { return spec.role == Role::kTarget; }
    // Whether the engine generates its levels. One slot leaves nothing to learn.
    [[nodiscard]] bool has_category() const { return levels.slots() > 1 && !is_label(); }
  };

  std::vector<ColumnCodec> columns_;
};

}  // namespace churnlab
