// A column is blank just where a number or a date is below, or above, some point.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/synth/rules/kinds.h"
#include "models/synth/rules/linear.h"

namespace churnlab {
namespace {

class BlankRange final : public Constraint {
 public:
  BlankRange(size_t source, size_t result, double edge, bool above)
      : Constraint(result, {source}), edge_(edge), above_(above) {}

  [[nodiscard]] std::string_view kind() const override { return "blank_range"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    if (std::isnan(row[source()])) return std::nullopt;
    return std::isnan(row[result()]) == ((row[source()] > edge_) == above_);
  }
  void Restore(RowDraft& draft) const override { draft.SetState(result(), kBlank); }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override {
    const ColumnSpec& spec = specs[source()];
    return fmt::format("{} is {}blank just where {} is {} {}", Quote(specs[result()].name),
                       always ? "" : "mostly ", Quote(spec.name), above_ ? "above" : "below",
                       spec.type == ColumnType::kDate ? FormatIsoDate(edge_) : FormatNumber(edge_));
  }
  void Save(ModelWriter out) const override {
    out.Put("source", static_cast<int>(source()));
    out.Put("edge", edge_);
    out.Put("above", above_);
  }

 private:
  [[nodiscard]] size_t source() const { return operands().front(); }

  double edge_;
  bool above_;
};

// `sorted` has the sampled rows with a source, in its order. Null if no edge parts the blanks.
ConstraintPointer FindEdge(const CellGrid& cells, size_t source, size_t result,
                           const RowList& sorted) {
  constexpr ptrdiff_t kFewestOnEachSide = 20;
  const std::vector<double>& values = cells.values[source];
  const auto is_blank = [&](size_t row) { return std::isnan(cells.values[result][row]); };
  const ptrdiff_t rows = std::ssize(sorted);
  const ptrdiff_t blanks = std::ranges::count_if(sorted, is_blank);
  if (std::min(blanks, rows - blanks) < kFewestOnEachSide) return nullptr;
  ConstraintPointer best;
  ptrdiff_t fewest = std::min(blanks, rows - blanks) / 20 + 1;
  // The mistakes of calling every row past the edge blank.
  ptrdiff_t mistakes = rows - blanks;
  for (size_t i = 0; i + 1 < sorted.size(); ++i) {
    mistakes += is_blank(sorted[i]) ? 1 : -1;
    const double low = values[sorted[i]];
    const double high = values[sorted[i + 1]];
    if (low == high || std::min(mistakes, rows - mistakes) >= fewest) continue;
    fewest = std::min(mistakes, rows - mistakes);
    best = std::make_unique<BlankRange>(
        source, result, Shortest(std::midpoint(low, high), 0.4 * (high - low)), mistakes == fewest);
  }
  return best;
}

}  // namespace

ConstraintPointer LoadBlankRange(const ModelReader& in, size_t result, ColumnSpecs specs) {
  return std::make_unique<BlankRange>(in.GetIndex("source", specs.size()), result,
                                      in.Get<double>("edge"), in.Get<bool>("above"));
}

void FindBlankRanges(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  RowList results = AllRows(cells.width());
  std::erase_if(results, [&](size_t c) { return c < cells.given || AllFinite(cells.values[c]); });
  for (size_t source = 0; source < cells.width() && !results.empty(); ++source) {
    if (!cells.continuous[source]) continue;
    search.context.ThrowIfCancelled();
    const std::vector<double>& values = cells.values[source];
    RowList sorted = search.sample;
    std::erase_if(sorted, [&](size_t row) { return std::isnan(values[row]); });
    std::ranges::stable_sort(sorted, {}, [&](size_t row) { return values[row]; });
    for (const size_t result : results) {
      ConstraintPointer range = FindEdge(cells, source, result, sorted);
      if (!range) continue;
      const double exceptions = Obedience::Of(*range, cells).exceptions();
      search.book.Enforce(std::move(range), RuleBook::Duty::kChecks, exceptions);
    }
  }
}

}  // namespace churnlab
