#include "analysis/study/explanation.h"

#include "data/dataset/owners.h"
#include "data/table/collector.h"
#include "models/encode/similarity/neighbours.h"
#include "models/predict/stack.h"

namespace churnlab {
namespace {

const Stack& TreesOf(const Candidate& candidate) {
  return dynamic_cast<const Stack&>(*candidate.classifier);
}

// By feature, `sum_up` of its values in those rows.
std::vector<double> Explain(const Stack& trees, const Table& table, const RowList& rows,
                            double (*sum_up)(std::span<const double>)) {
  std::vector<double> figures;
  for (const std::vector<double>& values :
       TreeShap(trees.forest, trees.encoder.Encode(table, rows)))
    figures.push_back(sum_up(values));
  return figures;
}

RowList LargestFirst(std::span<const double> values) {
  RowList order = AllRows(values.size());
  std::ranges::stable_sort(
      order, [&](size_t a, size_t b) { return std::abs(values[a]) > std::abs(values[b]); });
  return order;
}

// Words for a cell that leave enough real customers `alike` in all that has been said so far: its
// value, or for a number "high" or "low", or else nothing of it. `alike` narrows to them.
std::string DescribeCell(const Column& column, size_t row, const Dataset& real, RowList& alike) {
  const Column& own = real.table.Get(column.spec.name);
  const auto narrow = [&](const auto& fits) {
    RowList kept = alike;
    std::erase_if(kept, std::not_fn(fits));
    const bool enough = CountCustomers(Take(real.customers.owners, kept)) >= kFewestCustomers;
    if (enough) alike = std::move(kept);
    return enough;
  };
  std::string text = column.Text(row);
  if (narrow([&](size_t other) { return own.Text(other) == text; })) return text;
  const std::vector<double> sorted = SortedNumbers(own, AllRows(own.size()));
  if (!sorted.empty() && !text.empty()) {
    const double median = sorted[sorted.size() / 2];
    const bool high = column.numbers[row] >= median;
    if (narrow([&](size_t other) {
          return high ? own.numbers[other] >= median : own.numbers[other] < median;
        }))
      return high ? "high" : "low";
  }
  return "(hidden)";
}

Waterfall MakeWaterfall(const Stack& trees, const Table& features, size_t row,
                        const Dataset& real) {
  const std::vector<double> values =
      Explain(trees, features, {row}, [](std::span<const double> one) { return one.front(); });
  Waterfall waterfall{AverageLogit(trees.forest)};
  RowList alike = AllRows(real.table.rows());
  for (const size_t f : LargestFirst(values)) {
    const Column& column = features.columns[f];
    waterfall.steps.push_back(
        {column.spec.name, DescribeCell(column, row, real, alike), values[f]});
  }
  return waterfall;
}

// Among the tested churners, the one a quarter of the way down by risk: a clear case, but no
// extreme.
size_t TypicalChurner(const Workbench& bench, const Candidate& real) {
  RowList places = AllRows(bench.tested().size());
  std::erase_if(places, [&](size_t i) {
    return bench.fold().dataset.outcome.labels[bench.tested()[i]] != 1;
  });
  std::ranges::stable_sort(places, std::greater(), [&](size_t i) { return real.tested_logits[i]; });
  return bench.tested()[places[places.size() / 4]];
}

size_t NearestToLast(const Table& table) {
  Points points{table.rows()};
  for (const Column& column : table.columns) {
    if (column.IsNumeric()) {
      points.AddScaled(column, table.rows());
    } else {
      points.codes.push_back(column.codes);
    }
  }
  const std::vector<float> squares = points.SquaredDistancesFrom(table.rows() - 1);
  return std::min_element(squares.begin(), squares.end() - 1) - squares.begin();
}

// The features of the synthetic churners that the `fake` model learnt from, and then of a real row.
Table ChurnersAnd(const Workbench& bench, size_t real_row) {
  const Pool& pool = bench.pool();
  RowList churners(pool.mixed.data(), pool.mixed.data() + pool.final_rows.size());
  std::erase_if(churners, [&](size_t row) { return pool.dataset.outcome.labels[row] != 1; });
  Table table = Take(pool.dataset.table, churners);
  table.columns.pop_back();
  AppendRows(FeaturesOf(bench.fold().dataset.table, RowList{real_row}), table);
  return table;
}

}  // namespace

ModelComparison CompareModels(Workbench& bench, const std::string& generator,
                              const Context& context) {
  constexpr size_t kMostRows = 1000;
  // The paper compares nine of its nineteen columns.
  constexpr size_t kMostTop = 9;
  const std::vector<Trial> trials = ListTrials(generator, {"real", "fake"}, {1}, "xgboost");
  bench.Run(trials, /*keep_classifiers=*/true);
  const Candidate& real = bench.Get(trials[0]);
  const Candidate& fake = bench.Get(trials[1]);

  RowList rows = bench.tested();
  Shuffle(rows, {context.seed(), Purpose::kUndersampling, 1});
  rows.resize(std::min(rows.size(), kMostRows));
  const Dataset& dataset = bench.fold().dataset;
  const std::vector<double> by_real = Explain(TreesOf(real), dataset.table, rows, MeanSize);
  const std::vector<double> by_fake = Explain(TreesOf(fake), dataset.table, rows, MeanSize);
  const RowList real_order = LargestFirst(by_real);
  const RowList fake_order = LargestFirst(by_fake);
  const Table churners = ChurnersAnd(bench, TypicalChurner(bench, real));

  ModelComparison comparison{generator};
  for (const size_t f : real_order)
    comparison.importance.push_back({churners.columns[f].spec.name, by_real[f], by_fake[f]});
  comparison.top = std::min(kMostTop, (by_real.size() + 1) / 2);
  for (size_t rank = 0; rank < comparison.top; ++rank)
    comparison.shared +=
        std::count(fake_order.data(), fake_order.data() + comparison.top, real_order[rank]);
  comparison.real = MakeWaterfall(TreesOf(real), churners, churners.rows() - 1, dataset);
  comparison.synthetic = MakeWaterfall(TreesOf(fake), churners, NearestToLast(churners), dataset);
  return comparison;
}

}  // namespace churnlab
