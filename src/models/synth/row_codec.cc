#include "models/synth/row_codec.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "models/synth/aiming.h"

namespace churnlab {
namespace {

size_t FindLabel(const std::vector<ColumnSpec>& specs) {
  return std::ranges::find(specs, Role::kTarget, &ColumnSpec::role) - specs.begin();
}

// Bins widen the network, so a table of very many numbers has fewer, and then none.
size_t BinsForEach(const RuleBook& book) {
  constexpr size_t kMost = 10;
  constexpr size_t kFewest = 4;
  constexpr size_t kInAll = 320;
  size_t numbers = 0;
  for (size_t c = 0; c < book.specs().size(); ++c) numbers += book.form(c) ? 1 : 0;
  return numbers * kFewest > kInAll ? 0 : std::min(kMost, kInAll / std::max<size_t>(numbers, 1));
}

}  // namespace

CellGrid CellsOf(const GeneratorTask& task, diffusion::Recipe recipe) {
  CellGrid cells =
      CellGrid::Of(GeneratedColumns(task.dataset.table), task.rows,
                   Take(task.dataset.customers.owners, task.rows),
                   recipe == diffusion::Recipe::kDiffusion ? kMostMaskedLevels : kMostNumberLevels);
  cells.given = task.given;
  return cells;
}

RowCodec::RowCodec(const CellGrid& cells, diffusion::Recipe recipe, const GeneratorOptions& options,
                   Context& context, diffusion::TrainingRows& encoded)
    : book_(RuleBook::Find(cells, recipe == diffusion::Recipe::kDiffusion ? &options : nullptr,
                           context)),
      given_(cells.given),
      label_(FindLabel(cells.specs)) {
  // They are all that the network sees of a given number.
  constexpr size_t kGivenBins = 24;
  const bool paper = recipe != diffusion::Recipe::kDiffusion;
  const size_t bins = paper ? 0 : BinsForEach(book_);
  std::vector<ColumnCodec::Encoded> parts(cells.width());
  std::vector<std::optional<ColumnCodec>> fitted(cells.width());
  ParallelFor(context, cells.width(), [&](size_t c) {
    fitted[c] = ColumnCodec::Fit(cells, book_, c, recipe, c < given_ ? kGivenBins : bins,
                                 context.seed(), parts[c]);
  });
  for (std::optional<ColumnCodec>& codec : fitted) columns_.push_back(std::move(codec.value()));
  LayOut();

  const size_t categories = shape_.levels.size();
  encoded.labels =
      label_ < cells.width() ? parts[label_].slots : std::vector<int32_t>(cells.rows());
  encoded.codes.resize(cells.rows() * categories);
  for (size_t row = 0; row < cells.rows(); ++row) {
    for (size_t c = 0; c < cells.width(); ++c) {
      if (StateCategory(c) != kNoCategory)
        encoded.codes[row * categories + StateCategory(c)] = parts[c].slots[row];
      if (BinCategory(c) != kNoCategory)
        encoded.codes[row * categories + BinCategory(c)] = parts[c].bins[row];
      if (parts[c].numbers.empty()) continue;
      encoded.lower.push_back(parts[c].numbers[row].lower);
      encoded.upper.push_back(parts[c].numbers[row].upper);
    }
  }
  std::vector<std::vector<int32_t>> known_slots;
  for (ColumnCodec::Encoded& part : parts) known_slots.push_back(std::move(part.known_slots));
  if (!paper) FindExclusions(known_slots, context);
}

RowCodec::RowCodec(const ModelReader& in, const Schema& schema, size_t given)
    : book_(RuleBook::Load(in.Child("relations"), GeneratedSpecs(schema), given)),
      given_(given),
      label_(FindLabel(specs())),
      described_(in.Get<std::vector<std::string>>("described")) {
  for (const auto& [spec, item] : SavedColumns(in, schema))
    columns_.push_back(ColumnCodec::Load(item, spec));
  LayOut();
  exclusions_ = SlotExclusions(in, SlotCounts());
}

void RowCodec::Save(ModelWriter out) const {
  book_.Save(out.Child("relations"));
  exclusions_.Save(out);
  out.Put("described", described_);
  for (const ColumnCodec& codec : columns_) codec.Save(out.Append("columns"));
}

void RowCodec::LayOut() {
  const auto add = [&](int slots) {
    shape_.levels.push_back(slots);
    return shape_.levels.size() - 1;
  };
  for (size_t c = 0; c < columns_.size(); ++c) {
    const ColumnCodec& codec = columns_[c];
    if (!codec.numbers.empty()) ++shape_.numbers;
    if (c == label_) shape_.labels = codec.states.slots();
    // One slot leaves nothing to learn.
    state_categories_.push_back(codec.states.slots() > 1 && c != label_ ? add(codec.states.slots())
                                                                        : kNoCategory);
    bin_categories_.push_back(codec.bins && c < given_ ? add(codec.bins->slots()) : kNoCategory);
    if (c < given_) shape_.given = shape_.levels.size();
  }
  // A model with given columns takes no conditions.
  for (size_t c = 0; c < columns_.size() && given_ == 0; ++c) {
    if (!columns_[c].bins) continue;
    bin_categories_[c] = add(columns_[c].bins->slots());
    ++shape_.hints;
  }
}

std::vector<int> RowCodec::SlotCounts() const {
  std::vector<int> counts;
  for (const ColumnCodec& codec : columns_) counts.push_back(codec.states.slots());
  return counts;
}

std::vector<RowWish> RowCodec::FreeWishes(RowRange rows, uint64_t seed) const {
  std::vector<RowWish> wishes;
  for (const int32_t slot :
       DrawLabelSlots(label_ < columns_.size() ? &columns_[label_].states : nullptr, rows, seed))
    wishes.push_back({slot});
  return wishes;
}

RowWish RowCodec::WishGiven(std::vector<double> given) const {
  RowWish wish{0, std::vector<int32_t>(shape_.levels.size(), diffusion::kMasked), std::move(given)};
  for (size_t c = 0; c < given_; ++c) {
    if (const std::optional<CoarseBins>& bins = columns_[c].bins)
      wish.codes[BinCategory(c)] = bins->SlotOf(wish.given[c]);
    if (StateCategory(c) != kNoCategory)
      wish.codes[StateCategory(c)] = columns_[c].states.NearestSlot(wish.given[c]);
  }
  return wish;
}

std::vector<RowCodec::Decoded> RowCodec::Decode(const diffusion::Samples& samples,
                                                std::span<const RowWish> wishes, uint64_t first,
                                                uint64_t seed) const {
  const std::vector<int> counts = SlotCounts();
  const auto width = static_cast<uint32_t>(columns_.size());
  auto next_number = samples.numbers.begin();
  std::vector<int32_t> slots(width);
  RowDraft draft = book_.Draft();
  std::vector<Decoded> decoded;
  for (size_t i = 0; i < wishes.size(); ++i) {
    const RowWish& wish = wishes[i];
    const auto uniform = [&](uint32_t column) {
      return RandomStream{seed, Purpose::kPooledLevels, column}.Uniform(first + i);
    };
    for (size_t c = 0; c < width; ++c) {
      slots[c] = StateCategory(c) != kNoCategory
                     ? samples.codes[i * shape_.levels.size() + StateCategory(c)]
                 : c == label_ ? wish.label
                               : 0;
    }
    const bool allowed = exclusions_.Mend(slots, counts, label_);
    for (uint32_t c = 0; c < width; ++c) {
      const ColumnCodec& codec = columns_[c];
      const double state = codec.states.Decode(slots[c], codec.states.pools() ? uniform(c) : 0);
      draft.parts[c] = {
          state, codec.numbers.empty() ? kBlank : codec.RestOf(book_, c, state, *next_number++)};
    }
    std::ranges::copy(wish.given, draft.values.begin());
    draft.uniform = uniform(width);
    draft.luck = uniform(width + 1);
    const bool joined =
        wish.aims.empty()
            ? book_.Join(draft)
            : JoinAiming(*this, wish.aims, {seed, Purpose::kConditions, 1}, first + i, draft);
    if (!joined) book_.Mend(draft);
    decoded.push_back({draft.values, allowed && joined});
  }
  return decoded;
}

}  // namespace churnlab
