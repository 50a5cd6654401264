// A value so common that it is learnt as a state, such as a balance of 0.

#include <algorithm>
#include <cmath>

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
  ParallelFor(search.context, cells.width(), [&](size_t c) {
    if (book.form(c)) spikes[c] = SpikesOf(cells.values[c], cells.owners, book.HasRemainder(c));
  });
  // Even a settled column needs them, where its formula is undefined.
  for (size_t c = 0; c < cells.width(); ++c) {
    for (const double value : spikes[c])
      book.Add({MakeSpike(c, value), RuleBook::Duty::kGives,
                2 + static_cast<int>(book.Givers(c).size())});
  }
}

}  // namespace churnlab
