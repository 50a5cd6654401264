#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "base/owned.h"
#include "models/predict/forest.h"

namespace churnlab {

struct Boosting {
  // Settings that suit so many training rows.
  static Boosting For(size_t rows, double churner_weight);

  double churner_weight = 1;
  double rate = 0.05;
  // Gives XGBoost a blank as the lowest number, or as one more level. One NaN would make it store
  // the whole table sparsely, and search each row at each split.
  bool dense = false;
  int depth = 6;
  // The least sum of the loss's curvature in a leaf.
  double least_leaf = 1;
  // What a split must take off the loss.
  double least_gain = 0;
};

// By row, events and how many a log rate of 0 would lead one to expect.
struct EventCounts {
  std::vector<float> events, exposures;
};

// Grows trees with XGBoost, on the calling thread alone. It must stay on that thread, where
// XGBoost keeps its random state.
class Booster {
 public:
  // `watched`, if given, holds rows whose logits are wanted as the trees grow.
  Booster(const FeatureMatrix& features, std::span<const int8_t> labels,
          const FeatureMatrix* watched, uint64_t seed, Boosting boosting = {});
  // Its logits are log rates, by Poisson's loss.
  Booster(const FeatureMatrix& features, const EventCounts& counts, const FeatureMatrix* watched,
          uint64_t seed, Boosting boosting);

  // Its logits are the targets' means, by squared error. They start from 0.
  Booster(const FeatureMatrix& features, const std::vector<float>& targets, uint64_t seed,
          Boosting boosting);

  // Grows trees until the loss at the watched logits stops falling, and returns how many gave the
  // lowest. `least_loss` is that of having none.
  int GrowUntilNoGain(const std::function<double(std::span<const float>)>& loss, int patience,
                      double least_loss = std::numeric_limits<double>::infinity());
  void AddTree();
  [[nodiscard]] int trees() const { return trees_; }
  // By watched row. Valid until the next call.
  [[nodiscard]] std::span<const float> WatchedLogits() const;
  // Watched rows x (features + 1): XGBoost's own SHAP values, and then the base logit.
  [[nodiscard]] std::span<const float> WatchedContributions() const;
  // The first `count` trees.
  [[nodiscard]] Forest ToForest(int count) const;

 private:
  Booster(const FeatureMatrix& features, const FeatureMatrix* watched, uint64_t seed,
          Boosting boosting);
  void Set(const char* name, const std::string& value);
  void SetByRow(const char* name, const std::vector<float>& values);
  [[nodiscard]] std::span<const float> Predict(int type) const;
  static void FreeMatrix(void* handle);
  static void FreeBooster(void* handle);

  Owned<void, FreeMatrix> training_;
  Owned<void, FreeMatrix> watched_;
  Owned<void, FreeBooster> booster_;
  std::vector<int> levels_;
  bool dense_;
  double base_logit_ = 0;
  int trees_ = 0;
};

}  // namespace churnlab
