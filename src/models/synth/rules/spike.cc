// A value that is learnt as a state: a very common one, such as a balance of 0, or one with an
// outcome of its own, such as the price of an offer.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/synth/holdings.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class Spike final : public Constraint {
 public:
  Spike(size_t result, double value) : Constraint(result, {}), value_(value) {}

  [[nodiscard]] std::string_view kind() const override { return "spike"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    return row[result()] == value_;
  }
  void Restore(RowDraft& draft) const override {
    if (draft.forms[result()]) draft.values[result()] = value_;
  }
  [[nodiscard]] std::string Describe(ColumnSpecs /*specs*/, bool /*always*/) const override {
    return "";
  }
  [[nodiscard]] std::string DescribeCell(ColumnSpecs specs) const override {
    return "is " + FormatValue(specs[result()], value_);
  }
  void Save(ModelWriter out) const override { out.Put("value", value_); }

 private:
  double value_;
};

// The commonest first.
std::vector<double> SpikesOf(std::span<const double> values, Owners owners, bool has_remainder) {
  constexpr size_t kMostSpikes = 8;
  constexpr double kFewestRows = 10;
  const std::vector<Holding> sorted = HoldingsOf(values, owners);
  std::vector<std::pair<double, double>> counted;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (!sorted[i].IsCommon()) continue;
    const double value = sorted[i].value;
    const auto count = static_cast<double>(sorted[i].rows);
    const auto beside = static_cast<double>(
        std::max(i > 0 ? sorted[i - 1].rows : 0, i + 1 < sorted.size() ? sorted[i + 1].rows : 0));
    // A column's own distribution gives common values back, but a rest beside a base does not.
    const double least_share = has_remainder ? 0.002 : value == 0 ? 0.01 : 0.04;
    if (count >= std::max(kFewestRows, least_share * static_cast<double>(values.size())) &&
        (value == 0 || count >= 2 * beside))
      counted.emplace_back(count, value);
  }
  std::sort(counted.rbegin(), counted.rend());
  std::vector<double> spikes;
  for (size_t i = 0; i < std::min(counted.size(), kMostSpikes); ++i)
    spikes.push_back(counted[i].second);
  return spikes;
}

struct OutcomeTally {
  [[nodiscard]] double rate() const { return hits / customers; }

  double value = 0;
  double customers = 0;
  double hits = 0;
};

// By rising value, the customers who have it, and those whose first such row has the last label.
std::vector<OutcomeTally> TallyOutcomes(const CellGrid& cells, size_t column, size_t target) {
  const std::vector<double>& labels = cells.values[target];
  const double last = *std::ranges::max_element(labels, BlankFirst());
  std::map<double, OutcomeTally> by_value;
  std::set<std::pair<double, size_t>> seen;
  for (size_t row = 0; row < cells.rows(); ++row) {
    const double value = cells.values[column][row];
    if (std::isnan(value) || !seen.emplace(value, cells.owners[row]).second) continue;
    OutcomeTally& tally = by_value[value];
    tally = {value, tally.customers + 1, tally.hits + (labels[row] == last ? 1 : 0)};
  }
  std::vector<OutcomeTally> tallies;
  tallies.reserve(by_value.size());
  for (const auto& entry : by_value) tallies.push_back(entry.second);
  return tallies;
}

// By how many standard errors the first rate is above the second.
double Contrast(const OutcomeTally& a, const OutcomeTally& b) {
  const double both = (a.hits + b.hits) / (a.customers + b.customers);
  const double error = std::sqrt(both * (1 - both) * (1 / a.customers + 1 / b.customers));
  return error > 0 ? (a.rate() - b.rate()) / error : 0;
}

// Values whose outcome is a clear peak or dip beside those on both sides, the clearest first. A
// network would smooth them away.
std::vector<double> TellingValues(const std::vector<OutcomeTally>& tallies) {
  constexpr size_t kMostTelling = 24;
  constexpr double kFewestHolders = 10;
  constexpr double kCustomersBeside = 100;
  constexpr double kLeastContrast = 4;
  const auto beside = [&](size_t place, int step) {
    OutcomeTally side;
    for (size_t i = place + step; i < tallies.size() && side.customers < kCustomersBeside;
         i += step)
      side = {0, side.customers + tallies[i].customers, side.hits + tallies[i].hits};
    return side;
  };
  std::vector<std::pair<double, double>> found;
  for (size_t i = 1; i + 1 < tallies.size(); ++i) {
    if (tallies[i].customers < kFewestHolders) continue;
    const double below = Contrast(tallies[i], beside(i, -1));
    const double above = Contrast(tallies[i], beside(i, 1));
    const double contrast = std::min(std::abs(below), std::abs(above));
    if (below * above > 0 && contrast > kLeastContrast)
      found.emplace_back(contrast, tallies[i].value);
  }
  std::sort(found.rbegin(), found.rend());
  std::vector<double> values(std::min(found.size(), kMostTelling));
  for (size_t i = 0; i < values.size(); ++i) values[i] = found[i].second;
  return values;
}

}  // namespace

ConstraintPointer MakeSpike(size_t result, double value) {
  return std::make_unique<Spike>(result, value);
}

ConstraintPointer LoadSpike(const ModelReader& in, size_t result, ColumnSpecs /*specs*/) {
  return MakeSpike(result, in.Get<double>("value"));
}

void FindSpikes(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  RuleBook& book = search.book;
  std::vector<std::vector<double>> spikes(cells.width());
  const size_t target =
      std::ranges::find(cells.specs, Role::kTarget, &ColumnSpec::role) - cells.specs.begin();
  ParallelFor(search.context, cells.width(), [&](size_t c) {
    if (!book.form(c)) return;
    spikes[c] = SpikesOf(cells.values[c], cells.owners, book.HasRemainder(c));
    if (target == cells.width() || !book.IsOpen(c)) return;
    for (const double value : TellingValues(TallyOutcomes(cells, c, target))) {
      if (std::ranges::count(spikes[c], value) == 0) spikes[c].push_back(value);
    }
  });
  // Even a settled column needs them, where its formula is undefined.
  for (size_t c = 0; c < cells.width(); ++c) {
    for (const double value : spikes[c])
      book.Add({MakeSpike(c, value), RuleBook::Duty::kGives,
                2 + static_cast<int>(book.Givers(c).size())});
  }
}

}  // namespace churnlab
