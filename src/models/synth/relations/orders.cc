#include "models/synth/relations/orders.h"

#include <cmath>

#include "base/parallel.h"

namespace churnlab {
namespace {

std::optional<Order> FindOrder(const Cells& cells, size_t lesser, size_t greater) {
  constexpr size_t kFewestBreaks = 10;
  const std::vector<double>& low = cells.values[lesser];
  const std::vector<double>& high = cells.values[greater];
  size_t below = 0;
  size_t equal = 0;
  for (size_t row = 0; row < low.size(); ++row) {
    if (low[row] > high[row]) return std::nullopt;
    below += low[row] < high[row] ? 1 : 0;
    equal += low[row] == high[row] ? 1 : 0;
  }
  // Rows far apart are paired, since a sorted table's neighbours are alike.
  size_t breaks = 0;
  for (size_t row = 0; row < low.size(); ++row) {
    const size_t other = (row + low.size() / 2) % low.size();
    breaks += low[row] > high[other] && !std::isnan(high[row]) && !std::isnan(low[other]) ? 1 : 0;
  }
  if (breaks < kFewestBreaks || below == 0) return std::nullopt;
  return Order{lesser, greater, equal == 0};
}

}  // namespace

std::vector<Order> FindOrders(const Cells& cells, const Context& context) {
  std::vector<std::vector<Order>> found(cells.width());
  ParallelFor(context, cells.width(), [&](size_t lesser) {
    for (size_t greater = 0; greater < cells.width() && cells.IsNumeric(lesser); ++greater) {
      if (greater == lesser || !cells.IsNumeric(greater) ||
          cells.specs[greater].type != cells.specs[lesser].type)
        continue;
      if (const std::optional<Order> order = FindOrder(cells, lesser, greater))
        found[lesser].push_back(*order);
    }
  });
  return Concatenate(found);
}

}  // namespace churnlab
