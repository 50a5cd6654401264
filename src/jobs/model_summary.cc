#include "jobs/model_summary.h"

#include <climits>

#include "base/store/model_file.h"
#include "churnlab/jobs.h"
#include "churnlab/lifetime_model.h"
#include "churnlab/network.h"
#include "data/table/schema_store.h"

namespace churnlab {
namespace {

ModelSummary::Test LoadTest(const ModelReader& metrics) {
  const std::vector<double> auc = metrics.GetArray<double>("auc");
  metrics.Require(auc.size() >= 3, "auc");
  return {metrics.GetIndex("rows", INT_MAX),
          metrics.GetIndex("positives", INT_MAX),
          {auc[0], auc[1], auc[2]}};
}

}  // namespace

std::optional<ModelSummary> SummarizeModel(const std::string& location) {
  const std::optional<std::string> kind = ModelReader::KindOf(location);
  if (!kind) return std::nullopt;
  const ModelReader in = ModelReader::Open(location, *kind);
  ModelSummary summary{location, *kind, in.Get<int>("format_version")};
  if (kind == "network") {
    const NetworkGraph graph = BayesianNetwork::Load(location).graph();
    summary.method = in.Child("options").Get<std::string>("structure");
    for (const std::string& node : graph.nodes) {
      summary.columns.push_back(
          {node, ColumnType::kCategory, node == graph.target ? Role::kTarget : Role::kFeature});
    }
  } else if (kind == "lifetime") {
    const bool of_shop = LifetimeModel::Load(location).IsOfShop();
    summary.method = of_shop ? "bg-nbd" : "hazards";
    if (!of_shop) summary.columns = LoadSchema(in.Child("schema")).columns;
  } else if (kind == "generator") {
    summary.method = Synthesizer::Load(location).summary().generator;
    summary.columns = LoadSchema(in.Child("schema")).columns;
  } else {
    summary.positive = ChurnModel::Load(location).positive();
    summary.method = in.Child("options").Get<std::string>("classifier");
    summary.columns = LoadSchema(in.Child("schema")).columns;
    summary.test = LoadTest(in.Child("metrics"));
  }
  for (const ColumnSpec& column : summary.columns) {
    if (column.role == Role::kTarget) summary.target = column.name;
  }
  return summary;
}

}  // namespace churnlab
