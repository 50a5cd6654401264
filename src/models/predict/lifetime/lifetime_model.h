#pragma once

#include <variant>

#include "churnlab/lifetime_model.h"
#include "data/dataset/clock.h"
#include "data/dataset/log_recipe.h"
#include "models/predict/lifetime/hazard_model.h"

namespace churnlab {

inline constexpr const char* kLifetimeKind = "lifetime";
inline constexpr double kUsualDiscountRate = 0.1;

struct SubscriptionModel {
  // The features, and then the target and the other columns that scoring reads.
  Schema schema{};
  // As in Outcome.
  Labels level_labels{};
  bool exit_dates = false;
  Clock clock{};
  // What to add to a recorded tenure, to have the time stayed that the hazards go by.
  double tenure_offset = 0;
  HazardModel hazards{};
  // The column of how many customers each row stands for, if any.
  std::string weight{};
  // What is paid: a column or a number, or neither; and for how long.
  std::string value{};
  TimeUnit paid_each = TimeUnit::kMonth;
  // In the clock's unit.
  double horizon = 0;
  std::vector<int> at{};
};

// Gamma-Gamma (Fader and Hardie, 2013): what a customer spends on a day on which they buy.
struct GammaGamma {
  // `mean` is that of their `repeats` later purchases.
  [[nodiscard]] double Expected(int repeats, double mean) const {
    return repeats == 0 ? usual : p * (v + repeats * mean) / (p * repeats + q - 1);
  }

  double p = 1, q = 2, v = 1;
  // The model's mean, held near the log's own where the tail is too heavy to settle it.
  double usual = 1;
};

struct ShopModel {
  // It has the horizon and BG/NBD's parameters.
  std::shared_ptr<const LogRecipe> logs{};
  std::optional<GammaGamma> spend{};
};

// All that a lifetime model holds, and that its file stores.
struct LifetimeModel::Parts {
  static LifetimeModel Wrap(Parts parts) {
    return LifetimeModel(std::make_shared<const Parts>(std::move(parts)));
  }
  static const Parts& Of(const LifetimeModel& model) { return *model.parts_; }

  std::variant<SubscriptionModel, ShopModel> kind;
  double discount_rate = kUsualDiscountRate;
};

// The rate that was given, or else `otherwise`. Refuses one that makes no sense.
double DiscountRate(std::optional<double> given, double otherwise);

}  // namespace churnlab
