#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/store/model_file.h"
#include "data/dataset/splits.h"

namespace churnlab {

// A tree's split keeps its set of levels in one 64-bit word.
inline constexpr size_t kMostFeatureLevels = 64;

// Rows as classifiers see them: a float for each feature, and NaN for a missing cell.
struct FeatureMatrix {
  // By feature, its number of levels, or 0 for a number. A category's value is its level's index.
  std::vector<int> levels;
  // Rows x features, row-major.
  std::vector<float> values;

  [[nodiscard]] size_t width() const { return levels.size(); }
  [[nodiscard]] size_t rows() const { return values.size() / width(); }
  [[nodiscard]] const float* Row(size_t row) const { return &values[row * width()]; }
};

// Learns from training rows alone how to turn a table's features into a FeatureMatrix.
class FeatureEncoder {
 public:
  struct Feature {
    std::string name{};
    int levels = 0;
    // Numbers have their median taken off, so that a float keeps the digits in which they differ.
    double centre = 0;
    // Categories and flags: by code, the level's index, or -1 if no training row had it.
    std::vector<int32_t> indices{};
    // No training row lacked it, so the model knows nothing of blanks. They are given the typical
    // value, which is 0: the median, or the commonest level.
    bool fills_blanks = false;
    // For a category that is encoded as a number, by code.
    std::vector<float> effects{};
  };

  FeatureEncoder(const Table& table, std::span<const size_t> rows);
  FeatureEncoder(const ModelReader& in, const Schema& schema);
  void Save(ModelWriter out) const;

  // Target-encodes each category that has too many levels for a tree: a level becomes its churn
  // rate in `rows` less the average, shrunk towards 0 if it is rare. Returns `rows` encoded,
  // each by the rates among other customers, so that no row's own label is in its features.
  FeatureMatrix LearnManyLevels(const Table& table, std::span<const size_t> rows,
                                const Labels& labels, const Groups& groups);

  [[nodiscard]] const std::vector<Feature>& features() const { return features_; }
  [[nodiscard]] std::vector<std::string> Names() const;
  [[nodiscard]] std::vector<int> Levels() const;
  // The table needs the training table's features, with the same level codes, in any order.
  [[nodiscard]] FeatureMatrix Encode(const Table& table, std::span<const size_t> rows) const;

 private:
  static Feature FitNumber(const Column& column, std::span<const size_t> rows);
  static Feature FitCategory(const Column& column, std::span<const size_t> rows);

  std::vector<Feature> features_;
};

}  // namespace churnlab
