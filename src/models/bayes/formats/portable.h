#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/bayes/network.h"

// A network in the terms that other programs' parsers take. What a format cannot say, such as a
// name with a comma or the edges of bins, goes into notes that churnlab reads back and they ignore.
namespace churnlab {

struct PortableNode {
  std::string name;
  std::vector<std::string> states;
  // Keys, and values of only letters, digits and "_.+-~:".
  std::vector<std::pair<std::string, std::string>> notes{};
};

// Names in BIF and Hugin files keep to what both pyAgrum 2.3 and pgmpy 1.0 read.
enum class Dialect { kBif, kHugin, kXmlBif };

// Refuses a network with a table too large to write in full.
std::vector<PortableNode> MakePortable(const Network& network, Dialect dialect);

// Visits the row of every setting of a node's parents, the last parent changing fastest.
void ForEachRow(const Network& network, const Node& node,
                const std::function<void(std::span<const State>, std::span<const double>)>& visit);

// Each note is "key = value". Those of other programs, and those that do not fit, are ignored.
void ApplyNotes(const std::vector<std::string>& notes, size_t node, Network& network);

}  // namespace churnlab
