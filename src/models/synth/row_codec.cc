#include "models/synth/row_codec.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "data/table/cell_format.h"
#include "models/synth/column_values.h"

namespace churnlab {
namespace {

// By a quantity's state.
constexpr std::array kNumberKeys = {"plain", "relative"};

// Columns to rows.
template <typename T, typename Source, typename Pick>
std::vector<T> Interleave(const std::vector<std::vector<Source>>& columns, size_t rows,
                          const Pick& pick) {
  std::vector<T> values;
  values.reserve(rows * columns.size());
  for (size_t row = 0; row < rows; ++row) {
    for (const std::vector<Source>& column : columns)
      values.push_back(std::invoke(pick, column[row]));
  }
  return values;
}

size_t FindLabel(const std::vector<ColumnSpec>& specs) {
  return std::ranges::find(specs, Role::kTarget, &ColumnSpec::role) - specs.begin();
}

std::vector<ColumnSpec> GeneratedSpecs(const Schema& schema) {
  std::vector<ColumnSpec> specs = schema.columns;
  std::erase_if(specs, std::not_fn(IsGenerated));
  return specs;
}

}  // namespace

Cells CellsOf(const GeneratorTask& task, diffusion::Recipe recipe) {
  const size_t most_levels =
      recipe == diffusion::Recipe::kDiffusion ? kMostMaskedLevels : kMostNumberLevels;
  Cells cells;
  cells.owners = Take(task.dataset.customers.owners, task.rows);
  for (const Column* column : GeneratedColumns(task.dataset.table)) {
    cells.specs.push_back(column->spec);
    cells.values.push_back(LearnableValues(*column, task.rows, cells.owners));
    cells.continuous.push_back(
        IsContinuous(*column, cells.values.back(), cells.owners, most_levels));
  }
  return cells;
}

RowCodec::RowCodec(const Cells& cells, diffusion::Recipe recipe, const Context& context,
                   diffusion::TrainingRows& encoded)
    : relations_(cells, recipe == diffusion::Recipe::kDiffusion, context),
      label_(FindLabel(cells.specs)),
      described_(relations_.Describe()) {
  std::vector<std::vector<NumberCodec::Interval>> numbers;
  std::vector<std::vector<int32_t>> categories;
  std::vector<std::vector<int32_t>> known_slots;
  encoded.labels.assign(cells.rows(), 0);
  for (uint32_t c = 0; c < cells.width(); ++c) {
    context.ThrowIfCancelled();
    const std::vector<Quantity::Cell> parts = relations_.Split(cells, c);
    std::vector<double> states;
    for (const Quantity::Cell& part : parts) states.push_back(part.state);
    const ColumnCodec& codec =
        columns_.emplace_back(ColumnCodec{LevelCodec(cells.specs[c], states, cells.owners)});
    std::vector<NumberCodec::Interval> intervals = FitNumbers(c, parts, cells.owners, recipe);
    if (codec.has_number()) numbers.push_back(std::move(intervals));
    const RandomStream stream{context.seed(), Purpose::kLoneLevels, c};
    if (c == label_) encoded.labels = codec.states.Encode(states, stream);
    if (HasCategory(c)) categories.push_back(codec.states.Encode(states, stream));
    known_slots.push_back(codec.states.KnownSlots(states));
  }
  if (recipe == diffusion::Recipe::kDiffusion) FindExclusions(known_slots, context);
  encoded.lower = Interleave<float>(numbers, cells.rows(), &NumberCodec::Interval::lower);
  encoded.upper = Interleave<float>(numbers, cells.rows(), &NumberCodec::Interval::upper);
  encoded.codes = Interleave<int32_t>(categories, cells.rows(), std::identity());
}

const ColumnSpec& RowCodec::NumberSpec(size_t column, size_t state) const {
  // A rest is rounded only when it has joined its base.
  static const ColumnSpec kUnrounded{.decimals = kMostRoundedDecimals + 1};
  return state == Quantity::kPlain ? specs()[column] : kUnrounded;
}

std::vector<NumberCodec::Interval> RowCodec::FitNumbers(size_t column,
                                                        std::span<const Quantity::Cell> parts,
                                                        Owners owners, diffusion::Recipe recipe) {
  std::vector<NumberCodec::Interval> merged;
  for (const size_t state : {Quantity::kPlain, Quantity::kRelative}) {
    std::vector<double> values;
    for (const Quantity::Cell& part : parts)
      values.push_back(part.state == static_cast<double>(state) ? part.number : kBlank);
    if (!EnoughCustomersHaveAValue(values, owners)) continue;
    std::vector<NumberCodec::Interval> intervals;
    columns_[column].numbers.at(state).emplace(NumberSpec(column, state), values, owners, recipe,
                                               intervals);
    if (merged.empty()) merged = intervals;
    for (size_t row = 0; row < values.size(); ++row) {
      if (!std::isnan(values[row])) merged[row] = intervals[row];
    }
  }
  return merged;
}

void RowCodec::FindExclusions(const std::vector<std::vector<int32_t>>& known_slots,
                              const Context& context) {
  std::vector<SlotExclusions::Implication> implications;
  exclusions_ = SlotExclusions(known_slots, SlotCounts(), context, implications);
  const auto describe = [&](size_t column, int32_t slot) {
    const LevelCodec& states = columns_[column].states;
    return states.pools() && slot + 1 == states.slots()
               ? ""
               : relations_.DescribeState(column, states.values()[slot]);
  };
  std::map<std::pair<size_t, int32_t>, std::vector<std::string>> consequences;
  for (const auto& [column, slot, then_column, then_slot] : implications) {
    if (const std::string then = describe(then_column, then_slot);
        !then.empty() && !describe(column, slot).empty() &&
        !relations_.AreRecoded(column, then_column))
      consequences[{column, slot}].push_back(then);
  }
  // A state that implies, and is implied by, an earlier one would only repeat its line.
  std::set<std::set<std::string>> told;
  for (const auto& [state, thens] : consequences) {
    const std::string where = describe(state.first, state.second);
    std::set<std::string> facts(thens.begin(), thens.end());
    facts.insert(where);
    if (told.insert(facts).second)
      described_.push_back(fmt::format("Where {}, {}.", where, fmt::join(thens, " and ")));
  }
}

RowCodec::RowCodec(const ModelReader& in, const Schema& schema)
    : relations_(in.Child("relations"), GeneratedSpecs(schema)),
      label_(FindLabel(specs())),
      described_(in.Get<std::vector<std::string>>("described")) {
  for (const auto& [spec, item] : SavedColumns(in, schema)) {
    ColumnCodec& codec = columns_.emplace_back(ColumnCodec{LevelCodec(item.Child("states"), spec)});
    for (size_t state = 0; state < kNumberKeys.size(); ++state) {
      if (item.Has(kNumberKeys.at(state)))
        codec.numbers.at(state).emplace(item.Child(kNumberKeys.at(state)));
    }
  }
  exclusions_ = SlotExclusions(in, SlotCounts());
}

void RowCodec::Save(ModelWriter out) const {
  relations_.Save(out.Child("relations"));
  exclusions_.Save(out);
  out.Put("described", described_);
  for (const ColumnCodec& codec : columns_) {
    ModelWriter item = out.Append("columns");
    codec.states.Save(item.Child("states"));
    for (size_t state = 0; state < kNumberKeys.size(); ++state) {
      if (const auto& number = codec.numbers.at(state))
        number->Save(item.Child(kNumberKeys.at(state)));
    }
  }
}

std::vector<int> RowCodec::SlotCounts() const {
  std::vector<int> counts;
  for (const ColumnCodec& codec : columns_) counts.push_back(codec.states.slots());
  return counts;
}

diffusion::NetworkSpec RowCodec::Shape() const {
  diffusion::NetworkSpec spec;
  for (size_t c = 0; c < columns_.size(); ++c) {
    if (columns_[c].has_number()) ++spec.numbers;
    if (HasCategory(c)) spec.levels.push_back(columns_[c].states.slots());
    if (c == label_) spec.labels = columns_[c].states.slots();
  }
  return spec;
}

std::vector<int32_t> RowCodec::DrawLabels(RowRange rows, uint64_t seed) const {
  return DrawLabelSlots(label_ < columns_.size() ? &columns_[label_].states : nullptr, rows, seed);
}

std::vector<RowCodec::Decoded> RowCodec::Decode(const diffusion::Samples& samples,
                                                std::span<const int32_t> labels, RowRange rows,
                                                uint64_t seed) const {
  const std::vector<int> counts = SlotCounts();
  const auto width = static_cast<uint32_t>(columns_.size());
  auto next_code = samples.codes.begin();
  auto next_number = samples.numbers.begin();
  std::vector<int32_t> slots(width);
  std::vector<Quantity::Cell> parts(width);
  std::vector<Decoded> decoded;
  for (size_t i = 0; i < rows.count; ++i) {
    const auto uniform = [&](uint32_t column) {
      return RandomStream{seed, Purpose::kPooledLevels, column}.Uniform(rows.first + i);
    };
    for (size_t c = 0; c < width; ++c)
      slots[c] = HasCategory(c) ? *next_code++ : c == label_ ? labels[i] : 0;
    const bool allowed = exclusions_.Mend(slots, counts, label_);
    for (uint32_t c = 0; c < width; ++c) {
      const ColumnCodec& codec = columns_[c];
      parts[c] = {codec.states.Decode(slots[c], uniform(c)), kBlank};
      const float score = codec.has_number() ? *next_number++ : 0;
      for (size_t state = 0; state < codec.numbers.size(); ++state) {
        if (const auto& number = codec.numbers.at(state);
            number && parts[c].state == static_cast<double>(state))
          parts[c].number = number->Decode(NumberSpec(c, state), score);
      }
    }
    std::vector<double> values(width);
    const bool joined = relations_.Join(parts, uniform(width), values);
    if (!joined) relations_.Mend(parts, uniform(width), values);
    decoded.push_back({std::move(values), allowed && joined});
  }
  return decoded;
}

}  // namespace churnlab
