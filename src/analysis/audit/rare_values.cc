#include "analysis/audit/attacks.h"

#include <bit>
#include <cmath>

#include "base/parallel.h"

namespace churnlab {
namespace {

struct Lookups {
  Hits all;
  // Of those whose values are rare among training and control customers together, which treats
  // both alike.
  Hits rare;
  // An upper estimate of the share of those whom luck would hit, from how often they meet each
  // other. It serves where the control customers are too few.
  double luck = 1;
};

// By row, a hash of its values in those columns.
std::vector<uint64_t> KeysOf(const Compared& compared, const RowList& columns, Part part) {
  std::vector<uint64_t> keys(part.count);
  for (const size_t c : columns) {
    const int32_t* codes = compared.values[c].codes.data() + part.first;
    for (size_t i = 0; i < keys.size(); ++i)
      keys[i] = Scramble(keys[i] + static_cast<uint32_t>(codes[i]) + 2);
  }
  return keys;
}

Lookups LookUp(const Compared& compared, const RowList& columns, Part drawn, Part control) {
  struct Slot {
    uint64_t key = 0;
    uint32_t holders = 0;
    bool is_drawn = false;
  };
  const Part members = compared.train.OneRowEach();
  const Part others = control.OneRowEach();
  std::vector<Slot> slots(std::bit_ceil(2 * (members.count + others.count)));
  // The row's own slot, or else the empty one where it belongs.
  const auto find = [&](uint64_t key) -> Slot& {
    size_t at = key & (slots.size() - 1);
    while (slots[at].holders > 0 && slots[at].key != key) at = (at + 1) & (slots.size() - 1);
    slots[at].key = key;
    return slots[at];
  };
  std::vector<const Slot*> own_slots;
  for (const Part part : {members, others}) {
    for (const uint64_t key : KeysOf(compared, columns, part)) {
      Slot& slot = find(key);
      ++slot.holders;
      own_slots.push_back(&slot);
    }
  }
  double tries = 0;
  for (const uint64_t key : KeysOf(compared, columns, drawn)) {
    Slot& slot = find(key);
    slot.is_drawn = slot.holders > 0;
    tries += slot.holders < kFewestCustomers ? 1 : 0;
  }
  Lookups lookups;
  double meetings = 0;
  for (size_t i = 0; i < own_slots.size(); ++i) {
    lookups.all.Add(i < members.count, own_slots[i]->is_drawn);
    if (own_slots[i]->holders >= kFewestCustomers) continue;
    lookups.rare.Add(i < members.count, own_slots[i]->is_drawn);
    meetings += own_slots[i]->holders - 1;
  }
  const auto holders =
      static_cast<double>(std::max<size_t>(lookups.rare.members + lookups.rare.others, 1));
  lookups.luck = tries * (meetings + 4) / (holders * holders);
  return lookups;
}

// The share of those whom luck would miss, who are hit for being members. In a large table even a
// slight lean is beyond chance, so a finding needs this to be large too.
double RiskOf(const Hits& hits) {
  return (hits.MemberRate() - hits.OtherRate()) / std::max(1 - hits.OtherRate(), 1e-9);
}

bool IsBeyondChance(const Hits& hits, size_t tries) {
  return hits.Chance() * static_cast<double>(tries) < kBeyondChance;
}

// By a Chernoff bound on the Poisson tail.
bool IsBeyondLuck(const Lookups& lookups, size_t tries) {
  const Hits& rare = lookups.rare;
  const double expected =
      std::max(lookups.luck, rare.OtherRate()) * static_cast<double>(rare.members);
  const auto found = static_cast<double>(rare.member_hits);
  return found > 3 * expected && found * std::log(found / expected) - found + expected >
                                     std::log(static_cast<double>(tries) / kBeyondChance);
}

// Lists sets of columns that narrow the customers down to about one, and not much further: more
// columns only make a copy of some of them harder to see.
class CombinationList {
 public:
  CombinationList(const Compared& compared, const RowList& skipped, size_t most)
      : most_(most), enough_(std::log(compared.train.customers + compared.holdout.customers)) {
    constexpr size_t kMostColumns = 40;
    constexpr size_t kLargestSet = 6;
    for (size_t c = 0; c < compared.values.size(); ++c) {
      const double nats = NatsOf(compared.values[c], compared.train.OneRowEach());
      if (nats > 0.05 && nats < enough_ + 2 && std::ranges::count(skipped, c) == 0)
        columns_.emplace_back(nats, c);
    }
    std::sort(columns_.rbegin(), columns_.rend());
    columns_.resize(std::min(columns_.size(), kMostColumns));
    for (size_t size = 2; size <= kLargestSet; ++size) Extend(0, 0, size);
  }

  [[nodiscard]] const std::vector<RowList>& sets() const { return sets_; }

 private:
  // Minus the log of the chance that two customers agree.
  static double NatsOf(const DistinctValues& values, Part part) {
    std::vector<double> seen(values.size() + 1);
    double pairs = 1;
    for (size_t row = part.first; row < part.end(); ++row) pairs += seen[values.codes[row] + 1]++;
    return std::log(std::pow(part.count, 2) / 2 / pairs);
  }

  void Extend(size_t next, double nats, size_t wanted) {
    if (wanted == 0) return sets_.push_back(chosen_);
    for (; nats < enough_ + 2 && next < columns_.size() && sets_.size() < most_; ++next) {
      if (nats + static_cast<double>(wanted) * columns_[next].first < enough_ - 1) return;
      chosen_.push_back(columns_[next].second);
      Extend(next + 1, nats + columns_[next].first, wanted - 1);
      chosen_.pop_back();
    }
  }

  size_t most_;
  double enough_;
  // The most telling first.
  std::vector<std::pair<double, size_t>> columns_;
  RowList chosen_;
  std::vector<RowList> sets_;
};

}  // namespace

ExactValues AttackColumns(const Compared& compared, Part drawn, Part control,
                          const Context& context) {
  constexpr double kMostColumnRisk = 0.15;
  std::vector<Lookups> lookups(compared.values.size());
  ParallelFor(context, lookups.size(),
              [&](size_t c) { lookups[c] = LookUp(compared, {c}, drawn, control); });
  const auto tries =
      std::ranges::count_if(lookups, [](const Lookups& of) { return of.rare.member_hits > 0; });
  ExactValues found;
  for (size_t c = 0; c < lookups.size(); ++c) {
    found.aucs.push_back((1 + lookups[c].all.MemberRate() - lookups[c].all.OtherRate()) / 2);
    const Hits& rare = lookups[c].rare;
    const bool matters = RiskOf(rare) > kMostColumnRisk || rare.MemberRate() > 3 * rare.OtherRate();
    if ((matters && IsBeyondChance(rare, tries)) || IsBeyondLuck(lookups[c], tries))
      found.copied.push_back(c);
  }
  return found;
}

RowList AttackCombinations(const Compared& compared, const RowList& skipped,
                           const Context& context) {
  // Rows looked up: a second or two of work.
  constexpr size_t kLookupWork = 60'000'000;
  // A generator is meant to learn how columns go together, so the bar is higher than for one.
  constexpr double kMostCombinationRisk = 0.4;
  const CombinationList list(compared, skipped,
                             std::max<size_t>(kLookupWork / compared.table.rows(), 100));
  const std::vector<RowList>& sets = list.sets();
  std::vector<double> leads(sets.size());
  ParallelFor(context, sets.size(), [&](size_t i) {
    const Hits hits = LookUp(compared, sets[i], compared.synthetic, compared.holdout).rare;
    const bool matters =
        RiskOf(hits) > kMostCombinationRisk ||
        (RiskOf(hits) > kMostCombinationRisk / 4 && hits.MemberRate() > 3 * hits.OtherRate());
    if (matters && IsBeyondChance(hits, sets.size()))
      leads[i] = hits.MemberRate() - hits.OtherRate();
  });
  const auto best = std::ranges::max_element(leads);
  if (best == leads.end() || *best == 0) return {};
  RowList columns = sets[best - leads.begin()];
  std::ranges::sort(columns);
  return columns;
}

}  // namespace churnlab
