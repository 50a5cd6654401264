#pragma once

#include <functional>

#include "models/learn/fold.h"
#include "models/synth/generator.h"

namespace churnlab {

// As Generator::Sample, for a Pool's columns.
using RowDrawer = std::function<Table(RowRange, const Context&)>;

// A copy of a fold's features and labels, to which one generator's rows are added. No other real
// row is in it, so whatever is trained on it cannot see one.
struct Pool {
  explicit Pool(const TrainingFold& fold);

  // Draws from `generator` until `mixed`, or `churners`, has `count` rows.
  void DrawMixed(size_t count, const Context& context, const std::function<void(double)>& progress);
  void DrawChurners(size_t count, const Context& context,
                    const std::function<void(double)>& progress);

  // The label is its last column. Only its real rows have owners.
  Dataset dataset;
  // The fold's own, as rows of `dataset`.
  Split inner;
  RowList final_rows;

  std::unique_ptr<Generator> generator;
  // If set, it draws the rows, and there is no generator.
  RowDrawer borrowed;
  // Synthetic rows of `dataset`: with the labels that the generator drew, and drawn as churners.
  RowList mixed;
  RowList churners;
  // For the first so many of `mixed`, the logit from a strong classifier trained on real rows.
  std::vector<double> verdicts;
};

}  // namespace churnlab
