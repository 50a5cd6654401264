#pragma once

#include "models/bayes/network.h"
#include "models/predict/classifier.h"

namespace churnlab {

// Predicts from the Markov blanket of the network's target, whose states are "left" and "stayed".
// `offset` is added to each logit.
std::unique_ptr<Classifier> MakeNetworkClassifier(Network network, double offset);

// What MakeNetworkClassifier was given. The network is null for any other classifier.
std::pair<const Network*, double> NetworkOf(const Classifier& classifier);

}  // namespace churnlab
