#include "jobs/network_learn.h"

#include "base/fail.h"
#include "base/stage.h"
#include "jobs/network_export.h"
#include "jobs/shared_options.h"
#include "models/bayes/learning/bootstrap.h"
#include "models/bayes/learning/importance.h"
#include "models/bayes/learning/segments.h"
#include "models/bayes/network_model.h"

namespace churnlab {
namespace {

void WarnOfPooling(const Network& network, Context& context) {
  for (const Node& node : network.nodes) {
    if (node.variable.pooled.empty()) continue;
    context.Warn(fmt::format(
        "Column {} has {} levels. The network keeps the {} commonest, and pools the rest as {}.",
        Quote(node.variable.name), Grouped(node.states() - 1 + node.variable.pooled.size()),
        node.states() - 1, Quote(node.variable.states.back())));
  }
}

// As many as about five seconds allow, by a count of the work that is the same on every machine.
size_t UsualSamples(const NetworkLearner& learner, size_t tests, Context& context) {
  constexpr size_t kRowsToCount = 8'000'000'000;
  // What a test costs beside its counting.
  constexpr size_t kOverheadRows = 2000;
  if (learner.settings().structure != "blanket") return 0;
  const size_t samples =
      kRowsToCount / (tests + 1) / (learner.data().weights().size() + kOverheadRows);
  if (samples >= 8) return std::clamp<size_t>(samples / 10 * 10, 20, 100);
  context.Note(Message(
      "The table is large, so the network was not bootstrapped. [[bootstrap]] overrules this."));
  return 0;
}

Stability MeasureStability(const NetworkLearner& learner, size_t samples, const Network& network,
                           const NetworkGraph& graph, Context& context) {
  const Stage stage(context, "bootstrap", "Bootstrapping the network");
  BootstrapCounts counts =
      Bootstrap(learner, samples, context, [&](double share) { stage.Advance(share); });
  const auto share = [&](size_t count) {
    return static_cast<double>(count) / static_cast<double>(samples);
  };
  Stability stability{samples};
  for (const std::string& member : graph.blanket) stability.blanket[member] = 0;
  std::map<std::string, size_t> nodes;
  for (size_t node = 0; node < network.nodes.size(); ++node) {
    const std::string& name = network.nodes[node].variable.name;
    nodes[name] = node;
    if (counts.members[node] > 0) stability.blanket[name] = share(counts.members[node]);
  }
  for (const Arc& arc : graph.arcs)
    stability.arcs.push_back(share(counts.arcs[{nodes[arc.from], nodes[arc.to]}]));
  return stability;
}

// The learner's own observations count a broad --group as one customer.
Observations ObserveByOwner(const Network& network, const Dataset& dataset, const Column& target) {
  const RowList rows = dataset.Weighted(AllRows(dataset.table.rows()));
  std::vector<Variable> variables;
  std::vector<std::vector<State>> states;
  for (const Node& node : network.nodes) {
    const Column& column =
        variables.size() == network.target ? target : dataset.table.Get(node.variable.name);
    states.push_back(EncodeStates(variables.emplace_back(node.variable), column, rows));
  }
  return {variables, states, Take(dataset.customers.owners, rows)};
}

void DescribeDrivers(const Network& network, size_t target, const Observations& data,
                     const Context& context, NetworkSummary& summary) {
  const Inference inference(network, target);
  const std::vector<double> importance = BlanketImportance(inference, data, context);
  RowList ranks = AllRows(importance.size());
  std::stable_sort(ranks.begin(), ranks.end(),
                   [&](size_t a, size_t b) { return importance[a] > importance[b]; });
  const NodeList members = Take(inference.blanket(), ranks);
  for (size_t i = 0; i < members.size(); ++i)
    summary.drivers.push_back({network.nodes[members[i]].variable.name, importance[ranks[i]]});
  if (summary.table.positive.empty()) return;

  const ChurnCounts counts(network, data, target,
                           FindState(network.nodes[target].variable, summary.table.positive));
  for (size_t i = 0; i < members.size(); ++i)
    summary.drivers[i].levels = counts.ByLevel(members[i]);
  summary.segments = counts.Riskiest(members);
}

}  // namespace

void CheckArcRules(const Dataset& dataset, const NetworkOptions& options) {
  std::vector<std::string> names;
  for (const ColumnSummary& column : dataset.summary.columns) {
    if (column.role == Role::kFeature || column.role == Role::kTarget) names.push_back(column.name);
  }
  for (const std::vector<Arc>* arcs : {&options.require, &options.forbid}) {
    for (const Arc& arc : *arcs) {
      for (const std::string& name : {arc.from, arc.to}) {
        if (FindName(names, name) || !dataset.table.Find(name)) continue;
        Fail("Column {} was set aside, so no arc can name it. [[keep]] restores it.", Quote(name));
      }
    }
  }
  if (names.size() < 2) {
    Fail("{} has {} left, and a network needs two. `inspect` shows why; [[keep]] restores one.",
         dataset.table.name, Counted(names.size(), "column"));
  }
  ResolveRules(options, names);
}

NetworkLearning LearnDatasetNetwork(const Dataset& dataset, const Column* target,
                                    const NetworkOptions& options, Context& context) {
  const Stage whole(context, "network");
  std::optional<Stage> searching(std::in_place, context, "structure", "Learning the network");
  const NetworkLearner learner(NetworkColumns(dataset.table, target),
                               dataset.Weighted(AllRows(dataset.table.rows())),
                               dataset.customers.groups, options, context);
  const auto [dag, tests] = learner.FindStructure(learner.data(), /*only_to_predict=*/false,
                                                  [&](double share) { searching->Advance(share); });
  searching.reset();
  const Network network = learner.Estimate(dag);
  const Network in_column_order = network.Select(learner.NodesInColumnOrder());
  WarnOfPooling(in_column_order, context);
  const BayesianNetwork model =
      BayesianNetwork::Parts{"The network", in_column_order, learner.settings().structure}.Wrap();

  NetworkSummary summary{dataset.summary, learner.settings().structure, model.graph(), tests};
  if (network.target) {
    DescribeDrivers(network, *network.target, ObserveByOwner(network, dataset, *target), context,
                    summary);
  }
  if (const size_t samples =
          options.bootstrap ? *options.bootstrap : UsualSamples(learner, tests, context))
    summary.bootstrap = MeasureStability(learner, samples, network, summary.graph, context);
  summary.table.warnings = context.warnings();
  return {model, std::move(summary)};
}

NetworkLearning LearnNetwork(Table table, const RoleOptions& roles, const NetworkOptions& options,
                             Context& context) {
  ResolveSettings(options, !roles.target.empty());
  const Dataset dataset = Screen(std::move(table), roles, TargetNeed::kOnlyIfNamed, context);
  CheckArcRules(dataset, options);
  if (dataset.outcome.column && dataset.summary.columns[*dataset.outcome.column].distinct < 2) {
    Fail("{}, column {}: the target never varies. Check the export, or [[target]].",
         dataset.table.name, Quote(dataset.summary.target));
  }
  return LearnDatasetNetwork(
      dataset, dataset.outcome.column ? &dataset.table.columns[*dataset.outcome.column] : nullptr,
      options, context);
}

JobRunner NetworkLearnJob(OptionList options) {
  auto& network = options.New<NetworkOptions>();
  AddFile(options, "The model file to write, or any file that `network export` can");
  const TableInput& table = AddScreenedTable(options);
  AddNetwork(options, network, /*with_bootstrap=*/true);
  return [&](Workspace& workspace) -> JobResult {
    const std::string& path = workspace.settings().output;
    const bool exported = IsExportName(path);
    workspace.ExpectFile(exported ? "document" : "model", path);
    const auto [model, summary] =
        LearnNetwork(table.Read(workspace), table.roles, network, workspace.context());
    return {summary, model, exported ? ExportAs(path, model, workspace.context()) : ""};
  };
}

}  // namespace churnlab
