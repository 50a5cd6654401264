// A column's value follows from the levels of one or two others, always or mostly, as a price does
// from a plan and a term.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "models/synth/level_codec.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

// The levels of the two keys. One key counts twice.
using KeyPair = std::pair<double, double>;
struct ByKeys {
  bool operator()(const KeyPair& a, const KeyPair& b) const {
    return SameValue(a.first, b.first) ? BlankFirst()(a.second, b.second)
                                       : BlankFirst()(a.first, b.first);
  }
};
using KeyedValues = std::map<KeyPair, double, ByKeys>;

class Combination final : public Constraint {
 public:
  Combination(size_t result, RowList keys, KeyedValues values)
      : Constraint(result, std::move(keys)), values_(std::move(values)) {}

  [[nodiscard]] std::string_view kind() const override { return "combination"; }
  [[nodiscard]] std::optional<bool> Check(CellRow row) const override {
    const std::optional<double> value = At(row);
    if (!value) return std::nullopt;
    return SameValue(*value, row[result()]);
  }
  void Restore(RowDraft& draft) const override {
    const double value = At(draft.values).value_or(kBlank);
    if (draft.forms[result()]) {
      draft.values[result()] = value;
    } else {
      draft.SetState(result(), value);
    }
  }
  [[nodiscard]] std::string Describe(ColumnSpecs specs, bool always) const override {
    std::vector<std::string> names;
    for (const size_t key : operands()) names.push_back(Quote(specs[key].name));
    return fmt::format("{} {}follows from {}", Quote(specs[result()].name), always ? "" : "mostly ",
                       fmt::join(names, " and "));
  }
  void Save(ModelWriter out) const override {
    out.Put("first", static_cast<int>(operands().front()));
    out.Put("second", static_cast<int>(operands().back()));
    std::vector<double> keys, values;
    for (const auto& [pair, value] : values_) {
      keys.insert(keys.end(), {pair.first, pair.second});
      values.push_back(value);
    }
    out.PutArray("keys", keys);
    out.PutArray("values", values);
  }

 private:
  [[nodiscard]] std::optional<double> At(CellRow row) const {
    const auto found = values_.find({row[operands().front()], row[operands().back()]});
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  KeyedValues values_;
};

// A column's sampled cells as codes from 0.
struct Coded {
  std::vector<uint32_t> codes{};
  uint32_t levels = 0;
};

Coded Code(std::span<const double> values, std::span<const size_t> rows) {
  std::map<double, uint32_t, BlankFirst> codes;
  Coded coded;
  for (const size_t row : rows)
    coded.codes.push_back(codes.try_emplace(values[row], codes.size()).first->second);
  coded.levels = codes.size();
  return coded;
}

// The share of rows whose result is not that of the last row with their keys. It is 1 if many
// rows have new keys, or once the share is plainly above `limit`.
double Misses(const Coded& a, const Coded& b, const Coded& result, double limit) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  std::vector<uint32_t> last(size_t{a.levels} * b.levels, kUnseen);
  double misses = 0;
  double unseen = 0;
  for (size_t i = 0; i < result.codes.size(); ++i) {
    const uint32_t before =
        std::exchange(last[size_t{a.codes[i]} * b.levels + b.codes[i]], result.codes[i]);
    unseen += before == kUnseen ? 1 : 0;
    misses += before != kUnseen && before != result.codes[i] ? 1 : 0;
    if (misses > 15 + limit * static_cast<double>(i)) return 1;
  }
  const auto rows = static_cast<double>(result.codes.size());
  return unseen > rows / 8 ? 1 : misses / (rows - unseen);
}

// The keys that tell the result far better than fewer would. `coded` is by column.
RowList BestKeys(const CellGrid& cells, const std::vector<Coded>& coded, const RowList& keys,
                 size_t result) {
  // A price that is mostly the list price is worth a state. A level must nearly always follow.
  const double limit = cells.continuous[result] ? 0.4 : 0.04;
  const Coded none{std::vector<uint32_t>(coded[result].codes.size()), 1};
  double fewest = Misses(none, none, coded[result], 1);
  const auto gains = [&](double misses, double before) {
    return misses < limit && 3 * misses + 0.1 < before;
  };
  RowList best;
  const double alone = fewest;
  for (const size_t a : keys) {
    const double misses = a == result ? 1 : Misses(coded[a], none, coded[result], 1);
    if (misses < fewest && gains(misses, alone)) best = {a};
    fewest = std::min(fewest, misses);
  }
  const double with_one = fewest;
  for (const size_t a : keys) {
    for (const size_t b : keys) {
      if (a >= b || a == result || b == result) continue;
      const double misses = Misses(coded[a], coded[b], coded[result], limit);
      if (misses >= fewest || !gains(misses, with_one)) continue;
      fewest = misses;
      best = {a, b};
    }
  }
  return best;
}

}  // namespace

ConstraintPointer MakeCombination(const CellGrid& cells, size_t result, const RowList& keys) {
  struct Holders {
    size_t rows = 0;
    HolderCount customers{};
  };
  std::map<KeyPair, std::map<double, Holders, BlankFirst>, ByKeys> counts;
  for (size_t row = 0; row < cells.rows(); ++row) {
    Holders& holders = counts[{cells.values[keys.front()][row], cells.values[keys.back()][row]}]
                             [cells.values[result][row]];
    ++holders.rows;
    holders.customers.Add(cells.owners[row]);
  }
  KeyedValues values;
  for (const auto& [pair, results] : counts) {
    const auto commonest =
        std::ranges::max_element(results, {}, [](const auto& one) { return one.second.rows; });
    if (commonest->second.customers.IsCommon()) values[pair] = commonest->first;
  }
  if (values.empty()) return nullptr;
  return std::make_unique<Combination>(result, keys, std::move(values));
}

ConstraintPointer LoadCombination(const ModelReader& in, size_t result, ColumnSpecs specs) {
  const auto keys = in.GetArray<double>("keys");
  const auto values = in.GetArray<double>("values");
  in.Require(keys.size() == 2 * values.size() && FitsColumn(values, specs[result]), "combination");
  KeyedValues keyed;
  for (size_t i = 0; i < values.size(); ++i) keyed[{keys[2 * i], keys[2 * i + 1]}] = values[i];
  return std::make_unique<Combination>(
      result, RowList{in.GetIndex("first", specs.size()), in.GetIndex("second", specs.size())},
      keyed);
}

void FindCombinations(const RuleSearch& search) {
  constexpr size_t kMostKeys = 40;
  constexpr size_t kFewestRows = 100;
  const CellGrid& cells = search.cells;
  RuleBook& book = search.book;
  // A customer's repeated rows would agree with each other whatever the keys.
  std::set<size_t> seen;
  RowList rows = search.sample;
  std::erase_if(rows, [&](size_t row) { return !seen.insert(cells.owners[row]).second; });
  if (rows.size() < kFewestRows) return;
  std::vector<Coded> coded(cells.width());
  ParallelFor(search.context, cells.width(),
              [&](size_t c) { coded[c] = Code(cells.values[c], rows); });
  const auto is_level = [&](size_t c) {
    return !cells.continuous[c] && coded[c].levels <= LevelCodec::kMostSlots &&
           book.Givers(c).empty();
  };
  RowList keys = AllRows(cells.width());
  std::erase_if(keys, [&](size_t c) { return !is_level(c) || coded[c].levels < 2; });
  keys.resize(std::min(keys.size(), kMostKeys));
  std::vector<RowList> best(cells.width());
  ParallelFor(search.context, cells.width(), [&](size_t c) {
    if (book.IsOpen(c) && cells.specs[c].role != Role::kTarget &&
        (cells.continuous[c] || is_level(c)))
      best[c] = BestKeys(cells, coded, keys, c);
  });
  for (size_t c = 0; c < cells.width(); ++c) {
    ConstraintPointer rule = best[c].empty() ? nullptr : MakeCombination(cells, c, best[c]);
    if (!rule) continue;
    const double exceptions = Obedience::Of(*rule, cells).exceptions();
    if (cells.continuous[c]) {
      book.Give(std::move(rule), exceptions == 0, cells);
    } else {
      book.Enforce(std::move(rule), RuleBook::Duty::kChecks, exceptions);
    }
  }
}

}  // namespace churnlab
