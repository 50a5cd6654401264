#include "churn/churn_model.h"

#include <algorithm>

#include "base/output_file.h"
#include "table/schema_store.h"

namespace churnlab {
namespace {

constexpr const char* kKind = "churn";

}  // namespace

std::string ChurnModel::Serialize() const {
  return ModelWriter::Pack(kKind, [&](ModelWriter out) {
    SaveSchema(parts_->schema, out.Child("schema"));
    out.Put("positive", parts_->positive);
    out.Put("id", parts_->id);
    out.Put("contact_cutoff", parts_->contact_cutoff);
    ModelWriter options = out.Child("options");
    options.Put("classifier", parts_->options.classifier);
    options.Put("strategy", parts_->options.strategy);
    ModelWriter calibration = out.Child("calibration");
    calibration.Put("slope", parts_->risk.calibration.slope);
    calibration.Put("intercept", parts_->risk.calibration.intercept);
    parts_->risk.classifier->Save(out.Child("classifier"));
  });
}

void ChurnModel::Save(const std::string& path) const { WriteFile(path, Serialize()); }

ChurnModel ChurnModel::Load(const std::string& path) {
  const ModelReader in = ModelReader::Open(path, kKind);
  auto parts = std::make_shared<Parts>();
  parts->schema = LoadSchema(in.Child("schema"));
  parts->positive = in.Get<std::string>("positive");
  parts->id = in.Get<std::string>("id");
  parts->contact_cutoff = in.Get<double>("contact_cutoff");
  const ModelReader options = in.Child("options");
  parts->options = {options.Get<std::string>("classifier"), options.Get<std::string>("strategy")};
  const ModelReader calibration = in.Child("calibration");
  parts->risk = {LoadClassifier(parts->options.classifier, in.Child("classifier"), parts->schema),
                 {calibration.Get<double>("slope"), calibration.Get<double>("intercept")}};
  const auto is_target = [](const ColumnSpec& spec) { return spec.role == Role::kTarget; };
  const auto target =
      std::find_if(parts->schema.columns.begin(), parts->schema.columns.end(), is_target);
  in.Require(target != parts->schema.columns.end() &&
                 std::count(target->levels.begin(), target->levels.end(), parts->positive) == 1,
             "positive");
  return ChurnModel(parts);
}

Table MakeScores(const Column* id, size_t rows_before, std::vector<double> risks,
                 std::vector<double> contacts) {
  Column names{.spec = {.name = "row"}};
  if (id != nullptr) {
    names = *id;
  } else {
    for (size_t row = 1; row <= risks.size(); ++row)
      names.numbers.push_back(static_cast<double>(rows_before + row));
  }
  Table scores{.name = "scores"};
  scores.columns.push_back(std::move(names));
  scores.columns.push_back(
      {{.name = "churn_probability", .decimals = kRiskDecimals, .padded_decimals = kRiskDecimals},
       std::move(risks)});
  scores.columns.push_back({{.name = "contact"}, std::move(contacts)});
  return scores;
}

}  // namespace churnlab
