#include "models/bayes/learning/structure/hill_climb.h"

#include <cmath>
#include <deque>
#include <map>

#include "base/parallel.h"
#include "models/bayes/learning/structure/family_score.h"

namespace churnlab {
namespace {

// Equivalent graphs score the same but for rounding.
constexpr double kLeastGain = 1e-6;

// The scores of the families that a search has met, in nats, less a charge for each arc. Each
// is computed once.
class FamilyCache {
 public:
  struct Family {
    size_t child;
    NodeList parents;
    double score;
    // By node, the family with it added to or taken from the parents.
    std::map<size_t, Family*> toggled{};
    // The best further parents, with their gains, best first.
    std::optional<std::vector<std::pair<size_t, double>>> additions{};
  };

  // Further parents come from `candidates`. Without the charge, the more columns there are, the
  // more arcs chance supplies. It is that of the extended BIC (Chen and Chen, 2008) at γ = 1/2.
  FamilyCache(const Search& search, NodeList candidates)
      : search_(search),
        candidates_(std::move(candidates)),
        arc_charge_(std::log(search.data.size()) / 2) {}

  Family& Get(size_t child, const NodeList& parents) {
    const auto [entry, fresh] = families_.try_emplace({child, parents}, Family{child, parents, 0});
    if (fresh && !parents.empty()) {
      const NodeList others(parents.begin(), parents.end() - 1);
      entry->second.score = FamilyScorer(search_, child, others).Gain(parents.back()) -
                            arc_charge_ * static_cast<double>(parents.size());
    }
    return entry->second;
  }

  // The family with `parent` added, or removed if it is there.
  Family& Toggled(Family& family, size_t parent) {
    Family*& toggled = family.toggled[parent];
    if (toggled == nullptr) {
      if (const std::optional<double> gain = KnownGain(family, parent)) {
        const NodeList parents = With(family.parents, parent);
        // It counts as a test, so that what is limited by the tests made does not depend on this.
        if (families_
                .try_emplace({family.child, parents},
                             Family{family.child, parents, family.score + *gain})
                .second)
          ++search_.tests;
      }
      toggled = &Get(family.child, Holds(family.parents, parent) ? Without(family.parents, parent)
                                                                 : With(family.parents, parent));
    }
    return *toggled;
  }

  const std::vector<std::pair<size_t, double>>& Additions(Family& family) {
    // Keeping them all would take memory by the square of the columns.
    constexpr size_t kMostKept = 32;
    // Enough work to be worth a thread.
    constexpr size_t kCellsPerTask = 200'000;
    if (family.additions) return *family.additions;

    std::vector<std::pair<size_t, double>> gains;
    for (const size_t node : candidates_) {
      if (node != family.child && !Holds(family.parents, node) &&
          search_.rules.Allow(node, family.child))
        gains.emplace_back(node, 0);
    }
    const FamilyScorer scorer(search_, family.child, family.parents);
    const double to_beat =
        family.score + arc_charge_ * static_cast<double>(family.parents.size() + 1);
    const size_t tasks =
        std::min(gains.size(), 1 + gains.size() * search_.data.weights().size() / kCellsPerTask);
    ParallelFor(search_.context, tasks, [&](size_t task) {
      for (size_t i = task; i < gains.size(); i += tasks)
        gains[i].second = scorer.Gain(gains[i].first) - to_beat;
    });
    std::ranges::stable_sort(gains,
                             [](const auto& a, const auto& b) { return a.second > b.second; });
    return family.additions.emplace(gains.begin(),
                                    gains.begin() + std::min(gains.size(), kMostKept));
  }

 private:
  static std::optional<double> KnownGain(const Family& family, size_t parent) {
    if (!family.additions) return std::nullopt;
    const auto found =
        std::ranges::find(*family.additions, parent, &std::pair<size_t, double>::first);
    return found == family.additions->end() ? std::nullopt : std::optional(found->second);
  }

  const Search& search_;
  NodeList candidates_;
  double arc_charge_;
  std::map<std::pair<size_t, NodeList>, Family> families_;
};

struct Move {
  enum class Kind { kAdd, kRemove, kReverse };
  Kind kind;
  size_t from;
  size_t to;
  double gain;
};

class Climber {
 public:
  Climber(const Search& search, Dag start, const ClimbScope& scope)
      : search_(search), scope_(scope), cache_(search, scope.parents), at_{std::move(start), {}} {
    for (size_t node = 0; node < at_.dag.size(); ++node)
      at_.families.push_back(&cache_.Get(node, at_.dag.parents(node)));
  }

  Dag Run() {
    constexpr int kPatience = 50;
    constexpr int kMostRounds = 6;
    Ascend(kPatience);
    for (int round = 0, idle = 0; scope_.thorough && round < kMostRounds && idle < 2; ++round) {
      const double before = at_.score;
      for (size_t i = 0; i < scope_.children.size(); ++i) {
        search_.progress((round + static_cast<double>(i) / scope_.children.size()) / kMostRounds);
        // Holding a turn and letting it go at once lead to different summits.
        for (const bool as_sink : {false, true})
          TryTurn(scope_.children[i], as_sink, round % 2 == 1);
      }
      Ascend(kPatience);
      idle = at_.score < before + kLeastGain ? idle + 1 : 0;
    }
    return at_.dag;
  }

 private:
  struct Position {
    Dag dag;
    // By node.
    std::vector<FamilyCache::Family*> families;
    // Above the start's.
    double score = 0;
  };

  // Takes the best move that is not tabu, downhill too, until `patience` in a row have found no
  // higher point. Ends at the highest.
  void Ascend(int patience, bool strict_tabu = false) {
    std::vector<Move> since_best;
    double best = at_.score;
    while (const std::optional<Move> move = BestMove(strict_tabu ? INFINITY : best - at_.score)) {
      const bool higher = at_.score + move->gain > best + kLeastGain;
      if (!higher && std::ssize(since_best) >= patience) break;
      Apply(*move);
      since_best.push_back(*move);
      if (!higher) continue;
      best = at_.score;
      since_best.clear();
    }
    for (; !since_best.empty(); since_best.pop_back()) {
      const Move& move = since_best.back();
      if (move.kind == Move::Kind::kReverse) Toggle(move.to, move.from);
      Toggle(move.from, move.to);
    }
    tabu_.clear();
  }

  // Climbs on from a turn, and goes back unless that ends as high. A `held` turn is not undone
  // until the rest of the graph has settled around it.
  void TryTurn(size_t node, bool as_sink, bool held) {
    // Turns stop after about ten seconds' work, by a count that is the same on every machine.
    constexpr size_t kMostRowsCounted = 20'000'000'000;
    if (search_.tests * search_.data.weights().size() > kMostRowsCounted) return;
    const Position summit = at_;
    if (!Turn(node, as_sink)) return;
    Ascend(0, /*strict_tabu=*/held);
    Ascend(0);
    if (at_.score < summit.score - kLeastGain) at_ = summit;
  }

  // Points all of a node's arcs inwards, or outwards, which can close no cycle. Single moves seldom
  // get there, because each step on the way loses.
  bool Turn(size_t node, bool as_sink) {
    bool turned = false;
    for (const size_t other : NodeList(as_sink ? at_.dag.children(node) : at_.dag.parents(node))) {
      const auto [from, to] = as_sink ? NodePair(node, other) : NodePair(other, node);
      if (!MayRemove(from, to)) continue;
      Toggle(from, to);
      tabu_.push_back(std::minmax(from, to));
      if (MayAdd(to, from) && !at_.dag.WouldCycle(to, from)) Toggle(to, from);
      turned = true;
    }
    return turned;
  }

  // A tabu move is allowed if it gains more than `to_beat`.
  std::optional<Move> BestMove(double to_beat) {
    search_.context.ThrowIfCancelled();
    std::optional<Move> best;
    const auto beats = [&](double gain) { return !best || gain > best->gain + kLeastGain; };
    const auto is_free = [&](size_t a, size_t b, double gain) {
      return gain > to_beat + kLeastGain ||
             std::ranges::count(tabu_, NodePair(std::minmax(a, b))) == 0;
    };
    for (const size_t to : scope_.children) {
      for (const auto& [from, gain] : cache_.Additions(*at_.families[to])) {
        if (!beats(gain)) break;
        if (is_free(from, to, gain) && !at_.dag.WouldCycle(from, to))
          best = {Move::Kind::kAdd, from, to, gain};
      }
      for (const size_t from : at_.dag.parents(to)) {
        if (!MayRemove(from, to)) continue;
        double gain = ToggleGain(from, to);
        if (beats(gain) && is_free(from, to, gain)) best = {Move::Kind::kRemove, from, to, gain};
        if (!MayAdd(to, from)) continue;
        gain += ToggleGain(to, from);
        if (beats(gain) && is_free(from, to, gain) && !at_.dag.HasLongPathBack(to, from))
          best = {Move::Kind::kReverse, from, to, gain};
      }
    }
    return best;
  }

  [[nodiscard]] bool MayAdd(size_t from, size_t to) const {
    return Holds(scope_.parents, from) && Holds(scope_.children, to) &&
           search_.rules.Allow(from, to);
  }
  [[nodiscard]] bool MayRemove(size_t from, size_t to) const {
    return Holds(scope_.children, to) && !search_.rules.required.Has(from, to);
  }

  double ToggleGain(size_t from, size_t to) {
    return cache_.Toggled(*at_.families[to], from).score - at_.families[to]->score;
  }

  void Toggle(size_t from, size_t to) {
    at_.score += ToggleGain(from, to);
    at_.families[to] = &cache_.Toggled(*at_.families[to], from);
    if (at_.dag.Has(from, to)) return at_.dag.Remove(from, to);
    at_.dag.Add(from, to);
  }

  void Apply(const Move& move) {
    constexpr size_t kTabuLength = 20;
    Toggle(move.from, move.to);
    if (move.kind == Move::Kind::kReverse) Toggle(move.to, move.from);
    tabu_.push_back(std::minmax(move.from, move.to));
    if (tabu_.size() > kTabuLength) tabu_.pop_front();
  }

  const Search& search_;
  const ClimbScope& scope_;
  FamilyCache cache_;
  Position at_;
  // The pairs of nodes that the latest moves changed.
  std::deque<NodePair> tabu_;
};

}  // namespace

Dag Climb(const Search& search, Dag start, const ClimbScope& scope) {
  return Climber(search, std::move(start), scope).Run();
}

Dag SearchHillClimb(const Search& search) {
  const NodeList all = AllRows(search.data.size());
  return Climb(search, search.rules.required, {all, all, /*thorough=*/true});
}

}  // namespace churnlab
