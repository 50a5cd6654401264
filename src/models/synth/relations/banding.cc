#include "models/synth/relations/banding.h"

#include <cmath>
#include <map>

#include "base/parallel.h"
#include "models/synth/column_values.h"
#include "models/synth/holdings.h"

namespace churnlab {

std::vector<Banding> Banding::FindAll(const Cells& cells, std::span<const size_t> results,
                                      const Context& context) {
  std::vector<std::vector<Banding>> found(cells.width());
  ParallelFor(context, cells.width(), [&](size_t source) {
    if (!cells.continuous[source]) return;
    const std::vector<double>& values = cells.values[source];
    RowList sorted = AllRows(cells.rows());
    std::erase_if(sorted, [&](size_t row) { return std::isnan(values[row]); });
    std::ranges::sort(sorted, {},
                      [&](size_t row) { return std::pair(values[row], cells.owners[row]); });
    for (const size_t result : results) {
      if (Banding banding(source, result); banding.Fit(cells, sorted))
        found[source].push_back(std::move(banding));
    }
  });
  return Concatenate(found);
}

bool Banding::Fit(const Cells& cells, std::span<const size_t> sorted) {
  constexpr size_t kMostBands = 200;
  constexpr double kLeastEvidence = 25;
  const std::vector<double>& values = cells.values[source_];
  const std::vector<double>& levels = cells.values[result_];
  std::map<double, double, BlankFirst> counts;
  // By band, its first place in `sorted`.
  RowList starts;
  double cases = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    const size_t row = sorted[i];
    const bool tied = i > 0 && values[row] == values[sorted[i - 1]];
    if (i == 0 || !SameValue(levels[row], levels[sorted[i - 1]])) {
      if (starts.size() == kMostBands || tied) return false;
      starts.push_back(i);
    }
    // A customer's repeats of a value are no further evidence.
    if (tied && cells.owners[row] == cells.owners[sorted[i - 1]]) continue;
    ++counts[levels[row]];
    ++cases;
  }
  // The nats that describe every case's level, less those that describe the bands.
  double evidence = -2 * static_cast<double>(starts.size()) * std::log(cases);
  for (const auto& [level, count] : counts) evidence += count * std::log(cases / count);
  if (!(evidence > kLeastEvidence)) return false;

  starts.push_back(sorted.size());
  const ColumnSpec& spec = cells.specs[source_];
  const double grid = FindGrid(spec, values);
  for (size_t band = 0; band + 1 < starts.size(); ++band) {
    const auto rows = sorted.subspan(starts[band], starts[band + 1] - starts[band]);
    const std::vector<Holding> holdings = HoldingsOf(Take(values, rows), Take(cells.owners, rows));
    if (CountCustomers(holdings) < kFewestCustomers) continue;
    // An edge between bands is a threshold, and need only not be a real value. The outer two are
    // extremes.
    const NumberForm near = SafeRange(spec, grid, holdings, /*depth=*/1);
    const NumberForm far = SafeRange(spec, grid, holdings);
    lows_.push_back((lows_.empty() ? far : near).low);
    highs_.push_back((band + 2 == starts.size() ? far : near).high);
    results_.push_back(levels[rows.front()]);
  }
  return !lows_.empty();
}

Banding::Banding(const ModelReader& in, std::span<const ColumnSpec> specs)
    : source_(in.GetIndex("source", specs.size())),
      result_(in.GetIndex("result", specs.size())),
      lows_(in.GetArray<double>("lows")),
      highs_(in.GetArray<double>("highs")),
      results_(in.GetArray<double>("results")) {
  in.Require(!lows_.empty() && highs_.size() == lows_.size() && results_.size() == lows_.size() &&
                 AllFinite(lows_) && AllFinite(highs_) && std::ranges::is_sorted(highs_) &&
                 FitsColumn(results_, specs[result_]),
             "banding");
}

void Banding::Save(ModelWriter out) const {
  out.Put("source", static_cast<int>(source_));
  out.Put("result", static_cast<int>(result_));
  out.PutArray("lows", lows_);
  out.PutArray("highs", highs_);
  out.PutArray("results", results_);
}

size_t Banding::BandOf(double value) const {
  return std::lower_bound(highs_.begin(), highs_.end() - 1, value) - highs_.begin();
}

bool Banding::Holds(std::span<const double> row) const {
  const double value = row[source_];
  if (std::isnan(value)) return true;
  const size_t band = BandOf(value);
  return value >= lows_[band] && SameValue(row[result_], results_[band]);
}

}  // namespace churnlab
