// The PC search: remove each edge whose ends test as independent, then direct those that are left.

#include <boost/math/special_functions/binomial.hpp>
#include <map>

#include "base/parallel.h"
#include "models/bayes/learning/structure/pattern.h"
#include "models/bayes/learning/structure/search.h"

namespace churnlab {
namespace {

// The edges that no test could remove.
struct Skeleton {
  std::vector<NodeList> neighbours;
  // By pair, the lower node first: the set that made them independent, unless it was the empty set.
  std::map<NodePair, NodeList> separators;
};

// A node with very many neighbours is conditioned on only its strongest: as many as give this many
// sets of one size. That is 16 neighbours for sets of five, and 100 for sets of two.
constexpr double kMostSets = 5000;

struct Verdict {
  size_t neighbour;
  // The least strength in any test.
  double strength;
  std::optional<NodeList> separator{};
};

NodeList WithNeighbours(size_t node, const std::vector<Verdict>& edges) {
  NodeList nodes = {node};
  for (const Verdict& edge : edges) nodes = With(std::move(nodes), edge.neighbour);
  return nodes;
}

// Tests one node's edges against every set of a given size from among its neighbours. The sets are
// visited as a tree, so that those with a common start share the work of splitting the rows.
class NodeTester {
 public:
  // `pools` holds, by node, the neighbours that it is conditioned on.
  NodeTester(const Search& search, size_t node, size_t size, const std::vector<NodeList>& pools,
             std::vector<Verdict>& edges)
      : search_(search),
        node_(node),
        pools_(pools),
        edges_(edges),
        projection_(size > 1 ? search.data.Projected(WithNeighbours(node, edges)) : std::nullopt),
        strata_(size + 1, Strata(projection_ ? *projection_ : search.data, node)) {
    for (const Verdict& edge : edges) {
      if (Holds(pools[node], edge.neighbour)) strongest_first_.push_back(edge.neighbour);
    }
    Extend(0);
  }

 private:
  void Extend(size_t first) {
    const size_t depth = given_.size();
    const size_t size = strata_.size() - 1;
    if (depth == size) return TestEdges();
    for (size_t i = first; i + size - depth <= strongest_first_.size(); ++i) {
      given_ = With(std::move(given_), strongest_first_[i]);
      if (std::ranges::any_of(edges_, [&](const Verdict& edge) { return IsDue(edge); })) {
        strata_[depth + 1].Refine(strata_[depth], strongest_first_[i], Blanks::kLeftOut);
        Extend(i + 1);
      }
      std::erase(given_, strongest_first_[i]);
    }
  }

  // A set that both ends of an edge can form is left to the lower-numbered one.
  [[nodiscard]] bool IsDue(const Verdict& edge) const {
    const size_t other = edge.neighbour;
    if (edge.separator || Holds(given_, other) || search_.rules.required.Joins(node_, other))
      return false;
    return node_ < other || given_.size() + 1 < strata_.size() ||
           !std::ranges::includes(pools_[other], given_);
  }

  void TestEdges() {
    search_.context.ThrowIfCancelled();
    for (Verdict& edge : edges_) {
      if (!IsDue(edge)) continue;
      const Association association = search_.Test(strata_.back(), edge.neighbour);
      // Given a copy of itself a column cannot vary, which is no sign of independence.
      if (association.degrees_of_freedom == 0) continue;
      edge.strength = std::min(edge.strength, association.Strength());
      if (!association.IsSignificant(search_.settings.alpha)) edge.separator = given_;
    }
  }

  const Search& search_;
  size_t node_;
  const std::vector<NodeList>& pools_;
  std::vector<Verdict>& edges_;
  NodeList strongest_first_;
  NodeList given_;
  // Over a few columns, many more rows are equal.
  std::optional<Observations> projection_;
  // By depth.
  std::vector<Strata> strata_;
};

NodeList Strongest(const std::vector<Verdict>& edges, size_t set_size) {
  NodeList pool;
  for (const Verdict& edge : edges) {
    if (pool.size() >= set_size &&
        boost::math::binomial_coefficient<double>(pool.size() + 1, set_size) > kMostSets)
      break;
    pool.push_back(edge.neighbour);
  }
  std::ranges::sort(pool);
  return pool;
}

// Both ends of an edge learn what the other found. `edges` ends with the strongest first.
void Reconcile(std::vector<std::vector<Verdict>>& edges, Skeleton& skeleton) {
  for (std::vector<Verdict>& own : edges) std::ranges::sort(own, {}, &Verdict::neighbour);
  for (size_t node = 0; node < edges.size(); ++node) {
    for (Verdict& edge : edges[node]) {
      if (edge.neighbour < node) continue;
      Verdict& back =
          *std::ranges::lower_bound(edges[edge.neighbour], node, {}, &Verdict::neighbour);
      if (back.separator && (!edge.separator || back.strength < edge.strength))
        edge.separator = back.separator;
      back.separator = edge.separator;
      back.strength = edge.strength = std::min(edge.strength, back.strength);
      if (edge.separator && !edge.separator->empty())
        skeleton.separators[{node, edge.neighbour}] = *edge.separator;
    }
    std::erase_if(edges[node], [](const Verdict& edge) { return edge.separator.has_value(); });
    std::ranges::stable_sort(edges[node], std::greater(), &Verdict::strength);
  }
}

// The marginal tests, kept apart so that a wide table's complete graph is never stored.
std::vector<std::vector<Verdict>> AssociatedPairs(const Search& search) {
  const size_t nodes = search.data.size();
  std::vector<std::vector<Verdict>> edges(nodes);
  ParallelFor(search.context, nodes, [&](size_t node) {
    const Strata strata(search.data, node);
    for (size_t other = node + 1; other < nodes; ++other) {
      if (!search.rules.AllowJoining(node, other)) continue;
      const Association association = search.Test(strata, other);
      if (association.IsSignificant(search.settings.alpha) ||
          search.rules.required.Joins(node, other))
        edges[node].push_back({other, association.Strength()});
    }
  });
  for (size_t node = nodes; node-- > 0;) {
    for (const Verdict& edge : edges[node]) edges[edge.neighbour].push_back({node, edge.strength});
  }
  return edges;
}

Skeleton FindSkeleton(const Search& search) {
  const size_t nodes = search.data.size();
  Skeleton skeleton{std::vector<NodeList>(nodes), {}};
  std::vector<std::vector<Verdict>> edges = AssociatedPairs(search);
  Reconcile(edges, skeleton);
  const size_t largest = std::min(search.settings.most_conditions, nodes);
  for (size_t size = 1; size <= largest; ++size) {
    std::vector<NodeList> pools;
    for (const std::vector<Verdict>& own : edges) pools.push_back(Strongest(own, size));
    ParallelFor(search.context, nodes, [&](size_t node) {
      search.progress(static_cast<double>((size - 1) * nodes + node) /
                      static_cast<double>(largest * nodes));
      if (edges[node].size() > size) NodeTester(search, node, size, pools, edges[node]);
    });
    Reconcile(edges, skeleton);
  }
  for (size_t node = 0; node < nodes; ++node) {
    for (const Verdict& edge : edges[node]) skeleton.neighbours[node].push_back(edge.neighbour);
    std::ranges::sort(skeleton.neighbours[node]);
  }
  return skeleton;
}

// first -> middle <- second.
struct Collider {
  size_t first;
  size_t middle;
  size_t second;
  double strength;
};

std::vector<Collider> CollidersAt(size_t middle, const Skeleton& skeleton, const Search& search) {
  // A weak edge can hide a path through the middle node, so that the ends look apart without it. At
  // a true collider, holding the middle fixed also joins them.
  constexpr double kJoinedAlpha = 0.05;
  std::vector<Collider> colliders;
  for (const size_t first : skeleton.neighbours[middle]) {
    for (const size_t second : skeleton.neighbours[middle]) {
      if (second <= first || Holds(skeleton.neighbours[first], second)) continue;
      search.context.ThrowIfCancelled();
      const auto found = skeleton.separators.find({first, second});
      const NodeList separator = found == skeleton.separators.end() ? NodeList() : found->second;
      if (Holds(separator, middle)) continue;
      const Association joined =
          search.Test(Strata(search.data, first, With(separator, middle)), second);
      if (joined.IsSignificant(std::max(kJoinedAlpha, search.settings.alpha)))
        colliders.push_back({first, middle, second, joined.Strength()});
    }
  }
  return colliders;
}

void ApplyRules(const ArcRules& rules, Pattern& pattern) {
  for (const auto& [from, to] : rules.required.Arcs()) pattern.Point(from, to);
  for (const auto& [from, to] : rules.forbidden) {
    if (!pattern.IsOpen(from, to)) continue;
    if (pattern.MayPoint(to, from)) {
      pattern.Point(to, from);
    } else {
      pattern.Cut(from, to);
    }
  }
}

}  // namespace

Dag SearchPc(const Search& search) {
  const Skeleton skeleton = FindSkeleton(search);
  Pattern pattern(skeleton.neighbours);
  ApplyRules(search.rules, pattern);

  std::vector<std::vector<Collider>> by_node(search.data.size());
  ParallelFor(search.context, by_node.size(),
              [&](size_t node) { by_node[node] = CollidersAt(node, skeleton, search); });
  std::vector<Collider> colliders = Concatenate(by_node);
  // Where colliders disagree, the one with the clearer evidence stands.
  std::ranges::stable_sort(colliders, std::greater(), &Collider::strength);
  for (const auto& [first, middle, second, strength] : colliders) {
    if (!pattern.Joins(first, middle) || !pattern.Joins(second, middle) ||
        !pattern.MayPoint(first, middle) || !pattern.MayPoint(second, middle))
      continue;
    pattern.Point(first, middle);
    pattern.Point(second, middle);
  }
  pattern.Propagate();
  return pattern.Complete();
}

}  // namespace churnlab
