// A level follows from the band that a number or a date lies in, as an age group does from an age.

#include <algorithm>
#include <cmath>
#include <map>

#include "base/parallel.h"
#include "base/text.h"
#include "models/synth/holdings.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class Banding final : public Constraint {
 public:
  Banding(size_t source, size_t result) : Constraint(result, {source}) {}
  Banding(const ModelReader& in, size_t result, ColumnSpecs specs)
      : Constraint(result, {in.GetIndex("source", specs.size())}),
        lows_(in.GetArray<double>("lows")),
        highs_(in.GetArray<double>("highs")),
        results_(in.GetArray<double>("results")) {
    in.Require(!lows_.empty() && highs_.size() == lows_.size() && results_.size() == lows_.size() &&
                   AllFinite(lows_) && AllFinite(highs_) && std::ranges::is_sorted(highs_) &&
                   FitsColumn(results_, specs[result]),
               "banding");
  }

  // Whether it holds in every row, beyond chance. `sorted` has the rows with a source, in its order
  // and then their owners'. A band of too few customers is left out.
  bool Fit(const CellGrid& cells, std::span<const size_t> sorted);

  [[nodiscard]] std::string_view kind() const override { return "banding"; }
  // A row between two bands does not obey: no real row shows its level.
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const double value = row[source()];
    if (std::isnan(value)) return std::nullopt;
    return value >= lows_[BandOf(value)] && SameValue(row[result()], results_[BandOf(value)]);
  }
  void Restore(RowDraft& draft) const override {
    draft.SetState(result(), results_[BandOf(draft.values[source()])]);
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool /*always*/) const override {
    return Quote(specs[result()].name) + " follows from " + Quote(specs[source()].name);
  }
  void Save(ModelWriter out) const override {
    out.Put("source", static_cast<int>(source()));
    out.PutArray("lows", lows_);
    out.PutArray("highs", highs_);
    out.PutArray("results", results_);
  }

 private:
  [[nodiscard]] size_t source() const { return operands().front(); }
  [[nodiscard]] size_t BandOf(double value) const {
    return std::lower_bound(highs_.begin(), highs_.end() - 1, value) - highs_.begin();
  }

  // By band, in rising order.
  std::vector<double> lows_;
  std::vector<double> highs_;
  std::vector<double> results_;
};

bool Banding::Fit(const CellGrid& cells, std::span<const size_t> sorted) {
  constexpr size_t kMostBands = 200;
  constexpr double kLeastEvidence = 25;
  const std::vector<double>& values = cells.values[source()];
  const std::vector<double>& levels = cells.values[result()];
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
  const ColumnSpec& spec = cells.specs[source()];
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

}  // namespace

ConstraintPointer LoadBanding(const ModelReader& in, size_t result, ColumnSpecs specs) {
  return std::make_unique<Banding>(in, result, specs);
}

void FindBandings(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  RowList results = AllRows(cells.width());
  std::erase_if(results, [&](size_t c) {
    return c < cells.given || search.book.form(c) || !search.book.Givers(c).empty();
  });
  std::vector<std::vector<ConstraintPointer>> found(cells.width());
  ParallelFor(search.context, cells.width(), [&](size_t source) {
    if (!cells.continuous[source]) return;
    const std::vector<double>& values = cells.values[source];
    RowList sorted = AllRows(cells.rows());
    std::erase_if(sorted, [&](size_t row) { return std::isnan(values[row]); });
    std::ranges::sort(sorted, {},
                      [&](size_t row) { return std::pair(values[row], cells.owners[row]); });
    for (const size_t result : results) {
      if (auto banding = std::make_unique<Banding>(source, result); banding->Fit(cells, sorted))
        found[source].push_back(std::move(banding));
    }
  });
  for (std::vector<ConstraintPointer>& bandings : found) {
    for (ConstraintPointer& banding : bandings)
      search.book.Enforce(std::move(banding), RuleBook::Duty::kChecks);
  }
}

}  // namespace churnlab
