#pragma once

#include "models/synth/diffusion_model.h"
#include "models/synth/histories/step_layout.h"
#include "models/synth/histories/timeline.h"

namespace churnlab {

// Draws whole customers of a panel or a log: first who they are, and then each row given that and
// their past. It is immutable, and safe to share by threads.
class HistoryGenerator {
 public:
  struct Customers {
    // The generated columns. Each customer's rows are together, and in the order of time.
    Table table;
    // By row, its customer's place among these.
    RowList owners;
  };

  // `histories` are of the dataset's table, whose columns are all generated.
  static HistoryGenerator Fit(const Dataset& dataset, const Histories& histories,
                              const GeneratorOptions& options, Context& context);
  static HistoryGenerator Load(const ModelReader& in, const Schema& schema);
  void Save(ModelWriter out) const;

  [[nodiscard]] GeneratorSummary summary() const;
  // Customers are drawn so many at a time.
  [[nodiscard]] size_t block() const;
  // `customers` start a block, and do not pass its end. Each depends only on its number and the
  // context's seed.
  [[nodiscard]] Customers Sample(RowRange customers, const SampleOptions& options,
                                 const Context& context) const;

 private:
  HistoryGenerator(StepLayout layout, Timeline timeline)
      : layout_(std::move(layout)), timeline_(std::move(timeline)) {}

  StepLayout layout_;
  Timeline timeline_;
  // The most rows of one customer, which several real ones reach.
  size_t longest_ = 1;
  // Places among the constants of the dates at which a history ends.
  std::vector<int> deadlines_;
  std::unique_ptr<Generator> customers_;
  std::unique_ptr<DiffusionModel> steps_;
};

}  // namespace churnlab
