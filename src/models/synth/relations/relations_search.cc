// Finds a table's Relations.

#include <cmath>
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

std::optional<Order> FindOrder(const Cells& cells, size_t lesser, size_t greater) {
  constexpr size_t kFewestBreaks = 10;
  const std::vector<double>& low = cells.values[lesser];
  const std::vector<double>& high = cells.values[greater];
  size_t below = 0;
  size_t equal = 0;
  for (size_t row = 0; row < low.size(); ++row) {
    if (low[row] > high[row]) return std::nullopt;
    below += low[row] < high[row] ? 1 : 0;
    equal += low[row] == high[row] ? 1 : 0;
  }
  // Rows far apart are paired, since a sorted table's neighbours are alike.
  size_t breaks = 0;
  for (size_t row = 0; row < low.size(); ++row) {
    const size_t other = (row + low.size() / 2) % low.size();
    breaks += low[row] > high[other] && !std::isnan(high[row]) && !std::isnan(low[other]) ? 1 : 0;
  }
  if (breaks < kFewestBreaks || below == 0) return std::nullopt;
  return Order{lesser, greater, equal == 0};
}

// The orders that hold in every row, and that unrelated columns would often break.
std::vector<Order> FindOrders(const Cells& cells, const Context& context) {
  std::vector<std::vector<Order>> found(cells.width());
  ParallelFor(context, cells.width(), [&](size_t lesser) {
    for (size_t greater = 0; greater < cells.width() && cells.IsNumeric(lesser); ++greater) {
      if (greater == lesser || !cells.IsNumeric(greater) ||
          cells.specs[greater].type != cells.specs[lesser].type)
        continue;
      if (const std::optional<Order> order = FindOrder(cells, lesser, greater))
        found[lesser].push_back(*order);
    }
  });
  return Concatenate(found);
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
  std::ranges::stable_sort(finest, std::greater(), [&](size_t c) { return levels[c]; });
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
      if (link.kind == Link::Kind::kExact && checks_.size() < kMostChecks)
        checks_.emplace_back(link.result, link.formula);
      continue;
    }
    std::optional<Quantity>& quantity = quantities_[link.result];
    if (!quantity) quantity = PlainQuantity(cells, link.result);
    if (link.kind == Link::Kind::kExact) {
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
