#include "models/encode/states.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/fail.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "data/table/levels.h"
#include "models/encode/bins.h"

namespace churnlab {
namespace {

// Unlike Column::Text, the same for every export of the table.
std::string ValueName(double value, bool date) {
  return date ? FormatIsoDate(value) : FormatNumber(value + 0.0);
}

// A level of the table may already have the name.
void AddSpecialState(Variable& variable, std::string name) {
  while (std::ranges::count(variable.states, name) > 0) name += '*';
  variable.states.push_back(std::move(name));
}

void KeepLevels(const Column& column, const DistinctValues& values, Variable& variable) {
  constexpr size_t kLeastRows = 5;
  std::vector<bool> kept(values.size(), true);
  if (values.size() > kMostStates && column.spec.role != Role::kTarget) {
    std::vector<size_t> commonest = AllRows(values.size());
    std::ranges::stable_sort(commonest, std::greater(), [&](size_t i) { return values.counts[i]; });
    for (size_t rank = 0; rank < commonest.size(); ++rank) {
      kept[commonest[rank]] =
          rank == 0 || (rank + 1 < kMostStates && values.counts[commonest[rank]] >= kLeastRows);
    }
  }
  for (size_t code = 0; code < values.size(); ++code) {
    const size_t row = values.first_rows[code];
    (kept[code] ? variable.states : variable.pooled)
        .push_back(column.IsNumeric() ? ValueName(column.numbers[row], variable.dates)
                                      : column.Text(row));
  }
  if (!variable.pooled.empty()) AddSpecialState(variable, "(other)");
  variable.blank_is_state = values.size() == 0 || (values.size() == 1 && values.missing > 0 &&
                                                   column.spec.role != Role::kTarget);
  if (variable.blank_is_state) AddSpecialState(variable, "(blank)");
}

State BinOf(const Variable& variable, double value) {
  return static_cast<State>(std::ranges::upper_bound(variable.cuts, value) - variable.cuts.begin());
}

std::unordered_map<std::string, State> StatesByName(const Variable& variable) {
  std::unordered_map<std::string, State> states;
  for (const std::string& level : variable.pooled) states[level] = variable.states.size() - 1;
  for (size_t state = 0; state < variable.states.size(); ++state)
    states[variable.states[state]] = state;
  return states;
}

State BlankState(const Variable& variable) {
  return variable.blank_is_state ? variable.states.size() - 1 : kNoState;
}

}  // namespace

bool Variable::IsConsistent() const {
  return !states.empty() && states.size() < kNoState &&
         std::set(states.begin(), states.end()).size() == states.size() &&
         (cuts.empty() || cuts.size() + 1 == states.size()) && AllFinite(cuts) &&
         std::ranges::is_sorted(cuts);
}

Variable FitVariable(const Column& column, std::span<const size_t> rows, const Binning& binning) {
  const Column seen = Take(column, rows);
  const DistinctValues values = FindDistinct(seen);
  Variable variable{.name = column.spec.name, .dates = column.spec.type == ColumnType::kDate};
  if (seen.IsNumeric() && values.size() > binning.most_unbinned) {
    variable.cuts = binning.equal_width ? EqualWidthCuts(seen, values, binning.bins)
                                        : EqualFrequencyCuts(seen, values, binning.bins);
    variable.states = BinNames(seen.spec, variable.cuts);
  } else {
    KeepLevels(seen, values, variable);
  }
  if (variable.states.size() >= kNoState) {
    Fail("Column {} has {} values, and a network's target may have {}. Choose another [[target]].",
         Quote(variable.name), Grouped(values.size()), Grouped(kNoState - 1));
  }
  return variable;
}

std::vector<State> EncodeStates(const Variable& variable, const Column& column,
                                std::span<const size_t> rows) {
  const std::unordered_map<std::string, State> by_name = StatesByName(variable);
  const auto named = [&](const std::string& name) {
    const auto found = by_name.find(name);
    return found == by_name.end() ? kNoState : found->second;
  };
  std::vector<State> by_code;
  for (const std::string& level : column.spec.levels) by_code.push_back(named(level));
  std::unordered_map<double, State> by_value;
  const auto state_at = [&](size_t row) {
    if (column.IsMissing(row)) return BlankState(variable);
    if (!column.IsNumeric()) return by_code[column.codes[row]];
    const double value = column.numbers[row];
    if (!variable.cuts.empty()) return BinOf(variable, value);
    const auto [entry, fresh] = by_value.try_emplace(value);
    if (fresh) entry->second = named(ValueName(value, variable.dates));
    return entry->second;
  };
  std::vector<State> states(rows.size());
  std::transform(rows.begin(), rows.end(), states.begin(), state_at);
  return states;
}

State FindState(const Variable& variable, const std::string& text) {
  if (text.empty()) return BlankState(variable);
  ColumnSpec known{.levels = variable.states};
  known.levels.insert(known.levels.end(), variable.pooled.begin(), variable.pooled.end());
  const LevelIndex index(known);
  const std::optional<double> value = ParseValue(text, variable.dates);
  if (value && !variable.cuts.empty()) return BinOf(variable, *value);
  std::optional<int32_t> code = index.Find(text);
  // 0.50 and 50% are the number 0.5, though 007 is not the level 7.
  if (!code && value && !IsAllDigits(text)) code = index.Find(ValueName(*value, variable.dates));
  if (!code) {
    // As an exported file spells it.
    std::string spaced = text;
    std::ranges::replace(spaced, '_', ' ');
    code = index.Find(spaced);
  }
  if (code) return std::min<size_t>(*code, variable.states.size() - 1);
  if (variable.cuts.empty() || IsPlaceholder(text)) return kNoState;
  Fail("Column {} takes {}, or one of its bins: {}. Found {}.", Quote(variable.name),
       variable.dates ? "a date such as 2023-01-31" : "a number such as 1234.5",
       QuoteList(variable.states), Quote(text));
}

void SaveVariable(const Variable& variable, ModelWriter out) {
  out.Put("name", variable.name);
  out.Put("states", variable.states);
  if (!variable.cuts.empty()) out.PutArray("cuts", variable.cuts);
  out.Put("dates", variable.dates);
  out.Put("pooled", variable.pooled);
  out.Put("blank_is_state", variable.blank_is_state);
}

Variable LoadVariable(const ModelReader& in) {
  Variable variable{in.Get<std::string>("name"),
                    in.Get<std::vector<std::string>>("states"),
                    in.Has("cuts") ? in.GetArray<double>("cuts") : std::vector<double>(),
                    in.Get<bool>("dates"),
                    in.Get<std::vector<std::string>>("pooled"),
                    in.Get<bool>("blank_is_state")};
  in.Require(variable.IsConsistent(), "states");
  return variable;
}

}  // namespace churnlab
