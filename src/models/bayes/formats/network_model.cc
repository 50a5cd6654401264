#include "models/bayes/network_model.h"

#include <cmath>
#include <filesystem>

#include "base/fail.h"
#include "base/limits.h"
#include "base/output_file.h"
#include "base/stage.h"
#include "base/text.h"
#include "base/text_input.h"
#include "models/bayes/formats/formats.h"
#include "models/bayes/inference.h"
#include "models/bayes/sampling.h"

namespace churnlab {
namespace {

constexpr const char* kKind = "network";

ByteSource Open(const std::string& path) {
  return OpenBytes(path, [](double) {});
}

bool IsZipFile(const std::string& path) {
  std::error_code ignored;
  std::string start(2, ' ');
  return std::filesystem::is_regular_file(path, ignored) &&
         Open(path)(start.data(), start.size()) > 0 && start == "PK";
}

std::string Describe(const Posterior& posterior) {
  std::vector<std::string> pairs;
  for (const auto& [column, level] : posterior.given) pairs.push_back(column + '=' + level);
  return QuoteList(pairs);
}

BayesianNetwork ReadNetwork(const ModelReader& in, const std::string& name) {
  return BayesianNetwork::Parts{name, Network::Load(in.Child("network")),
                                in.Child("options").Get<std::string>("structure")}
      .Wrap();
}

}  // namespace

BayesianNetwork BayesianNetwork::Deserialize(std::string bytes) {
  return ReadNetwork(ModelReader::Unpack(std::move(bytes), kKind), "The network");
}

BayesianNetwork BayesianNetwork::Load(const std::string& path, const std::string& encoding) {
  if (IsZipFile(path)) return ReadNetwork(ModelReader::Open(path, kKind), path);
  constexpr size_t kMostBytes = size_t{1} << 30;
  TextInput input(Open(path), path, encoding);
  std::string text;
  while (input.Append(text)) {
    if (text.size() > kMostBytes) Fail("{} is over the limit of 1 GB for a network's text.", path);
  }
  return Parts{path, ParseNetwork(text, path), ""}.Wrap();
}

std::string BayesianNetwork::Serialize() const {
  return ModelWriter::Pack(kKind, [&](ModelWriter out) {
    out.Child("options").Put("structure", parts_->structure);
    parts_->network.Save(out.Child("network"));
  });
}

void BayesianNetwork::Save(const std::string& path) const { WriteFile(path, Serialize()); }

std::string BayesianNetwork::Export(NetworkFormat format) const {
  if (format == NetworkFormat::kBif) return WriteBif(parts_->network);
  return format == NetworkFormat::kHugin ? WriteHugin(parts_->network)
                                         : WriteXmlBif(parts_->network);
}

NetworkGraph BayesianNetwork::graph() const {
  const Network& network = parts_->network;
  const Dag dag = network.Graph();
  NetworkGraph graph{network.Names()};
  for (const NodePair& arc : dag.Arcs()) {
    graph.arcs.push_back({graph.nodes[arc.first], graph.nodes[arc.second]});
    if (std::ranges::count(network.reversible, arc) > 0)
      graph.undirected.push_back(graph.arcs.back());
  }
  if (network.target) {
    graph.target = graph.nodes[*network.target];
    graph.blanket = Take(graph.nodes, dag.Blanket(*network.target));
  }
  return graph;
}

Posterior BayesianNetwork::Query(const std::string& of, const std::vector<Given>& given,
                                 Context& context) const {
  const Stage stage(context, "query");
  const Network& network = parts_->network;
  const std::vector<std::string> names = network.Names();
  const size_t asked = RequireName(names, of, parts_->name, "of");
  Posterior posterior{names[asked]};
  std::vector<State> evidence(names.size(), kNoState);
  for (const Given& one : given) {
    const size_t node = RequireName(names, one.column, parts_->name, "given");
    const Variable& variable = network.nodes[node].variable;
    const std::string value(Trim(one.value));
    const State state = FindState(variable, value);
    if (state == kNoState && !value.empty()) {
      context.Warn(fmt::format("Column {} has no level {}, so it counts as unknown. It has {}.",
                               Quote(variable.name), Quote(value), QuoteList(variable.states)));
    }
    if (state == kNoState || evidence[node] == state) continue;
    if (evidence[node] != kNoState)
      Fail("Column {} is given two different values. Give it once.", Quote(variable.name));
    evidence[node] = state;
    posterior.given.emplace_back(variable.name, variable.states[state]);
  }
  const auto logs = Inference(network, asked).LogPosterior(evidence, context);
  if (!logs) {
    Fail(
        "The evidence is impossible: {} gives {} a probability of 0. Change or leave out a "
        "[[given]].",
        parts_->name, Describe(posterior));
  }
  for (size_t state = 0; state < logs->size(); ++state)
    posterior.levels.emplace_back(network.nodes[asked].variable.states[state],
                                  std::exp((*logs)[state]));
  return posterior;
}

void BayesianNetwork::Sample(size_t rows, TableSink& sink, Context& context) const {
  if (rows == 0) Fail("[[rows]] must be at least 1.");
  const Stage stage(context, "sample", "Drawing rows");
  const size_t batch = std::max<size_t>(1024, kBatchCells / parts_->network.nodes.size());
  for (size_t first = 0; first < rows; first += batch) {
    stage.Advance(static_cast<double>(first) / static_cast<double>(rows));
    sink.Write(SampleNetwork(parts_->network, first, std::min(batch, rows - first), context));
  }
}

}  // namespace churnlab
