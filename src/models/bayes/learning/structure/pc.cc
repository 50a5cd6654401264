#include "base/parallel.h"
#include "models/bayes/learning/structure/pattern.h"
#include "models/bayes/learning/structure/search.h"
#include "models/bayes/learning/structure/skeleton.h"

namespace churnlab {
namespace {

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
  std::vector<Collider> colliders;
  for (const std::vector<Collider>& some : by_node)
    colliders.insert(colliders.end(), some.begin(), some.end());
  // Where colliders disagree, the one with the clearer evidence stands.
  std::stable_sort(colliders.begin(), colliders.end(),
                   [](const Collider& a, const Collider& b) { return a.strength > b.strength; });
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
