#include "models/bayes/learning/structure/predictive.h"

#include <cmath>
#include <map>

#include "base/parallel.h"
#include "models/bayes/learning/structure/held_out_score.h"

namespace churnlab {
namespace {

using Factor = HeldOutScore::Factor;

// A graph, with the factors of the target and its children.
class Arrangement {
 public:
  // New parents for one node.
  struct Change {
    size_t node;
    NodeList parents;
  };

  Arrangement(const Search& search, Dag dag)
      : search_(search), judge_(search), target_(search.target.value_or(0)), dag_(std::move(dag)) {
    for (const size_t node : With(dag_.children(target_), target_))
      factors_[node] = FactorOf({node, dag_.parents(node)});
  }

  [[nodiscard]] const Dag& dag() const { return dag_; }
  [[nodiscard]] double Score() const {
    return judge_.Score(AllBut(target_), *factors_.at(target_)) - Charge(dag_);
  }

  // Makes the best change, unless none gains.
  bool Improve(const NodeList& pool) {
    const NodeList nodes = With(pool, target_);
    std::vector<std::pair<double, Change>> best(nodes.size(), {Score() + 1e-6, {}});
    const double to_beat = best.front().first;
    ParallelFor(search_.context, nodes.size(), [&](size_t i) {
      const Factor rest = AllBut(nodes[i]);
      for (const NodeList& parents : Options(nodes[i], pool)) {
        const Change change{nodes[i], parents};
        const std::optional<Dag> changed = Changed(change);
        if (!changed) continue;
        const double score = judge_.Score(rest, *FactorOf(change)) - Charge(*changed);
        if (score > best[i].first + 1e-6) best[i] = {score, change};
      }
    });
    const auto& [score, change] = *std::ranges::max_element(
        best, [](const auto& a, const auto& b) { return a.first + 1e-6 < b.first; });
    if (score <= to_beat) return false;
    dag_ = Changed(change).value_or(dag_);
    factors_[change.node] = FactorOf(change);
    return true;
  }

 private:
  [[nodiscard]] std::shared_ptr<const Factor> FactorOf(const Change& change) const {
    const bool predicts = change.node == target_ || Holds(change.parents, target_);
    return predicts ? judge_.Of(change.node, change.parents)
                    : std::make_shared<const Factor>(judge_.Nothing());
  }

  [[nodiscard]] Factor AllBut(size_t left_out) const {
    Factor product = judge_.Nothing();
    for (const auto& [node, factor] : factors_) {
      if (node == left_out) continue;
      product.parameters += factor->parameters;
      for (size_t i = 0; i < product.values.size(); ++i) product.values[i] *= factor->values[i];
    }
    return product;
  }

  // The more columns there are to choose from, the more a member must gain.
  [[nodiscard]] double Charge(const Dag& dag) const {
    return 0.5 * std::log(static_cast<double>(dag.size()) / search_.settings.alpha) *
           static_cast<double>(dag.Blanket(target_).size());
  }

  // A child or the target gains or loses one parent. Any other column becomes a child, alone or
  // with one of the members as a second parent.
  [[nodiscard]] std::vector<NodeList> Options(size_t node, const NodeList& pool) const {
    const NodeList& parents = dag_.parents(node);
    std::vector<NodeList> options;
    if (node != target_ && !Holds(parents, target_)) {
      options.push_back(With(parents, target_));
      for (const size_t member : dag_.Blanket(target_)) options.push_back(With(options[0], member));
      return options;
    }
    for (const size_t other : pool)
      options.push_back(Holds(parents, other) ? Without(parents, other) : With(parents, other));
    if (node != target_) options.push_back(search_.rules.required.parents(node));
    return options;
  }

  // Nothing if that would break a rule or close a cycle.
  [[nodiscard]] std::optional<Dag> Changed(const Change& change) const {
    const auto& [node, parents] = change;
    if (!std::ranges::includes(parents, search_.rules.required.parents(node))) return std::nullopt;
    Dag dag = dag_;
    for (const size_t parent : dag_.parents(node)) dag.Remove(parent, node);
    for (const size_t parent : parents) {
      if (!search_.rules.Allow(parent, node) || dag.WouldCycle(parent, node)) return std::nullopt;
      dag.Add(parent, node);
    }
    return dag;
  }

  const Search& search_;
  HeldOutScore judge_;
  size_t target_;
  Dag dag_;
  std::map<size_t, std::shared_ptr<const Factor>> factors_;
};

}  // namespace

Dag ArrangeToPredict(const Search& search, const NodeList& pool, Dag rival) {
  // In nats. Rows that a network really made seldom give so much.
  constexpr double kClearGain = 5;
  Arrangement arrangement(search, search.rules.required);
  while (arrangement.Improve(pool)) {
  }
  if (arrangement.Score() > Arrangement(search, rival).Score() + kClearGain)
    return arrangement.dag();
  return rival;
}

}  // namespace churnlab
