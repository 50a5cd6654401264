#pragma once

#include <optional>
#include <vector>

#include "math/diffusion/engine.h"
#include "models/synth/column_codec.h"
#include "models/synth/generator.h"
#include "models/synth/rules/exclusions.h"

namespace churnlab {

// What is known of a row before it is drawn.
struct RowWish {
  // A condition that the row must meet, and what was chosen for it: a level, or else a bin.
  struct Aim {
    RowCondition condition;
    double level = kBlank;
    int32_t bin = 0;
  };

  int32_t label = 0;
  // By category of the network, a level or kMasked. Empty if all are masked.
  std::vector<int32_t> codes{};
  // The values of the given columns.
  std::vector<double> given{};
  std::vector<Aim> aims{};
};

// Converts between a table's generated columns and the diffusion engine's numbers and level codes.
class RowCodec {
 public:
  struct Decoded {
    // By generated column, as ValuesOf gives them.
    std::vector<double> values;
    // False if the row broke a rule, and has been mended as far as may be; or if it missed an aim.
    bool sound;
  };
  // The place among the network's categories of a part that is not one.
  static constexpr size_t kNoCategory = SIZE_MAX;

  // Learns the codec and fills `encoded` with the rows. The paper's recipe looks for no rules.
  RowCodec(const CellGrid& cells, diffusion::Recipe recipe, const GeneratorOptions& options,
           Context& context, diffusion::TrainingRows& encoded);
  RowCodec(const ModelReader& in, const Schema& schema, size_t given);
  void Save(ModelWriter out) const;

  [[nodiscard]] const std::vector<ColumnSpec>& specs() const { return book_.specs(); }
  [[nodiscard]] const RuleBook& book() const { return book_; }
  [[nodiscard]] RuleBook& book() { return book_; }
  [[nodiscard]] const ColumnCodec& column(size_t index) const { return columns_[index]; }
  // The target's column; past the last column if there is none.
  [[nodiscard]] size_t label() const { return label_; }
  [[nodiscard]] size_t StateCategory(size_t column) const { return state_categories_[column]; }
  [[nodiscard]] size_t BinCategory(size_t column) const { return bin_categories_[column]; }
  // The network's inputs and labels; its `recipe` and `layers` are left unset.
  [[nodiscard]] const diffusion::NetworkSpec& shape() const { return shape_; }

  // The rules, in words.
  [[nodiscard]] const std::vector<std::string>& described() const { return described_; }
  // By one of those, the share of the rows that it bears on that obey it; NaN if it bears on none.
  // Only for a codec that was not loaded.
  [[nodiscard]] std::vector<double> SharesObeying(const CellGrid& cells) const;

  // With their labels.
  [[nodiscard]] std::vector<RowWish> FreeWishes(RowRange rows, uint64_t seed) const;
  [[nodiscard]] RowWish WishGiven(std::vector<double> given) const;
  // `first` is the number of the first row.
  [[nodiscard]] std::vector<Decoded> Decode(const diffusion::Samples& samples,
                                            std::span<const RowWish> wishes, uint64_t first,
                                            uint64_t seed) const;

 private:
  [[nodiscard]] std::vector<int> SlotCounts() const;
  [[nodiscard]] std::string DescribeSlot(size_t column, int32_t slot) const;
  void LayOut();
  void FindExclusions(const std::vector<std::vector<int32_t>>& known_slots, const Context& context);

  RuleBook book_;
  size_t given_;
  size_t label_;
  std::vector<ColumnCodec> columns_;
  RowList state_categories_, bin_categories_;
  diffusion::NetworkSpec shape_;
  SlotExclusions exclusions_;
  // The lines of `described_` are for these in turn: rules of the book, and then implications.
  std::vector<const Constraint*> told_rules_;
  std::vector<std::vector<SlotExclusions::Implication>> told_implications_;
  std::vector<std::string> described_;
};

CellGrid CellsOf(const GeneratorTask& task, diffusion::Recipe recipe);

}  // namespace churnlab
