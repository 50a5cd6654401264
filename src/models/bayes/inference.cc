// Variable elimination (Zhang and Poole, 1994). Factors hold logarithms, so that the product of a
// thousand children cannot underflow.

#include "models/bayes/inference.h"

#include <cmath>
#include <limits>
#include <map>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

constexpr double kImpossible = -std::numeric_limits<double>::infinity();
constexpr std::string_view kAdvice = "Give more evidence, or learn a sparser network.";

struct Factor {
  NodeList scope;
  // The scope's last node changes fastest.
  std::vector<double> logs{};
};

double LogSum(std::span<const double> logs) {
  const double most = *std::ranges::max_element(logs);
  if (most == kImpossible) return most;
  double sum = 0;
  for (const double log : logs) sum += std::exp(log - most);
  return most + std::log(sum);
}

std::optional<std::vector<double>> Normalised(std::vector<double> logs) {
  const double total = LogSum(logs);
  if (total == kImpossible) return std::nullopt;
  for (double& log : logs) log -= total;
  return logs;
}

std::string TableFor(const Network& network, size_t node) {
  return "The table needed for " + Quote(network.nodes[node].variable.name);
}

// A node's table, over the members of its family that the evidence leaves open.
Factor Restrict(const Network& network, size_t index, std::vector<State>& evidence) {
  const Node& node = network.nodes[index];
  Factor factor{node.parents};
  factor.scope.push_back(index);
  std::erase_if(factor.scope, [&](size_t member) { return evidence[member] != kNoState; });
  const std::vector<size_t> sizes = network.Sizes(factor.scope);
  factor.logs.reserve(CheckedCells(sizes, TableFor(network, index), kAdvice));
  std::vector<State> setting(sizes.size());
  do {
    for (size_t i = 0; i < setting.size(); ++i) evidence[factor.scope[i]] = setting[i];
    factor.logs.push_back(std::log(node.RowGiven(evidence)[evidence[index]]));
  } while (NextSetting(setting, sizes));
  for (const size_t member : factor.scope) evidence[member] = kNoState;
  return factor;
}

// Multiplies the factors and sums `node` out of the product, which is never stored.
Factor SumOut(const Network& network, std::span<const Factor> factors, size_t node) {
  Factor result;
  for (const Factor& factor : factors) {
    for (const size_t member : factor.scope) result.scope = With(std::move(result.scope), member);
  }
  std::erase(result.scope, node);
  const std::vector<size_t> sizes = network.Sizes(result.scope);
  result.logs.reserve(CheckedCells(sizes, TableFor(network, node), kAdvice));

  // By factor, its stride along each node of the result, and then along `node`.
  std::vector<std::vector<size_t>> strides;
  for (const Factor& factor : factors) {
    std::vector<size_t>& own = strides.emplace_back(sizes.size() + 1);
    size_t stride = factor.logs.size();
    for (const size_t member : factor.scope) {
      stride /= network.nodes[member].states();
      own[std::ranges::find(result.scope, member) - result.scope.begin()] = stride;
    }
  }
  std::vector<State> setting(sizes.size());
  std::vector<double> terms;
  do {
    terms.assign(network.nodes[node].states(), 0);
    for (size_t f = 0; f < factors.size(); ++f) {
      size_t start = 0;
      for (size_t i = 0; i < setting.size(); ++i) start += setting[i] * strides[f][i];
      for (size_t state = 0; state < terms.size(); ++state)
        terms[state] += factors[f].logs[start + state * strides[f].back()];
    }
    result.logs.push_back(LogSum(terms));
  } while (NextSetting(setting, sizes));
  return result;
}

}  // namespace

NodeList EliminationOrder(const Network& network, const std::vector<NodeList>& scopes,
                          size_t kept) {
  std::map<size_t, NodeList> neighbours;
  const auto join = [&](const NodeList& clique) {
    for (const size_t a : clique) {
      NodeList& own = neighbours[a];
      for (const size_t b : clique) {
        if (a != b) own = With(std::move(own), b);
      }
    }
  };
  for (const NodeList& scope : scopes) join(scope);
  std::map<size_t, std::pair<size_t, double>> costs;
  const auto assess = [&](size_t node) {
    if (node == kept) return;
    auto& [fill, cells] = costs[node] = {0, 1};
    for (const size_t a : neighbours[node]) {
      cells *= static_cast<double>(network.nodes[a].states());
      for (const size_t b : neighbours[node]) fill += a < b && !Holds(neighbours[a], b) ? 1 : 0;
    }
  };
  for (const auto& [node, others] : neighbours) assess(node);
  NodeList order;
  while (!costs.empty()) {
    const size_t next =
        std::ranges::min_element(costs, {}, [](const auto& cost) { return cost.second; })->first;
    const NodeList& around = neighbours[next];
    // A network too dense for exact inference is refused before any table is filled.
    CheckedCells(network.Sizes(around), TableFor(network, next), kAdvice);
    order.push_back(next);
    costs.erase(next);
    join(around);
    for (const size_t node : around) std::erase(neighbours[node], next);
    for (const size_t node : around) assess(node);
  }
  return order;
}

Inference::Inference(const Network& network, size_t node)
    : network_(network), node_(node), dag_(network.Graph()), blanket_(dag_.Blanket(node)) {}

std::optional<std::vector<double>> Inference::LogPosterior(std::span<const State> evidence,
                                                           const Context& context) const {
  std::vector<State> known(evidence.begin(), evidence.end());
  const State own_state = std::exchange(known[node_], kNoState);
  // Any node that is no ancestor of these sums to 1.
  NodeList asked = AllRows(known.size());
  std::erase_if(asked, [&](size_t node) { return node != node_ && known[node] == kNoState; });
  std::vector<Factor> factors;
  for (const size_t node : dag_.Ancestry(asked)) factors.push_back(Restrict(network_, node, known));

  std::vector<NodeList> scopes;
  for (const Factor& factor : factors) scopes.push_back(factor.scope);
  for (const size_t node : EliminationOrder(network_, scopes, node_)) {
    context.ThrowIfCancelled();
    const auto bucket = std::partition(factors.begin(), factors.end(), [&](const Factor& factor) {
      return std::ranges::count(factor.scope, node) == 0;
    });
    Factor sum = SumOut(network_, {bucket, factors.end()}, node);
    factors.erase(bucket, factors.end());
    factors.push_back(std::move(sum));
  }
  std::vector<double> logs(network_.nodes[node_].states());
  for (size_t state = 0; state < logs.size(); ++state) {
    if (own_state != kNoState && state != own_state) logs[state] = kImpossible;
    for (const Factor& factor : factors)
      logs[state] += factor.logs[factor.scope.empty() ? 0 : state];
  }
  return Normalised(std::move(logs));
}

std::vector<double> Inference::Predict(std::span<const State> blanket_states,
                                       const Context& context) const {
  std::vector<State> evidence(network_.nodes.size(), kNoState);
  for (size_t i = 0; i < blanket_.size(); ++i) evidence[blanket_[i]] = blanket_states[i];
  std::optional<std::vector<double>> posterior;
  if (std::ranges::count(blanket_states, kNoState) > 0) {
    posterior = LogPosterior(evidence, context);
  } else {
    // P(state | parents) times each child's P(child | its parents).
    std::vector<double> logs(network_.nodes[node_].states());
    for (size_t state = 0; state < logs.size(); ++state) {
      evidence[node_] = state;
      logs[state] = std::log(network_.nodes[node_].RowGiven(evidence)[state]);
      for (const size_t child : dag_.children(node_))
        logs[state] += std::log(network_.nodes[child].RowGiven(evidence)[evidence[child]]);
    }
    posterior = Normalised(std::move(logs));
  }
  if (!posterior) Fail("The network gives a row no probability. Learn it with a larger [[prior]].");
  return std::move(*posterior);
}

}  // namespace churnlab
