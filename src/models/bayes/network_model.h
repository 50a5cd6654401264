#pragma once

#include "churnlab/network.h"
#include "models/bayes/network.h"

namespace churnlab {

// What the public BayesianNetwork holds. Its methods are in formats/network_model.cc.
struct BayesianNetwork::Parts {
  // What messages call it.
  std::string name;
  Network network;
  // As ResolveSettings named it; empty for another program's file.
  std::string structure;

  static const Parts& Of(const BayesianNetwork& network) { return *network.parts_; }
  BayesianNetwork Wrap() && { return BayesianNetwork(std::make_shared<Parts>(std::move(*this))); }
};

}  // namespace churnlab
