#include "models/bayes/learning/structure/family_cache.h"

#include <cmath>

#include "base/parallel.h"
#include "models/bayes/learning/structure/family_score.h"

namespace churnlab {

// Without the charge, the more columns there are, the more arcs chance supplies. It is that of the
// extended BIC (Chen and Chen, 2008) at γ = 1/2.
FamilyCache::FamilyCache(const Search& search, NodeList candidates)
    : search_(search),
      candidates_(std::move(candidates)),
      arc_charge_(std::log(search.data.size()) / 2) {}

FamilyCache::Family& FamilyCache::Get(size_t child, const NodeList& parents) {
  const auto [entry, fresh] = families_.try_emplace({child, parents}, Family{child, parents, 0});
  if (fresh && !parents.empty()) {
    const NodeList others(parents.begin(), parents.end() - 1);
    entry->second.score = FamilyScorer(search_, child, others).Gain(parents.back()) -
                          arc_charge_ * static_cast<double>(parents.size());
  }
  return entry->second;
}

FamilyCache::Family& FamilyCache::Toggled(Family& family, size_t parent) {
  Family*& toggled = family.toggled[parent];
  if (toggled == nullptr) {
    toggled = &Get(family.child, Holds(family.parents, parent) ? Without(family.parents, parent)
                                                               : With(family.parents, parent));
  }
  return *toggled;
}

const std::vector<std::pair<size_t, double>>& FamilyCache::Additions(Family& family) {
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
  std::stable_sort(gains.begin(), gains.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return family.additions.emplace(gains.begin(), gains.begin() + std::min(gains.size(), kMostKept));
}

}  // namespace churnlab
