// Finds a table's Relations.

#include <set>

#include "base/parallel.h"
#include "models/synth/column_values.h"
#include "models/synth/holdings.h"
#include "models/synth/level_codec.h"
#include "models/synth/relations/formula_search.h"
#include "models/synth/relations/relations.h"

namespace churnlab {
namespace {

Quantity PlainQuantity(const Cells& cells, size_t column) {
  const ColumnSpec& spec = cells.specs[column];
  const std::vector<double>& values = cells.values[column];
  return {SafeRange(spec, FindGrid(spec, values), HoldingsOf(values, cells.owners))};
}

}  // namespace

Relations::Relations(const Cells& cells, bool search, const Context& context)
    : specs_(cells.specs), quantities_(cells.width()), recodings_(cells.width()) {
  if (search) FindRecodings(cells, context);
  for (size_t c = 0; c < cells.width(); ++c) {
    if (cells.continuous[c] && !recodings_[c]) quantities_[c] = PlainQuantity(cells, c);
  }
  if (search) {
    ChooseLinks(cells, context);
    FindBandings(cells, context);
    ParallelFor(context, cells.width(), [&](size_t c) {
      if (quantities_[c]) quantities_[c]->FindMasses(cells.values[c], cells.owners);
    });
    orders_ = FindOrders(cells, context);
  }
  SetSequence();
}

void Relations::FindRecodings(const Cells& cells, const Context& context) {
  std::vector<size_t> levels(cells.width(), SIZE_MAX);
  ParallelFor(context, cells.width(), [&](size_t c) {
    if (!cells.continuous[c])
      levels[c] =
          std::set<double, BlankFirst>(cells.values[c].begin(), cells.values[c].end()).size();
  });
  RowList finest = AllRows(cells.width());
  std::stable_sort(finest.begin(), finest.end(),
                   [&](size_t a, size_t b) { return levels[a] > levels[b]; });
  // A source is never a result. Only a result that a network can learn may have several.
  std::vector<bool> taken(cells.width()), shared(cells.width());
  for (const size_t source : finest) {
    if (cells.continuous[source] || taken[source] || levels[source] < 2) continue;
    context.ThrowIfCancelled();
    bool needs_guide = levels[source] > LevelCodec::kMostSlots;
    for (const size_t result : finest) {
      if (result == source || (taken[result] && !shared[result]) ||
          specs_[result].role == Role::kTarget)
        continue;
      std::optional<Recoding> recoding = Recoding::Find(cells, source, result, context.seed());
      if (!recoding) continue;
      const bool learnable = levels[result] <= LevelCodec::kMostSlots;
      if (std::optional<Recoding>& earlier = recodings_[result]) {
        guides_.push_back(std::move(*earlier));
        earlier.reset();
      }
      if (taken[result] || (needs_guide && learnable)) {
        guides_.push_back(std::move(*recoding));
        needs_guide = false;
      } else {
        recodings_[result] = std::move(recoding);
      }
      taken[source] = taken[result] = true;
      shared[result] = learnable;
    }
  }
}

void Relations::FindBandings(const Cells& cells, const Context& context) {
  RowList results = AllRows(cells.width());
  std::erase_if(results,
                [&](size_t c) { return cells.continuous[c] || quantities_[c] || recodings_[c]; });
  bandings_ = Banding::FindAll(cells, results, context);
}

void Relations::ChooseLinks(const Cells& cells, const Context& context) {
  constexpr size_t kMostEquals = 4;
  constexpr size_t kMostChecks = 1000;
  std::vector<bool> settled(cells.width());
  for (const Recoding& guide : guides_) settled[guide.result()] = true;
  for (const std::optional<Recoding>& recoding : recodings_) {
    if (recoding) settled[recoding->source()] = settled[recoding->result()] = true;
  }
  for (const Link& link : FindLinks(cells, context)) {
    std::vector<bool> needed(cells.width());
    RowList ignored;
    for (const int operand : link.formula.operands) Visit(operand, needed, ignored);
    if (settled[link.result] || needed[link.result]) {
      if (link.kind == Link::Kind::kAlways && checks_.size() < kMostChecks)
        checks_.emplace_back(link.result, link.formula);
      continue;
    }
    std::optional<Quantity>& quantity = quantities_[link.result];
    if (!quantity) quantity = PlainQuantity(cells, link.result);
    if (link.kind == Link::Kind::kAlways) {
      quantity->always = settled[link.result] = true;
      quantity->equals = {link.formula};
    } else if (link.kind == Link::Kind::kOften) {
      if (quantity->equals.size() < kMostEquals) quantity->equals.push_back(link.formula);
    } else if (!quantity->base) {
      quantity->base = link.formula;
      quantity->times = link.kind == Link::Kind::kTimesRest;
    }
  }
}

}  // namespace churnlab
