#include "base/parallel.h"
#include "models/bayes/learning/structure/search.h"

namespace churnlab {

Dag SearchNaive(const Search& search) {
  const size_t target = search.target.value_or(0);
  Dag dag = search.rules.required;
  for (size_t node = 0; node < dag.size(); ++node) {
    if (search.rules.Allow(target, node) && !dag.WouldCycle(target, node)) dag.Add(target, node);
  }
  return dag;
}

// Friedman, Geiger and Goldszmidt (1997): naive Bayes, plus the spanning tree of greatest mutual
// information given the target. The tree grows by Prim's rule, and takes required arcs first.
Dag SearchTan(const Search& search) {
  const size_t target = search.target.value_or(0);
  Dag dag = SearchNaive(search);
  struct Link {
    std::optional<size_t> parent;
    double weight = -1;
  };
  std::vector<Link> links(dag.size());
  NodeList outside = Without(AllRows(dag.size()), target);
  // The root is the column that tells most about the target.
  const Strata by_target(search.data, target);
  std::vector<double> relevance(dag.size());
  for (const size_t node : outside)
    relevance[node] = Associate(by_target, node, Statistic::kG2).Strength();
  const auto is_taken = [&](size_t node) {
    return !Without(search.rules.required.parents(node), target).empty();
  };
  const auto rank = [&](size_t node) {
    const Link& link = links[node];
    if (!is_taken(node)) return std::tuple(1, link.weight, relevance[node]);
    return std::tuple(link.parent ? 2 : 0, link.weight, relevance[node]);
  };

  while (!outside.empty()) {
    search.progress(1 - static_cast<double>(outside.size()) / static_cast<double>(dag.size()));
    const size_t joined = *std::ranges::max_element(outside, {}, rank);
    std::erase(outside, joined);
    const std::optional<size_t> parent = links[joined].parent;
    if (parent && !dag.WouldCycle(*parent, joined)) dag.Add(*parent, joined);
    const Strata strata(search.data, joined, NodeList{target});
    ParallelFor(search.context, outside.size(), [&](size_t i) {
      const size_t node = outside[i];
      if (dag.Has(joined, node)) links[node].parent = joined;
      if (is_taken(node) || !search.rules.Allow(joined, node)) return;
      // G² is twice the rows times the information, so a column that is often blank weighs less.
      ++search.tests;
      const double weight = Associate(strata, node, Statistic::kG2).statistic;
      if (weight > links[node].weight && !dag.WouldCycle(joined, node))
        links[node] = {joined, weight};
    });
  }
  return dag;
}

}  // namespace churnlab
