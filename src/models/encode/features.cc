#include "models/encode/features.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace churnlab {
namespace {

// One format keeps a flag as 0 and 1, another as FALSE and TRUE. Both are encoded as two levels, so
// that they give the same model.
bool IsFlag(const Column& column, std::span<const size_t> rows) {
  return std::ranges::all_of(rows, [&](size_t row) {
    return column.IsMissing(row) || column.numbers[row] == 0 || column.numbers[row] == 1;
  });
}

size_t CodeCount(const ColumnSpec& spec) {
  return spec.type == ColumnType::kCategory ? spec.levels.size() : 2;
}

size_t CodeAt(const Column& column, size_t row) {
  return column.IsNumeric() ? static_cast<size_t>(column.numbers[row] >= 0.5) : column.codes[row];
}

// By code. The shrinking is that of a one-way random-effects model, by the method of moments.
std::vector<float> LevelEffects(const Column& column, std::span<const size_t> rows,
                                const Labels& labels) {
  std::vector<double> counts(column.spec.levels.size());
  std::vector<double> churners(counts.size());
  double all = 0;
  double rate = 0;
  for (const size_t row : rows) {
    if (column.IsMissing(row)) continue;
    ++counts[column.codes[row]];
    churners[column.codes[row]] += labels[row];
    rate += (labels[row] - rate) / ++all;
  }
  const double noise = rate * (1 - rate);
  double spread = 0;
  for (size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0)
      spread += (std::pow(churners[code] - rate * counts[code], 2) / counts[code] - noise) / all;
  }
  const double prior_rows = std::clamp(noise / std::max(spread, 1e-9), 1.0, 200.0);
  std::vector<float> effects;
  for (size_t code = 0; code < counts.size(); ++code)
    effects.push_back(
        static_cast<float>((churners[code] - rate * counts[code]) / (counts[code] + prior_rows)));
  return effects;
}

}  // namespace

FeatureEncoder::FeatureEncoder(const Table& table, std::span<const size_t> rows) {
  for (const Column& column : table.columns) {
    if (column.spec.role != Role::kFeature) continue;
    features_.push_back(column.IsNumeric() && !IsFlag(column, rows) ? FitNumber(column, rows)
                                                                    : FitCategory(column, rows));
  }
}

FeatureEncoder::Feature FeatureEncoder::FitNumber(const Column& column,
                                                  std::span<const size_t> rows) {
  const std::vector<double> sorted = SortedNumbers(column, rows);
  return {.name = column.spec.name,
          .centre = sorted.empty() ? 0 : sorted[sorted.size() / 2],
          .fills_blanks = sorted.size() == rows.size()};
}

// Levels are numbered from the commonest. Those too rare or too many share the last index.
FeatureEncoder::Feature FeatureEncoder::FitCategory(const Column& column,
                                                    std::span<const size_t> rows) {
  constexpr size_t kLeastRows = 5;
  Feature feature{.name = column.spec.name, .levels = 1, .fills_blanks = true};
  std::vector<size_t> counts(CodeCount(column.spec));
  for (const size_t row : rows) {
    if (column.IsMissing(row)) {
      feature.fills_blanks = false;
    } else {
      ++counts[CodeAt(column, row)];
    }
  }
  std::vector<size_t> codes = AllRows(counts.size());
  std::ranges::stable_sort(codes, std::greater(), [&](size_t code) { return counts[code]; });
  feature.indices.assign(counts.size(), -1);
  int next = 0;
  for (const size_t code : codes) {
    if (counts[code] == 0) break;
    feature.indices[code] = next;
    feature.levels = next + 1;
    if (counts[code] >= kLeastRows && next + 1 < static_cast<int>(kMostFeatureLevels)) ++next;
  }
  return feature;
}

FeatureMatrix FeatureEncoder::LearnManyLevels(const Table& table, std::span<const size_t> rows,
                                              const Labels& labels, const Groups& groups) {
  constexpr size_t kParts = 10;
  RowList many;
  for (size_t f = 0; f < features_.size(); ++f) {
    Feature& feature = features_[f];
    if (feature.indices.size() <= kMostFeatureLevels && feature.effects.empty()) continue;
    feature = {.name = feature.name,
               .fills_blanks = feature.fills_blanks,
               .effects = LevelEffects(table.Get(feature.name), rows, labels)};
    many.push_back(f);
  }
  FeatureMatrix matrix = Encode(table, rows);
  const auto part_of = [&](size_t row) {
    return Scramble(groups.empty() ? row : groups[row]) % kParts;
  };
  for (size_t part = 0; part < kParts && !many.empty(); ++part) {
    RowList others(rows.begin(), rows.end());
    std::erase_if(others, [&](size_t row) { return part_of(row) == part; });
    for (const size_t f : many) {
      const Column& column = table.Get(features_[f].name);
      const std::vector<float> effects = LevelEffects(column, others, labels);
      for (size_t i = 0; i < rows.size(); ++i) {
        if (part_of(rows[i]) == part && !column.IsMissing(rows[i]))
          matrix.values[i * features_.size() + f] = effects[column.codes[rows[i]]];
      }
    }
  }
  return matrix;
}

FeatureEncoder::FeatureEncoder(const ModelReader& in, const Schema& schema) {
  const std::vector<ModelReader> saved = in.List("features");
  for (const ColumnSpec& spec : schema.columns) {
    if (spec.role != Role::kFeature) continue;
    in.Require(features_.size() < saved.size() && spec.type != ColumnType::kText, "features");
    const ModelReader& item = saved[features_.size()];
    Feature feature{.name = spec.name, .fills_blanks = item.Get<bool>("fills_blanks")};
    if (item.Has("effects")) {
      feature.effects = item.GetWeights<float>("effects");
      in.Require(spec.type == ColumnType::kCategory && !spec.levels.empty() &&
                     feature.effects.size() == spec.levels.size(),
                 "effects");
    } else if (spec.type == ColumnType::kCategory || item.Has("levels")) {
      feature.levels = static_cast<int>(item.GetIndex("levels", kMostFeatureLevels + 1));
      feature.indices = item.GetArray<int32_t>("indices");
      const auto valid = [&](int32_t index) { return index >= -1 && index < feature.levels; };
      in.Require(feature.levels > 0 && feature.indices.size() == CodeCount(spec) &&
                     std::ranges::all_of(feature.indices, valid),
                 "indices");
    } else {
      feature.centre = item.Get<double>("centre");
    }
    features_.push_back(std::move(feature));
  }
  in.Require(!features_.empty() && features_.size() == saved.size(), "features");
}

void FeatureEncoder::Save(ModelWriter out) const {
  for (const Feature& feature : features_) {
    ModelWriter item = out.Append("features");
    item.Put("fills_blanks", feature.fills_blanks);
    if (!feature.effects.empty()) {
      item.PutArray("effects", feature.effects);
    } else if (feature.levels > 0) {
      item.Put("levels", feature.levels);
      item.PutArray("indices", feature.indices);
    } else {
      item.Put("centre", feature.centre);
    }
  }
}

std::vector<std::string> FeatureEncoder::Names() const {
  std::vector<std::string> names;
  for (const Feature& feature : features_) names.push_back(feature.name);
  return names;
}

std::vector<int> FeatureEncoder::Levels() const {
  std::vector<int> levels;
  for (const Feature& feature : features_) levels.push_back(feature.levels);
  return levels;
}

FeatureMatrix FeatureEncoder::Encode(const Table& table, std::span<const size_t> rows) const {
  // XGBoost refuses infinity, and its bins' edges overflow near the largest float.
  constexpr double kLargest = 1e37;
  FeatureMatrix matrix{Levels(), std::vector<float>(rows.size() * features_.size())};
  for (size_t f = 0; f < features_.size(); ++f) {
    const Feature& feature = features_[f];
    const Column& column = table.Get(feature.name);
    const float blank = feature.fills_blanks ? 0 : std::numeric_limits<float>::quiet_NaN();
    for (size_t i = 0; i < rows.size(); ++i) {
      float& value = matrix.values[i * features_.size() + f];
      value = blank;
      if (column.IsMissing(rows[i])) continue;
      if (!feature.effects.empty()) {
        value = feature.effects[column.codes[rows[i]]];
      } else if (feature.levels == 0) {
        value = static_cast<float>(
            std::clamp(column.numbers[rows[i]] - feature.centre, -kLargest, kLargest));
      } else if (const int32_t index = feature.indices[CodeAt(column, rows[i])]; index >= 0) {
        value = static_cast<float>(index);
      }
    }
  }
  return matrix;
}

}  // namespace churnlab
