#include "models/predict/lifetime/hazard_model.h"

#include "base/parallel.h"

namespace churnlab {
namespace {

double RiskAt(double log_risk) {
  return std::exp(
      std::clamp(log_risk, -HazardModel::kLargestLogRisk, HazardModel::kLargestLogRisk));
}

// Rows x periods.
std::vector<double> TreeRisks(const HazardModel& model, const Table& table,
                              std::span<const size_t> rows, size_t periods) {
  if (!model.encoder) return std::vector<double>(rows.size() * periods);
  const FeatureMatrix features = model.encoder->Encode(table, rows);
  FeatureMatrix by_period = WithPeriod(features.levels);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t period = 0; period < periods; ++period)
      AppendInPeriod(features, i, period, by_period);
  }
  std::vector<double> risks = model.forest.Logits(by_period);
  for (double& risk : risks) risk = RiskAt(risk);
  return risks;
}

CoxEffect LoadCoxEffect(const ModelReader& in, const ColumnSpec& spec) {
  CoxEffect effect{spec.name,
                   in.GetWeight("slope"),
                   in.GetWeight("centre"),
                   in.GetWeight("low"),
                   in.GetWeight("high"),
                   in.GetWeights<double>("levels"),
                   in.GetWeight("blank")};
  in.Require(effect.low <= effect.high && effect.levels.size() == spec.levels.size() &&
                 spec.type != ColumnType::kText,
             "cox");
  return effect;
}

}  // namespace

std::vector<double> CoxRisks(const std::vector<CoxEffect>& effects, const Table& table,
                             std::span<const size_t> rows) {
  std::vector<double> risks(rows.size());
  const std::vector<std::string> names = ColumnNames(table);
  for (const CoxEffect& effect : effects) {
    const Column& column = table.columns[RequireName(names, effect.column, table.name, "")];
    for (size_t i = 0; i < rows.size(); ++i) {
      const size_t row = rows[i];
      risks[i] += column.IsMissing(row) ? effect.blank
                  : column.IsNumeric()
                      ? effect.slope * (std::clamp(column.numbers[row], effect.low, effect.high) -
                                        effect.centre)
                      : effect.levels[column.codes[row]];
    }
  }
  for (double& risk : risks) risk = RiskAt(risk);
  return risks;
}

FeatureMatrix WithPeriod(std::vector<int> levels) {
  levels.push_back(0);
  return {std::move(levels), {}};
}

void AppendInPeriod(const FeatureMatrix& features, size_t row, size_t period, FeatureMatrix& to) {
  to.values.insert(to.values.end(), features.Row(row), features.Row(row) + features.width());
  to.values.push_back(static_cast<float>(period));
}

void HazardModel::ForEachCurve(const Table& table, std::span<const size_t> rows,
                               const Context& context,
                               const std::function<void(size_t, const HazardCurve&)>& visit) const {
  constexpr size_t kBlockRows = 256;
  const size_t period_count = periods.back() + 1;
  ParallelFor(context, (rows.size() + kBlockRows - 1) / kBlockRows, [&](size_t block) {
    const size_t first = block * kBlockRows;
    const std::span some = rows.subspan(first, std::min(kBlockRows, rows.size() - first));
    const std::vector<double> by_cox = CoxRisks(cox, table, some);
    const std::vector<double> by_trees = TreeRisks(*this, table, some, period_count);
    HazardCurve curve{knots, stepped, std::vector<double>(knots.size())};
    for (size_t i = 0; i < some.size(); ++i) {
      const auto step = [&](size_t k) {
        return (1 - trees_weight) * by_cox[i] * cox_steps[k] +
               trees_weight * by_trees[i * period_count + periods[k]] * pooled_steps[k] +
               other_steps[k];
      };
      double total = 0;
      for (size_t k = 0; k < knots.size(); ++k) curve.totals[k] = total += step(k);
      curve.final_rate = step(knots.size());
      visit(first + i, curve);
    }
  });
}

void HazardModel::Save(ModelWriter out) const {
  out.PutArray("knots", knots);
  out.Put("stepped", stepped);
  out.PutArray("cox_steps", cox_steps);
  out.PutArray("pooled_steps", pooled_steps);
  out.PutArray("other_steps", other_steps);
  out.PutArray("periods", periods);
  for (const CoxEffect& effect : cox) {
    ModelWriter item = out.Append("cox");
    item.Put("slope", effect.slope);
    item.Put("centre", effect.centre);
    item.Put("low", effect.low);
    item.Put("high", effect.high);
    item.PutArray("levels", effect.levels);
    item.Put("blank", effect.blank);
  }
  if (!encoder) return;
  out.Put("trees_weight", trees_weight);
  encoder->Save(out.Child("encoder"));
  forest.Save(out.Child("forest"));
}

HazardModel HazardModel::Load(const ModelReader& in, const Schema& schema) {
  HazardModel model{in.GetWeights<double>("knots"), in.Get<bool>("stepped")};
  const std::vector<double>& knots = model.knots;
  in.Require(
      !knots.empty() && knots.front() == 0 &&
          std::ranges::adjacent_find(
              knots, [](double a, double b) { return b - a < 1 / kLargestWeight; }) == knots.end(),
      "knots");
  const auto steps = [&](const std::string& key) {
    std::vector<double> hazards = in.GetWeights<double>(key);
    in.Require(hazards.size() == knots.size() + 1 && std::ranges::min(hazards) >= 0, key);
    return hazards;
  };
  model.cox_steps = steps("cox_steps");
  model.pooled_steps = steps("pooled_steps");
  model.other_steps = steps("other_steps");
  model.periods = in.GetArray<int32_t>("periods");
  in.Require(model.periods.size() == knots.size() + 1 && std::ranges::is_sorted(model.periods) &&
                 model.periods.front() == 0 && model.periods.back() < int{kMostPeriods},
             "periods");
  const std::vector<ModelReader> effects = in.List("cox");
  in.Require(
      std::ssize(effects) == std::ranges::count(schema.columns, Role::kFeature, &ColumnSpec::role),
      "cox");
  for (const ColumnSpec& spec : schema.columns) {
    if (spec.role == Role::kFeature)
      model.cox.push_back(LoadCoxEffect(effects[model.cox.size()], spec));
  }
  if (!in.Has("forest")) return model;
  model.trees_weight = in.GetWithin("trees_weight", 0, 1);
  const FeatureEncoder& features = model.encoder.emplace(in.Child("encoder"), schema);
  model.forest = Forest::Load(in.Child("forest"), WithPeriod(features.Levels()).levels);
  return model;
}

}  // namespace churnlab
