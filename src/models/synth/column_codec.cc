#include "models/synth/column_codec.h"

#include <algorithm>
#include <cmath>

#include "data/table/cell_format.h"

namespace churnlab {
namespace {

// Above every state that leaves a number. Spikes, which leave none, are numbered last.
constexpr int kMostStates = 32;

std::string NumberKey(int state) {
  return state == 0 ? "plain" : state == 1 ? "relative" : "rest_" + std::to_string(state);
}

const ColumnSpec& RestSpec(const RuleBook& book, size_t column, int state) {
  // A remainder is rounded only when it has joined its base.
  static const ColumnSpec kUnrounded{.decimals = kMostRoundedDecimals + 1};
  static const ColumnSpec kWhole;
  const RuleBook::Rule* giver = book.GiverOf(column, state);
  const Constraint::Rest rest =
      giver == nullptr ? Constraint::Rest::kValue : giver->constraint->rest();
  return rest == Constraint::Rest::kValue   ? book.specs()[column]
         : rest == Constraint::Rest::kCount ? kWhole
                                            : kUnrounded;
}

// A state that too few customers have passes its rows to the commonest.
void MergeRareStates(std::vector<CellPart>& parts, Owners owners) {
  std::map<double, size_t> counts;
  std::map<double, HolderCount> holders;
  for (size_t row = 0; row < parts.size(); ++row) {
    if (std::isnan(parts[row].state)) continue;
    ++counts[parts[row].state];
    holders[parts[row].state].Add(owners[row]);
  }
  const double commonest =
      std::ranges::max_element(counts, {}, [](auto entry) { return entry.second; })->first;
  for (CellPart& part : parts) {
    if (!std::isnan(part.state) && part.state != commonest && !holders[part.state].IsCommon())
      part = {commonest};
  }
}

}  // namespace

ColumnCodec ColumnCodec::Fit(const CellGrid& cells, const RuleBook& book, uint32_t column,
                             diffusion::Recipe recipe, size_t bin_count, uint64_t seed,
                             Encoded& encoded) {
  const ColumnSpec& spec = cells.specs[column];
  const bool only_bins = column < cells.given && cells.continuous[column];
  std::vector<CellPart> parts =
      only_bins ? std::vector<CellPart>(cells.rows()) : book.Split(cells, column);
  if (book.form(column)) MergeRareStates(parts, cells.owners);
  std::vector<double> states;
  for (const CellPart& part : parts) states.push_back(part.state);
  ColumnCodec codec{LevelCodec(spec, states, cells.owners)};
  encoded.known_slots = codec.states.KnownSlots(states);
  encoded.slots = codec.states.Encode(states, {seed, Purpose::kLoneLevels, column});

  for (const double state : book.form(column) ? codec.states.values() : std::vector<double>()) {
    std::vector<double> rests;
    for (const CellPart& part : parts) rests.push_back(part.state == state ? part.number : kBlank);
    if (!EnoughCustomersHaveAValue(rests, cells.owners)) continue;
    std::vector<NumberCodec::Interval> intervals;
    const auto whole = static_cast<int>(state);
    codec.numbers.try_emplace(whole, RestSpec(book, column, whole), rests, cells.owners, recipe,
                              intervals);
    if (encoded.numbers.empty()) encoded.numbers = intervals;
    for (size_t row = 0; row < rests.size(); ++row) {
      if (!std::isnan(rests[row])) encoded.numbers[row] = intervals[row];
    }
  }
  if (bin_count > 0 && (only_bins || book.form(column))) {
    codec.bins.emplace(spec, cells.values[column], cells.owners, bin_count);
    for (const double value : cells.values[column])
      encoded.bins.push_back(codec.bins->SlotOf(value));
  }
  return codec;
}

ColumnCodec ColumnCodec::Load(const ModelReader& in, const ColumnSpec& spec) {
  ColumnCodec codec{LevelCodec(in.Child("states"), spec)};
  for (int state = 0; state < kMostStates; ++state) {
    if (in.Has(NumberKey(state))) codec.numbers.try_emplace(state, in.Child(NumberKey(state)));
  }
  if (in.Has("bins")) codec.bins.emplace(in.Child("bins"));
  return codec;
}

void ColumnCodec::Save(ModelWriter out) const {
  states.Save(out.Child("states"));
  for (const auto& [state, number] : numbers) number.Save(out.Child(NumberKey(state)));
  if (bins) bins->Save(out.Child("bins"));
}

double ColumnCodec::RestOf(const RuleBook& book, size_t column, double state, float score) const {
  for (const auto& [own, number] : numbers) {
    if (own == state) return number.Decode(RestSpec(book, column, own), score);
  }
  return kBlank;
}

}  // namespace churnlab
