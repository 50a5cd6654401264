#include "models/synth/steering.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "math/diffusion/reference/denoiser.h"
#include "models/synth/rules/recoding.h"

namespace churnlab {
namespace {

using diffusion::reference::Vector;

// One way to meet a condition: an aim, and the share of a slot's rows that have it.
struct Way {
  std::vector<RowWish::Aim> aims;
  int32_t slot;
  double share;
};

// The ways to meet one condition, which all set one category, or else the label.
struct Ways {
  size_t column;
  std::vector<Way> ways{};
};

RowWish::Aim AimAtLevel(size_t column, double level) { return {{column, level, level}, level}; }

const Recoding* AsRecoding(const RuleBook::Rule& rule) {
  return dynamic_cast<const Recoding*>(rule.constraint.get());
}

Ways WaysByLevel(const RowCodec& codec, const RowCondition& condition) {
  const RuleBook& book = codec.book();
  const std::vector<const RuleBook::Rule*> givers = book.Givers(condition.column);
  const Recoding* recoding = givers.empty() ? nullptr : AsRecoding(*givers.front());
  Ways found{recoding == nullptr ? condition.column : recoding->source()};
  const LevelCodec& states = codec.column(found.column).states;
  for (size_t place = 0; place < states.values().size(); ++place) {
    const double level = states.values()[place];
    if (!condition.Admits(recoding == nullptr ? level : recoding->ResultFor(level))) continue;
    Way& way = found.ways.emplace_back(
        Way{{AimAtLevel(found.column, level)}, states.SlotAt(place), states.ShareOfSlot(place)});
    // A city is drawn to suit its region, so the region must be set too.
    for (const RuleBook::Rule& rule : book.rules()) {
      if (rule.duty == RuleBook::Duty::kSteers && AsRecoding(rule)->source() == found.column)
        way.aims.push_back(
            AimAtLevel(rule.constraint->result(), AsRecoding(rule)->ResultFor(level)));
    }
  }
  return found;
}

Ways WaysByBin(const RowCodec& codec, const CoarseBins& bins, const NumberForm& form,
               RowCondition condition) {
  const ColumnSpec& spec = codec.specs()[condition.column];
  Ways found{condition.column};
  if (std::isnan(condition.low)) {
    if (AllFinite(codec.column(condition.column).states.values())) return found;
  } else if (!condition.Admits(
                 form.Nearest(spec, std::midpoint(std::max(condition.low, form.low),
                                                  std::min(condition.high, form.high))))) {
    Fail("No row can meet [[where]] for {}. The generator draws it from {} to {}, in steps of {}.",
         Quote(spec.name), FormatValue(spec, form.low), FormatValue(spec, form.high),
         spec.type == ColumnType::kDate ? "its written form"
                                        : FormatNumber(std::max(form.grid, Resolution(spec))));
  }
  for (int32_t slot = 0; slot < bins.slots(); ++slot) {
    if (const double share = bins.ShareMeeting(slot, condition); share > 0)
      found.ways.push_back({{{.condition = condition, .bin = slot}}, slot, share});
  }
  return found;
}

// The chance of each slot of a category, at the start of sampling.
Vector ChancesOf(const diffusion::Network& network, const Vector& weights, const RowWish& wish,
                 size_t category) {
  // Late enough that training often showed a level, and early enough that numbers are only noise.
  constexpr double kTime = 960;
  const std::vector<int>& levels = network.spec.levels;
  Vector row(network.row_width());
  size_t at = network.spec.numbers;
  size_t own = 0;
  for (size_t c = 0; c < levels.size(); at += levels[c++]) {
    if (wish.codes[c] != diffusion::kMasked) row[at + wish.codes[c]] = 1;
    if (c == category) own = at;
  }
  const diffusion::reference::DenoiserPass pass(network, weights, row, kTime, wish.label);
  return diffusion::reference::Softmax(std::span(pass.output()).subspan(own, levels[category]));
}

struct WeighedWish {
  RowWish wish;
  double weight;
};

// Keeps about so many, each as likely as its weight, by systematic resampling.
void Thin(std::vector<WeighedWish>& wishes, size_t most) {
  if (wishes.size() <= most) return;
  double step = 0;
  for (const WeighedWish& one : wishes) step += one.weight / static_cast<double>(most);
  double carried = step / 2;
  for (WeighedWish& one : wishes) {
    carried += one.weight;
    one.weight = step * std::floor(carried / step);
    carried -= one.weight;
  }
  std::erase_if(wishes, [](const WeighedWish& one) { return !(one.weight > 0); });
}

// False if the wish already has another level for one of the aims' columns.
bool AddAims(const RowCodec& codec, const std::vector<RowWish::Aim>& aims, RowWish& wish) {
  for (const RowWish::Aim& aim : aims) {
    const size_t column = aim.condition.column;
    for (const RowWish::Aim& earlier : wish.aims) {
      if (earlier.condition.column == column && !SameValue(earlier.level, aim.level)) return false;
    }
    wish.aims.push_back(aim);
    if (codec.book().form(column)) {
      wish.codes[codec.BinCategory(column)] = aim.bin;
      if (!std::isnan(aim.condition.low)) continue;
    }
    if (codec.StateCategory(column) != RowCodec::kNoCategory)
      wish.codes[codec.StateCategory(column)] = codec.column(column).states.NearestSlot(aim.level);
  }
  return true;
}

}  // namespace

Steering::Steering(const RowCodec& codec, const diffusion::Network& network,
                   std::span<const float> weights, std::span<const RowCondition> conditions) {
  constexpr size_t kMostWishes = 200;
  const Vector wide(weights.begin(), weights.end());
  std::vector<WeighedWish> wishes;
  for (int32_t slot = 0; slot < static_cast<int32_t>(network.spec.labels); ++slot) {
    wishes.push_back({{slot, std::vector<int32_t>(network.spec.levels.size(), diffusion::kMasked)},
                      codec.label() < codec.specs().size()
                          ? codec.column(codec.label()).states.ShareOfRows(slot)
                          : 1});
  }
  // An operand is aimed at before what depends on it.
  std::vector<RowCondition> ordered(conditions.begin(), conditions.end());
  std::ranges::stable_sort(ordered, {}, [&](const RowCondition& one) {
    return codec.book().Ancestry(one.column).size();
  });
  for (const RowCondition& condition : ordered) {
    const std::optional<NumberForm>& form = codec.book().form(condition.column);
    const std::optional<CoarseBins>& bins = codec.column(condition.column).bins;
    if (form && !bins) continue;
    const Ways found =
        form ? WaysByBin(codec, *bins, *form, condition) : WaysByLevel(codec, condition);
    const size_t category =
        form ? codec.BinCategory(found.column) : codec.StateCategory(found.column);
    Thin(wishes, kMostWishes);
    std::vector<WeighedWish> next;
    for (const auto& [wish, weight] : wishes) {
      const bool drawn =
          category != RowCodec::kNoCategory && wish.codes[category] == diffusion::kMasked;
      const Vector chances = drawn ? ChancesOf(network, wide, wish, category) : Vector();
      for (const Way& way : found.ways) {
        RowWish more = wish;
        if ((found.column != codec.label() || way.slot == wish.label) &&
            AddAims(codec, way.aims, more))
          next.push_back(
              {std::move(more), weight * way.share * (drawn ? chances[way.slot] + 1e-30 : 1)});
      }
    }
    if (next.empty()) {
      Fail(
          "No row can meet [[where]] for {}{}. A value that fewer than five customers have is "
          "never drawn.",
          Quote(codec.specs()[condition.column].name),
          found.ways.empty() ? "" : " and the other conditions too");
    }
    wishes = std::move(next);
  }
  for (WeighedWish& one : wishes) {
    running_weights_.push_back(one.weight + (wishes_.empty() ? 0 : running_weights_.back()));
    wishes_.push_back(std::move(one.wish));
  }
}

std::vector<RowWish> Steering::Wishes(RowRange rows, uint64_t seed) const {
  std::vector<RowWish> wishes;
  for (uint64_t row = rows.first; row < rows.first + rows.count; ++row) {
    const double weight =
        RandomStream{seed, Purpose::kConditions}.Uniform(row) * running_weights_.back();
    wishes.push_back(
        wishes_[std::upper_bound(running_weights_.begin(), running_weights_.end() - 1, weight) -
                running_weights_.begin()]);
  }
  return wishes;
}

}  // namespace churnlab
