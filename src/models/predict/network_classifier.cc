#include "models/predict/network_classifier.h"

#include "models/bayes/inference.h"
#include "models/predict/network_shap.h"

namespace churnlab {
namespace {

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
    const std::vector<std::vector<State>> columns = Encode(table, rows);
    const Context alone(0, 1);
    std::map<std::vector<State>, double> known;
    std::vector<State> states(columns.size());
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
    return std::any_of(members_.begin(), members_.end(),
                       [&](const Variable* member) { return member->name == feature; });
  }

  [[nodiscard]] bool CanRead(const Schema& schema) const {
    return std::all_of(members_.begin(), members_.end(), [&](const Variable* member) {
      return std::any_of(schema.columns.begin(), schema.columns.end(), [&](const ColumnSpec& spec) {
        return spec.name == member->name && spec.role == Role::kFeature &&
               spec.type != ColumnType::kText;
      });
    });
  }

 private:
  [[nodiscard]] std::vector<std::vector<State>> Encode(const Table& table,
                                                       std::span<const size_t> rows) const {
    std::vector<std::vector<State>> columns;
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
