#include "models/bayes/inference.h"

#include <numeric>

#include "models/bayes/sampling.h"
#include "support/networks.h"

namespace churnlab {
namespace {

// Sums the joint distribution over every setting that agrees with the evidence.
std::vector<double> Enumerate(const Network& network, size_t asked,
                              const std::vector<State>& evidence) {
  const std::vector<size_t> sizes = network.Sizes(AllRows(evidence.size()));
  std::vector<double> sums(sizes[asked]);
  std::vector<State> states(sizes.size());
  do {
    double joint = 1;
    for (size_t i = 0; i < states.size() && joint > 0; ++i) {
      const bool agrees = evidence[i] == kNoState || evidence[i] == states[i];
      joint *= agrees ? network.nodes[i].RowGiven(states)[states[i]] : 0;
    }
    sums[states[asked]] += joint;
  } while (NextSetting(states, sizes));
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (double& sum : sums) sum /= total;
  return sums;
}

void ExpectProbabilities(const std::vector<double>& logs, const std::vector<double>& expected) {
  ASSERT_EQ(logs.size(), expected.size());
  for (size_t i = 0; i < logs.size(); ++i) EXPECT_NEAR(std::exp(logs[i]), expected[i], 1e-12);
}

TEST(ExactInference, AgreesWithEnumeration) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Network network = RandomNetwork(8, seed);
    Dice dice(100, seed);
    const size_t asked = dice.Below(8);
    std::vector<State> evidence(8);
    for (State& state : evidence)
      state = dice.Below(6) < static_cast<int>(seed % 6) ? dice.Below(2) : kNoState;
    const Inference inference(network, asked);
    ExpectProbabilities(inference.LogPosterior(evidence, Context()).value_or(std::vector<double>()),
                        Enumerate(network, asked, evidence));

    for (size_t node = 0; node < 8; ++node) {
      if (!Holds(inference.blanket(), node)) evidence[node] = kNoState;
    }
    ExpectProbabilities(inference.Predict(Take(evidence, inference.blanket()), Context()),
                        Enumerate(network, asked, evidence));
  }
}

TEST(ExactInference, AThousandChildrenDoNotUnderflow) {
  Network network{{{{"root", {"p", "q"}}, {}, {{}, {0.5, 0.5}}}}};
  for (size_t i = 0; i < 1001; ++i) {
    const double odd = i % 2 == 0 ? 0.03 : 0.01;
    network.nodes.push_back(
        {{"child", {"p", "q"}}, {0}, {{0}, {odd, 1 - odd, 0.04 - odd, 0.96 + odd}}});
  }
  ExpectProbabilities(Inference(network, 0).Predict(std::vector<State>(1001), Context()),
                      {0.75, 0.25});
}

TEST(ExactInference, ANetworkTooDenseIsRefusedByName) {
  // Thirty hidden roots, each pair with an observed child.
  Network network{std::vector(30, Node{{"root", {"p", "q"}}, {}, {{}, {0.5, 0.5}}})};
  for (size_t a = 0; a < 30; ++a) {
    for (size_t b = 0; b < a; ++b)
      network.nodes.push_back({{"child", {"p", "q"}}, {b, a}, {{}, {0.5, 0.5}}});
  }
  std::vector<State> evidence(30, kNoState);
  evidence.resize(network.nodes.size());
  EXPECT_THAT(
      Refusal([&] { std::ignore = Inference(network, 0).LogPosterior(evidence, Context()); }),
      AllOf(HasSubstr("root"), HasSubstr("10 million")));
}

TEST(NetworkSampling, RowsFollowTheJointDistributionWhateverTheBatch) {
  const Network network = RandomNetwork(6, 3);
  const Table table = SampleNetwork(network, 0, 40'000, Context(0, 2));
  for (size_t node = 1; node < 6; ++node) {
    std::vector<State> evidence(6, kNoState);
    evidence[node - 1] = table.columns[node - 1].codes[0];
    double matching = 0;
    double hits = 0;
    for (size_t row = 0; row < table.rows(); ++row) {
      if (table.columns[node - 1].codes[row] != evidence[node - 1]) continue;
      ++matching;
      hits += table.columns[node].codes[row] == 0 ? 1 : 0;
    }
    EXPECT_NEAR(hits / matching, Enumerate(network, node, evidence)[0], 2 / std::sqrt(matching));
  }
  EXPECT_EQ(Lines(SampleNetwork(network, 300, 1, Context(0, 1)))[1], Lines(table)[301]);
}

}  // namespace
}  // namespace churnlab
