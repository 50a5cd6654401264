#include "models/bayes/sampling.h"

#include "base/parallel.h"

namespace churnlab {
namespace {

// Never a state of probability 0, whatever the rounding.
State Draw(std::span<const double> probabilities, double uniform) {
  State drawn = 0;
  for (size_t state = 0; state < probabilities.size() && uniform >= 0; ++state) {
    if (probabilities[state] > 0) drawn = state;
    uniform -= probabilities[state];
  }
  return drawn;
}

}  // namespace

void DrawStates(const Network& network, const NodeList& order, const RandomStream& stream,
                size_t row, std::span<State> states) {
  for (const size_t index : order)
    states[index] = Draw(network.nodes[index].RowGiven(states), stream.Word(row, index) * 0x1p-32);
}

Table SampleNetwork(const Network& network, size_t first, size_t count, const Context& context) {
  constexpr size_t kBlockRows = 256;
  Table table{.name = "sampled"};
  for (const Node& node : network.nodes) {
    table.columns.push_back({.spec = {.name = node.variable.name,
                                      .type = ColumnType::kCategory,
                                      .levels = node.variable.states},
                             .codes = std::vector<int32_t>(count)});
  }
  const NodeList order = network.Graph().TopologicalOrder();
  const RandomStream stream{context.seed(), Purpose::kNetworkRows};
  ParallelFor(context, (count + kBlockRows - 1) / kBlockRows, [&](size_t block) {
    std::vector<State> states(order.size());
    for (size_t row = block * kBlockRows; row < std::min(count, (block + 1) * kBlockRows); ++row) {
      DrawStates(network, order, stream, first + row, states);
      for (const size_t index : order) {
        const Node& node = network.nodes[index];
        const bool blank = node.variable.blank_is_state && states[index] + 1U == node.states();
        table.columns[index].codes[row] = blank ? kMissingCode : states[index];
      }
    }
  });
  return table;
}

}  // namespace churnlab
