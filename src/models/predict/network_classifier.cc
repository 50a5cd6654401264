#include "models/predict/network_classifier.h"

#include <bit>
#include <cmath>
#include <map>

#include "models/bayes/inference.h"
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

// What one node's table adds to the log-odds. A family is small, so its Shapley values can be
// worked out over all subsets, with absent players taking their states from the `background` rows.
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

// The log-odds are a sum with a term for the target's family and one for each child's, and Shapley
// values add up. `columns` has the states of `members`, the target's blanket, by member and row. A
// blank is always absent, and so gets 0.
ShapValues NetworkShap(const Network& network, const NodeList& members,
                       const std::vector<States>& columns) {
  if (columns.empty()) return {};
  const size_t rows = columns.front().size();
  ShapValues values(members.size(), std::vector<double>(rows));
  const std::vector<States> background = DrawBackground(network);
  const size_t target = network.target.value_or(0);
  for (const size_t node : With(network.Graph().children(target), target)) {
    FamilyTerm term(network, node, background);
    RowList places;
    for (const size_t player : term.players())
      places.push_back(std::ranges::find(members, player) - members.begin());
    States own(places.size());
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < own.size(); ++i) own[i] = columns[places[i]][row];
      const std::vector<double>& shares = term.Shapley(own);
      for (size_t i = 0; i < own.size(); ++i) values[places[i]][row] += shares[i];
    }
  }
  return values;
}

class NetworkClassifier final : public Classifier {
 public:
  NetworkClassifier(Network network, double offset)
      : network_(std::move(network)),
        offset_(offset),
        inference_(network_, network_.target.value_or(0)) {
    for (const size_t member : inference_.blanket())
      members_.push_back(&network_.nodes[member].variable);
  }

  [[nodiscard]] std::vector<double> Logits(const Table& table,
                                           std::span<const size_t> rows) const override {
    const std::vector<States> columns = Encode(table, rows);
    const Context alone(0, 1);
    std::map<States, double> known;
    States states(columns.size());
    std::vector<double> logits;
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t i = 0; i < columns.size(); ++i) states[i] = columns[i][row];
      const auto [entry, fresh] = known.try_emplace(states);
      if (fresh) {
        const std::vector<double> logs = inference_.Predict(states, alone);
        entry->second = logs[0] - logs[1] + offset_;
      }
      logits.push_back(entry->second);
    }
    return logits;
  }

  [[nodiscard]] Explanations Explain(const Table& table,
                                     std::span<const size_t> rows) const override {
    Explanations values;
    AddExplanations(Take(network_.Names(), inference_.blanket()),
                    NetworkShap(network_, inference_.blanket(), Encode(table, rows)), 1, values);
    return values;
  }

  void Save(ModelWriter out) const override {
    network_.Save(out);
    out.Put("offset", offset_);
  }

  [[nodiscard]] bool Reads(const std::string& feature) const override {
    return std::ranges::any_of(members_,
                               [&](const Variable* member) { return member->name == feature; });
  }

  [[nodiscard]] std::pair<const Network*, double> parts() const { return {&network_, offset_}; }

  [[nodiscard]] bool CanRead(const Schema& schema) const {
    return std::ranges::all_of(members_, [&](const Variable* member) {
      return std::ranges::any_of(schema.columns, [&](const ColumnSpec& spec) {
        return spec.name == member->name && spec.role == Role::kFeature &&
               spec.type != ColumnType::kText;
      });
    });
  }

 private:
  [[nodiscard]] std::vector<States> Encode(const Table& table, std::span<const size_t> rows) const {
    std::vector<States> columns;
    for (const Variable* member : members_)
      columns.push_back(EncodeStates(*member, table.Get(member->name), rows));
    return columns;
  }

  Network network_;
  // Class weights only move the prior odds.
  double offset_;
  Inference inference_;
  std::vector<const Variable*> members_;
};

}  // namespace

std::unique_ptr<Classifier> MakeNetworkClassifier(Network network, double offset) {
  return std::make_unique<NetworkClassifier>(std::move(network), offset);
}

std::pair<const Network*, double> NetworkOf(const Classifier& classifier) {
  const auto* own = dynamic_cast<const NetworkClassifier*>(&classifier);
  return own == nullptr ? std::pair<const Network*, double>() : own->parts();
}

std::unique_ptr<Classifier> LoadNetworkClassifier(const ModelReader& in, const Schema& schema) {
  Network network = Network::Load(in);
  in.Require(network.target && network.nodes[*network.target].variable.states ==
                                   std::vector<std::string>{"left", "stayed"},
             "target");
  auto classifier = std::make_unique<NetworkClassifier>(std::move(network), in.GetWeight("offset"));
  in.Require(classifier->CanRead(schema), "nodes");
  return classifier;
}

}  // namespace churnlab
