#include "models/learn/booster.h"

#include <fmt/format.h>
#include <xgboost/c_api.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "math/metrics/logistic.h"

namespace churnlab {
namespace {

void Check(int status) {
  if (status != 0) throw std::runtime_error(std::string("XGBoost: ") + XGBGetLastError());
}

// Below any number that FeatureEncoder gives.
constexpr float kBlankNumber = -2e37F;

std::vector<float> WithoutNan(const FeatureMatrix& features) {
  std::vector<float> values = features.values;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) continue;
    const int levels = features.levels[i % features.width()];
    values[i] = levels > 0 ? static_cast<float>(levels) : kBlankNumber;
  }
  return values;
}

DMatrixHandle MakeMatrix(const FeatureMatrix& features, bool dense) {
  const std::vector<float> filled = dense ? WithoutNan(features) : std::vector<float>();
  DMatrixHandle matrix = nullptr;
  Check(XGDMatrixCreateFromMat_omp((dense ? filled : features.values).data(), features.rows(),
                                   features.width(), std::numeric_limits<float>::quiet_NaN(),
                                   &matrix,
                                   /*nthread=*/1));
  std::vector<const char*> types;
  for (const int levels : features.levels) types.push_back(levels > 0 ? "c" : "q");
  Check(XGDMatrixSetStrFeatureInfo(matrix, "feature_type", types.data(), types.size()));
  return matrix;
}

// A quarter of more than this is still a wide choice for each split.
constexpr size_t kManyFeatures = 1000;

// Each split looks at every bin, which in a short and wide table is nearly all of the work.
size_t BinsFor(const FeatureMatrix& features) {
  constexpr size_t kBinsInAll = 32'768;
  constexpr size_t kRowsInABin = 32;
  return std::clamp<size_t>(std::max(kBinsInAll / features.width(), features.rows() / kRowsInABin),
                            16, 256);
}

void AppendTree(const nlohmann::json& tree, const std::vector<int>& levels, bool dense,
                Forest& forest) {
  const auto first = static_cast<int32_t>(forest.nodes.size());
  forest.roots.push_back(first);
  const nlohmann::json& lefts = tree.at("left_children");
  for (size_t i = 0; i < lefts.size(); ++i) {
    Forest::Node node{.value = tree.at("split_conditions").at(i),
                      .cover = tree.at("sum_hessian").at(i)};
    if (lefts[i] != -1) {
      // From 3.3 a threshold may be minus infinity.
      node.value = std::max(node.value, std::numeric_limits<float>::lowest());
      node.feature = tree.at("split_indices").at(i);
      node.left = first + lefts[i].get<int32_t>();
      node.right = first + tree.at("right_children").at(i).get<int32_t>();
      node.missing_left = dense ? levels.at(node.feature) > 0 || kBlankNumber < node.value
                                : tree.at("default_left").at(i) != 0;
    }
    forest.nodes.push_back(node);
  }
  // XGBoost lists, for each split on a category, the levels that go right.
  for (size_t i = 0; i < tree.at("categories_nodes").size(); ++i) {
    Forest::Node& node = forest.nodes.at(first + tree.at("categories_nodes").at(i).get<size_t>());
    const size_t begin = tree.at("categories_segments").at(i);
    const size_t size = tree.at("categories_sizes").at(i);
    for (size_t k = begin; k < begin + size; ++k) {
      const int level = tree.at("categories").at(k);
      if (level < levels.at(node.feature)) {
        node.right_levels |= uint64_t{1} << level;
      } else if (dense) {
        node.missing_left = false;
      }
    }
    // With no level going right, the split only parts blanks from the rest.
    node.value = std::numeric_limits<float>::max();
  }
}

}  // namespace

Boosting Boosting::For(size_t rows, double churner_weight) {
  // From here on the time matters, and there are rows enough to afford coarser steps.
  constexpr double kManyRows = 60'000;
  const double excess = static_cast<double>(rows) / kManyRows;
  Boosting boosting{.churner_weight = churner_weight, .dense = excess > 1};
  boosting.rate *= std::clamp(std::sqrt(excess), 1.0, 4.0);
  return boosting;
}

Booster::Booster(const FeatureMatrix& features, const FeatureMatrix* watched, uint64_t seed,
                 Boosting boosting)
    : training_(MakeMatrix(features, boosting.dense)),
      watched_(watched == nullptr ? nullptr : MakeMatrix(*watched, boosting.dense)),
      levels_(features.levels),
      dense_(boosting.dense) {
  // XGBoost keeps running logits for the matrices named here, so watching costs one tree a round.
  const std::array<DMatrixHandle, 2> cached = {training_.get(), watched_.get()};
  BoosterHandle booster = nullptr;
  Check(XGBoosterCreate(cached.data(), watched_ ? 2 : 1, &booster));
  booster_.reset(booster);
  const std::vector<std::pair<const char*, std::string>> settings = {
      {"tree_method", "hist"},
      {"max_depth", std::to_string(boosting.depth)},
      {"min_child_weight", fmt::format("{}", boosting.least_leaf)},
      {"gamma", fmt::format("{}", boosting.least_gain)},
      {"eta", fmt::format("{}", boosting.rate)},
      {"subsample", "0.8"},
      {"colsample_bynode", features.width() > kManyFeatures ? "0.25" : "0.5"},
      {"lambda", "5"},
      {"max_bin", std::to_string(BinsFor(features))},
      {"seed", std::to_string((seed ^ seed >> 32) & std::numeric_limits<int32_t>::max())},
      {"nthread", "1"},
      {"verbosity", "0"}};
  for (const auto& [name, value] : settings) Set(name, value);
}

Booster::Booster(const FeatureMatrix& features, std::span<const int8_t> labels,
                 const FeatureMatrix* watched, uint64_t seed, Boosting boosting)
    : Booster(features, watched, seed, boosting) {
  const auto rate =
      static_cast<float>(Sigmoid(BaseLogit(labels) + std::log(boosting.churner_weight)));
  base_logit_ = Logit(rate);
  SetByRow("label", {labels.begin(), labels.end()});
  Set("objective", "binary:logistic");
  Set("scale_pos_weight", fmt::format("{}", boosting.churner_weight));
  Set("base_score", fmt::format("{}", rate));
}

Booster::Booster(const FeatureMatrix& features, const EventCounts& counts,
                 const FeatureMatrix* watched, uint64_t seed, Boosting boosting)
    : Booster(features, watched, seed, boosting) {
  std::vector<float> offsets;
  for (const float exposure : counts.exposures) offsets.push_back(std::log(exposure));
  SetByRow("label", counts.events);
  SetByRow("base_margin", offsets);
  Set("objective", "count:poisson");
  Set("base_score", "1");
}

Booster::Booster(const FeatureMatrix& features, const std::vector<float>& targets, uint64_t seed,
                 Boosting boosting)
    : Booster(features, nullptr, seed, boosting) {
  SetByRow("label", targets);
  Set("objective", "reg:squarederror");
  Set("base_score", "0");
}

void Booster::Set(const char* name, const std::string& value) {
  Check(XGBoosterSetParam(booster_.get(), name, value.c_str()));
}

void Booster::SetByRow(const char* name, const std::vector<float>& values) {
  Check(XGDMatrixSetFloatInfo(training_.get(), name, values.data(), values.size()));
}

int Booster::GrowUntilNoGain(const std::function<double(std::span<const float>)>& loss,
                             int patience, double least_loss) {
  constexpr int kMostTrees = 2000;
  int best_count = 0;
  while (trees_ < std::min(kMostTrees, best_count + patience)) {
    AddTree();
    // Gains too small to matter would otherwise go on for ever on a separable table.
    if (const double now = loss(WatchedLogits()); now < least_loss - 1e-5) {
      least_loss = now;
      best_count = trees_;
    }
  }
  return best_count;
}

void Booster::AddTree() {
  Check(XGBoosterUpdateOneIter(booster_.get(), trees_++, training_.get()));
}

std::span<const float> Booster::Predict(int type) const {
  const nlohmann::json request = {{"type", type},
                                  {"training", false},
                                  {"iteration_begin", 0},
                                  {"iteration_end", 0},
                                  {"strict_shape", false}};
  const bst_ulong* shape = nullptr;
  bst_ulong dimensions = 0;
  const float* values = nullptr;
  Check(XGBoosterPredictFromDMatrix(booster_.get(), watched_.get(), request.dump().c_str(), &shape,
                                    &dimensions, &values));
  return {values, shape[0] * (dimensions > 1 ? shape[1] : 1)};
}

std::span<const float> Booster::WatchedLogits() const { return Predict(1); }
std::span<const float> Booster::WatchedContributions() const { return Predict(2); }

Forest Booster::ToForest(int count) const {
  // Not JSON: that of XGBoost 1.7 holds a bare NaN.
  bst_ulong size = 0;
  const char* bytes = nullptr;
  Check(XGBoosterSaveModelToBuffer(booster_.get(), R"({"format": "ubj"})", &size, &bytes));
  const nlohmann::json model = nlohmann::json::from_ubjson(bytes, bytes + size);
  const nlohmann::json& trees = model.at("learner").at("gradient_booster").at("model").at("trees");
  Forest forest;
  forest.base_logit = base_logit_;
  for (int i = 0; i < count; ++i) AppendTree(trees.at(i), levels_, dense_, forest);
  return forest;
}

void Booster::FreeMatrix(void* handle) { XGDMatrixFree(handle); }
void Booster::FreeBooster(void* handle) { XGBoosterFree(handle); }

}  // namespace churnlab
