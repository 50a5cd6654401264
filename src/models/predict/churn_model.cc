#include "models/predict/churn_model.h"

#include <algorithm>
#include <climits>

#include "base/output_file.h"
#include "data/table/schema_store.h"
#include "math/metrics/metrics.h"

namespace churnlab {
namespace {

constexpr const char* kKind = "churn";

void SaveMetrics(const Metrics& metrics, ModelWriter out) {
  out.Put("rows", static_cast<int>(metrics.rows));
  out.Put("positives", static_cast<int>(metrics.positives));
  out.Put("mean_risk", metrics.mean_risk);
  for (const auto& [key, member] : kMetrics) {
    const Metric& metric = metrics.*member;
    out.PutArray<double>(key, {metric.value, metric.low, metric.high, metric.baseline});
  }
}

Metrics LoadMetrics(const ModelReader& in) {
  Metrics metrics;
  metrics.rows = in.GetIndex("rows", INT_MAX);
  metrics.positives = in.GetIndex("positives", metrics.rows);
  metrics.mean_risk = in.Get<double>("mean_risk");
  for (const auto& [key, member] : kMetrics) {
    const std::vector<double> figures = in.GetArray<double>(key);
    in.Require(figures.size() == 4 && AllFinite(figures), key);
    metrics.*member = {{figures[0], figures[1], figures[2]}, figures[3]};
  }
  return metrics;
}

void SaveRecipe(const TrainingRecipe& recipe, ModelWriter out) {
  out.Put("classifier", recipe.trial.classifier);
  out.Put("strategy", recipe.trial.strategy);
  out.Put("generator", recipe.trial.generator);
  out.Put("scale", recipe.trial.scale);
  out.Put("seed", recipe.seed);
  out.Put("stayer_weight", recipe.stayer_weight);
}

TrainingRecipe LoadRecipe(const ModelReader& in) {
  return {{in.Get<std::string>("generator"), in.Get<std::string>("strategy"), in.Get<int>("scale"),
           in.Get<std::string>("classifier")},
          in.Get<uint64_t>("seed"),
          in.Get<double>("stayer_weight")};
}

// Empty if there is none.
std::string GetColumnName(const ModelReader& in, const std::string& key, const Schema& schema) {
  auto name = in.Get<std::string>(key);
  in.Require(name.empty() || std::ranges::count(schema.columns, name, &ColumnSpec::name) > 0, key);
  return name;
}

void SaveMeaning(const ChurnModel::Parts& parts, ModelWriter out) {
  out.PutArray("level_labels", parts.level_labels);
  out.Put("exit_dates", parts.exit_dates);
  out.Put("is_panel", parts.is_panel);
  out.Put("weight", parts.weight);
  if (!parts.dating) return;
  ModelWriter dating = out.Child("dating");
  dating.Put("as_of", parts.dating->as_of);
  dating.Put("past_columns", parts.dating->past_columns);
  dating.Put("lag", parts.dating->lag);
}

void LoadMeaning(const ModelReader& in, size_t levels, ChurnModel::Parts& parts) {
  constexpr double kMostSeconds = 1e12;
  parts.level_labels = in.GetArray<int8_t>("level_labels");
  in.Require(
      parts.level_labels.size() == levels &&
          std::ranges::all_of(parts.level_labels,
                              [](int8_t label) { return label >= kUnknownLabel && label <= 1; }),
      "level_labels");
  parts.exit_dates = in.Get<bool>("exit_dates");
  parts.is_panel = in.Get<bool>("is_panel");
  parts.weight = in.Get<std::string>("weight");
  if (!in.Has("dating")) return;
  const ModelReader dating = in.Child("dating");
  parts.dating = {dating.GetWithin("as_of", -kMostSeconds, kMostSeconds),
                  dating.Get<std::vector<std::string>>("past_columns"),
                  dating.GetWithin("lag", -kMostSeconds, kMostSeconds)};
}

ChurnModel ReadChurnModel(const ModelReader& in) {
  auto parts = std::make_shared<ChurnModel::Parts>();
  parts->schema = LoadSchema(in.Child("schema"));
  parts->positive = in.Get<std::string>("positive");
  parts->columns = in.Get<std::vector<std::string>>("columns");
  parts->id = GetColumnName(in, "id", parts->schema);
  parts->time = GetColumnName(in, "time", parts->schema);
  parts->group = in.Get<std::string>("group");
  parts->profile = LoadProfile(in.Child("profile"), parts->schema);
  parts->metrics = LoadMetrics(in.Child("metrics"));
  parts->contact_cutoff = in.GetWithin("contact_cutoff", 0, 1);
  parts->recipe = LoadRecipe(in.Child("options"));
  const ModelReader calibration = in.Child("calibration");
  parts->risk = {
      LoadClassifier(parts->recipe.trial.classifier, in.Child("classifier"), parts->schema),
      {calibration.GetWithin("slope", 0, kLargestWeight), calibration.GetWeight("intercept")}};
  const auto target = std::ranges::find(parts->schema.columns, Role::kTarget, &ColumnSpec::role);
  in.Require(target != parts->schema.columns.end() &&
                 std::ranges::count(target->levels, parts->positive) == 1,
             "positive");
  if (in.Has("meaning")) {
    LoadMeaning(in.Child("meaning"), target->levels.size(), *parts);
  } else {
    for (const std::string& level : target->levels)
      parts->level_labels.push_back(level == parts->positive ? 1 : 0);
  }
  if (in.Has("logs")) parts->logs = std::make_shared<LogRecipe>(LoadLogRecipe(in.Child("logs")));
  if (in.Has("uplift"))
    parts->uplift =
        std::make_shared<UpliftModel>(UpliftModel::Load(in.Child("uplift"), parts->schema));
  return ChurnModel::Parts::Wrap(parts);
}

}  // namespace

std::string ChurnModel::positive() const { return parts_->positive; }

std::string ChurnModel::Serialize() const {
  return ModelWriter::Pack(kKind, [&](ModelWriter out) {
    SaveSchema(parts_->schema, out.Child("schema"));
    out.Put("positive", parts_->positive);
    out.Put("columns", parts_->columns);
    out.Put("id", parts_->id);
    out.Put("time", parts_->time);
    out.Put("group", parts_->group);
    SaveMeaning(*parts_, out.Child("meaning"));
    if (parts_->logs) SaveLogRecipe(*parts_->logs, out.Child("logs"));
    if (parts_->uplift) parts_->uplift->Save(out.Child("uplift"));
    SaveProfile(parts_->profile, out.Child("profile"));
    SaveMetrics(parts_->metrics, out.Child("metrics"));
    out.Put("contact_cutoff", parts_->contact_cutoff);
    SaveRecipe(parts_->recipe, out.Child("options"));
    ModelWriter calibration = out.Child("calibration");
    calibration.Put("slope", parts_->risk.calibration.slope);
    calibration.Put("intercept", parts_->risk.calibration.intercept);
    parts_->risk.classifier->Save(out.Child("classifier"));
  });
}

void ChurnModel::Save(const std::string& path) const { WriteFile(path, Serialize()); }

ChurnModel ChurnModel::Load(const std::string& path) {
  return ReadChurnModel(ModelReader::Open(path, kKind));
}

ChurnModel ChurnModel::Deserialize(std::string bytes) {
  return ReadChurnModel(ModelReader::Unpack(std::move(bytes), kKind));
}

}  // namespace churnlab
