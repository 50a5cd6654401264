// The log-odds are a sum with a term for the target's family and one for each child's, and Shapley
// values add up. A family is small, so its own can be worked out over all subsets.

#include "models/predict/network_shap.h"

#include <bit>
#include <cmath>
#include <map>

#include "models/bayes/sampling.h"

namespace churnlab {
namespace {

using States = std::vector<State>;

std::vector<States> DrawBackground(const Network& network) {
  constexpr size_t kRows = 512;
  const NodeList order = network.Graph().TopologicalOrder();
  std::vector<States> rows(kRows, States(order.size()));
  // A fixed seed, so that a model always gives the same reasons.
  for (size_t row = 0; row < kRows; ++row)
    DrawStates(network, order, {0, Purpose::kNetworkRows}, row, rows[row]);
  return rows;
}

class FamilyTerm {
 public:
  FamilyTerm(const Network& network, size_t node, const std::vector<States>& background)
      : node_(network.nodes[node]),
        index_(node),
        target_(network.target.value_or(0)),
        players_(node_.parents),
        by_node_(network.nodes.size()) {
    players_.push_back(node);
    std::erase(players_, target_);
    for (const States& row : background)
      background_[Take(row, players_)] += 1.0 / static_cast<double>(background.size());
  }

  [[nodiscard]] const NodeList& players() const { return players_; }

  // By player, given their states.
  const std::vector<double>& Shapley(const States& own) {
    const auto [entry, fresh] = known_.try_emplace(own, own.size());
    if (!fresh) return entry->second;
    const size_t count = own.size();
    if (count > kMostExact) {
      // Forwards and backwards, which is exact for players that act alone or in pairs.
      for (size_t i = 0; i < count; ++i) {
        const auto gain = [&](const auto& before) {
          return Worth(own, [&](size_t j) { return before(j) || j == i; }) - Worth(own, before);
        };
        entry->second[i] =
            (gain([&](size_t j) { return j < i; }) + gain([&](size_t j) { return j > i; })) / 2;
      }
      return entry->second;
    }
    std::vector<double> worths(size_t{1} << count);
    for (size_t set = 0; set < worths.size(); ++set) {
      worths[set] = Worth(own, [set](size_t i) { return (set >> i & 1) != 0; });
      const auto size = static_cast<double>(std::popcount(set));
      for (size_t i = 0; i < count; ++i) {
        if ((set >> i & 1) == 0) continue;
        entry->second[i] += std::beta(size, static_cast<double>(count) - size + 1) *
                            (worths[set] - worths[set ^ size_t{1} << i]);
      }
    }
    return entry->second;
  }

 private:
  static constexpr size_t kMostExact = 6;

  template <typename IsPresent>
  double Worth(const States& own, const IsPresent& is_present) {
    double mean = 0;
    for (const auto& [other, share] : background_) {
      for (size_t i = 0; i < players_.size(); ++i)
        by_node_[players_[i]] = is_present(i) && own[i] != kNoState ? own[i] : other[i];
      const auto chance = [&](State outcome) {
        by_node_[target_] = outcome;
        return node_.RowGiven(by_node_)[by_node_[index_]];
      };
      mean += share * std::log(chance(0) / chance(1));
    }
    return mean;
  }

  const Node& node_;
  size_t index_;
  size_t target_;
  NodeList players_;
  std::map<States, double> background_;
  std::map<States, std::vector<double>> known_;
  States by_node_;
};

}  // namespace

ShapValues NetworkShap(const Network& network, const NodeList& members,
                       const std::vector<std::vector<State>>& columns) {
  if (columns.empty()) return {};
  const size_t rows = columns.front().size();
  ShapValues values(members.size(), std::vector<double>(rows));
  const std::vector<States> background = DrawBackground(network);
  const size_t target = network.target.value_or(0);
  for (const size_t node : With(network.Graph().children(target), target)) {
    FamilyTerm term(network, node, background);
    RowList places;
    for (const size_t player : term.players())
      places.push_back(std::find(members.begin(), members.end(), player) - members.begin());
    States own(places.size());
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < own.size(); ++i) own[i] = columns[places[i]][row];
      const std::vector<double>& shares = term.Shapley(own);
      for (size_t i = 0; i < own.size(); ++i) values[places[i]][row] += shares[i];
    }
  }
  return values;
}

}  // namespace churnlab
