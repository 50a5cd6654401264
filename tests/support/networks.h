#pragma once

#include "churnlab/network.h"
#include "models/bayes/network.h"
#include "support/support.h"

namespace churnlab {

// A header, and each line as many times as its count.
std::string CountedCsv(const std::string& header,
                       const std::vector<std::pair<std::string, int>>& lines);

// Each as "from>to", sorted.
Texts ArcNames(const std::vector<Arc>& arcs);

// Nodes n0, n1… of two to four states, with up to three earlier nodes as parents.
Network RandomNetwork(size_t nodes, uint64_t seed);

class NetworkTest : public TableTest {
 protected:
  // Screening sets no column aside.
  NetworkLearning Learn(const Table& table, const NetworkOptions& options,
                        const std::string& target = "", Context* context = nullptr);

  // Counts in which P(y) is 0.1, plus 0.4 with `a` and 0.2 with `b`; `noise` is independent.
  Table TwoCauses(int repeats = 1);
  // Counts that follow a - b - c exactly.
  Table Chain();
};

}  // namespace churnlab
