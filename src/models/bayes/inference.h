#pragma once

#include <optional>
#include <span>
#include <vector>

#include "churnlab/context.h"
#include "models/bayes/network.h"

namespace churnlab {

// All the scopes' nodes but `kept`: next is the one that joins the fewest pairs of its
// neighbours, and then the one with the smallest table.
NodeList EliminationOrder(const Network& network, const std::vector<NodeList>& scopes, size_t kept);

// Exact posteriors of one node. Evidence is a state for every node, or kNoState to sum it out.
// Safe to use from several threads. The network must outlive it.
class Inference {
 public:
  Inference(const Network& network, size_t node);

  [[nodiscard]] const NodeList& blanket() const { return blanket_; }

  // By state, the logarithm of its probability; nothing if the evidence is impossible.
  [[nodiscard]] std::optional<std::vector<double>> LogPosterior(std::span<const State> evidence,
                                                                const Context& context) const;

  // The same logarithms, from one state for each node of blanket(). Refuses impossible evidence.
  [[nodiscard]] std::vector<double> Predict(std::span<const State> blanket_states,
                                            const Context& context) const;

 private:
  const Network& network_;
  size_t node_;
  Dag dag_;
  NodeList blanket_;
};

}  // namespace churnlab
