#include "models/predict/lifetime/lifetime_model.h"

#include "base/fail.h"
#include "base/output_file.h"
#include "data/table/schema_store.h"

namespace churnlab {
namespace {

void SaveKind(const SubscriptionModel& model, ModelWriter out) {
  SaveSchema(model.schema, out.Child("schema"));
  out.PutArray("level_labels", model.level_labels);
  out.Put("exit_dates", model.exit_dates);
  model.clock.Save(out.Child("clock"));
  model.hazards.Save(out.Child("hazards"));
  out.Put("tenure_offset", model.tenure_offset);
  out.Put("weight", model.weight);
  out.Put("value", model.value);
  out.Put("paid_each", static_cast<int>(model.paid_each));
  out.Put("horizon", model.horizon);
  out.Put("at", model.at);
}

void SaveKind(const ShopModel& model, ModelWriter out) {
  SaveLogRecipe(*model.logs, out.Child("logs"));
  if (const auto& spend = model.spend)
    out.PutArray<double>("gamma_gamma", {spend->p, spend->q, spend->v, spend->usual});
}

SubscriptionModel LoadSubscriptions(const ModelReader& in) {
  SubscriptionModel model{LoadSchema(in.Child("schema")), in.GetArray<int8_t>("level_labels"),
                          in.Get<bool>("exit_dates"), Clock::Load(in.Child("clock"))};
  const auto target = std::ranges::find(model.schema.columns, Role::kTarget, &ColumnSpec::role);
  in.Require(target != model.schema.columns.end() && target->type == ColumnType::kCategory &&
                 target->levels.size() == model.level_labels.size(),
             "level_labels");
  model.hazards = HazardModel::Load(in.Child("hazards"), model.schema);
  model.tenure_offset = in.GetWithin("tenure_offset", 0, 1);
  model.weight = in.Get<std::string>("weight");
  model.value = in.Get<std::string>("value");
  model.paid_each = static_cast<TimeUnit>(in.GetWithin(
      "paid_each", static_cast<int>(TimeUnit::kDay), static_cast<int>(TimeUnit::kYear)));
  in.Require(model.value.empty() || model.clock.unit != TimeUnit::kUnknown, "value");
  model.horizon = in.GetWithin("horizon", 0, 1e12);
  model.at = in.Get<std::vector<int>>("at");
  return model;
}

ShopModel LoadShop(const ModelReader& in) {
  ShopModel model{std::make_shared<LogRecipe>(LoadLogRecipe(in.Child("logs")))};
  if (!in.Has("gamma_gamma")) return model;
  const std::vector<double> fit = in.GetWeights<double>("gamma_gamma");
  in.Require(fit.size() == 4 && std::ranges::min(fit) > 1 / kLargestWeight && fit[1] > 1,
             "gamma_gamma");
  model.spend = {fit[0], fit[1], fit[2], fit[3]};
  return model;
}

LifetimeModel ReadLifetimeModel(const ModelReader& in) {
  const double discount_rate = in.GetWithin("discount_rate", 0, 1);
  if (in.Has("logs")) return LifetimeModel::Parts::Wrap({LoadShop(in), discount_rate});
  return LifetimeModel::Parts::Wrap({LoadSubscriptions(in), discount_rate});
}

}  // namespace

double DiscountRate(std::optional<double> given, double otherwise) {
  const double rate = given.value_or(otherwise);
  if (rate >= 0 && rate <= 1) return rate;
  Fail("[[discount-rate]] is a yearly rate from 0 to 1, such as 0.1 for 10%, not {}.", rate);
}

bool LifetimeModel::IsOfShop() const { return std::holds_alternative<ShopModel>(parts_->kind); }

std::string LifetimeModel::Serialize() const {
  return ModelWriter::Pack(kLifetimeKind, [&](ModelWriter out) {
    out.Put("discount_rate", parts_->discount_rate);
    std::visit([&](const auto& model) { SaveKind(model, out); }, parts_->kind);
  });
}

void LifetimeModel::Save(const std::string& path) const { WriteFile(path, Serialize()); }

LifetimeModel LifetimeModel::Load(const std::string& path) {
  return ReadLifetimeModel(ModelReader::Open(path, kLifetimeKind));
}

LifetimeModel LifetimeModel::Deserialize(std::string bytes) {
  return ReadLifetimeModel(ModelReader::Unpack(std::move(bytes), kLifetimeKind));
}

}  // namespace churnlab
