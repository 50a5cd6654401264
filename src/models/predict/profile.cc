#include "models/predict/profile.h"

#include <numeric>

#include "base/parallel.h"
#include "models/encode/bins.h"

namespace churnlab {
namespace {

void ProfileNumbers(const Column& column, FeatureProfile& feature) {
  constexpr size_t kBins = 10;
  const DistinctValues values = FindDistinct(column);
  if (values.size() > 1) feature.cuts = EqualFrequencyCuts(column, values, kBins);
  size_t below = 0;
  for (size_t code = 0; 2 * below < values.present(); below += values.counts[code++])
    feature.median = column.numbers[values.first_rows[code]];
}

void ProfileLevels(const Column& column, FeatureProfile& feature) {
  constexpr size_t kRowsForOneCommon = 50;
  const DistinctValues values = FindDistinct(column);
  for (size_t code = 0; code < values.size(); ++code) {
    if (values.counts[code] * kRowsForOneCommon >= column.size())
      feature.common.push_back(column.codes[values.first_rows[code]]);
    if (values.counts[code] == 1) ++feature.lone_levels;
  }
}

size_t BinCount(const FeatureProfile& feature) {
  return feature.cuts.size() + feature.common.size() + 2;
}

Explanations ExplainSome(const Table& table, const Classifier& classifier) {
  constexpr size_t kExplainedRows = 500;
  RowList sample;
  for (size_t row = 0; row < table.rows(); row += table.rows() / kExplainedRows + 1)
    sample.push_back(row);
  return classifier.Explain(table, sample);
}

}  // namespace

void FeatureProfile::Count(const Column& column, std::vector<double>& to) const {
  to.resize(BinCount(*this));
  for (const double value : column.numbers) {
    const auto is_below = [value](double cut) { return cut <= value; };
    ++(std::isnan(value) ? to.back() : to[std::ranges::count_if(cuts, is_below)]);
  }
  if (column.IsNumeric()) return;
  // By code, from kMissingCode.
  std::vector<size_t> bins(column.spec.levels.size() + 1, common.size());
  bins.front() = to.size() - 1;
  for (size_t bin = 0; bin < common.size(); ++bin) bins[common[bin] + 1] = bin;
  for (const int32_t code : column.codes) ++to[bins[code + 1]];
  to[common.size()] += static_cast<double>(column.unread);
  to.back() -= static_cast<double>(column.unread);
}

Profile MakeProfile(const Table& table, const Schema& schema, const Classifier& classifier,
                    const Context& context) {
  const Explanations explanations = ExplainSome(table, classifier);
  Profile profile;
  for (const ColumnSpec& spec : schema.columns) {
    if (spec.role == Role::kFeature) profile.push_back({spec.name});
  }
  ParallelFor(context, profile.size(), [&](size_t i) {
    FeatureProfile& feature = profile[i];
    const Column& column = table.Get(feature.name);
    (column.IsNumeric() ? ProfileNumbers : ProfileLevels)(column, feature);
    feature.Count(column, feature.counts);
    if (explanations.contains(feature.name))
      feature.importance = MeanSize(explanations.at(feature.name));
  });
  return profile;
}

void TakeAsTypical(const Table& rows, const Classifier& classifier, Profile& profile) {
  Explanations explanations = ExplainSome(rows, classifier);
  for (FeatureProfile& feature : profile) {
    const std::vector<double> values = SortedNumbers(rows.Get(feature.name), AllRows(rows.rows()));
    if (!values.empty()) feature.median = values[(values.size() - 1) / 2];
    const std::vector<double>& shaps = explanations[feature.name];
    for (const double shap : shaps) feature.usual_shap += shap / static_cast<double>(shaps.size());
  }
}

void SaveProfile(const Profile& profile, ModelWriter out) {
  for (const FeatureProfile& feature : profile) {
    ModelWriter item = out.Append("features");
    item.Put("median", feature.median);
    item.Put("importance", feature.importance);
    item.Put("lone_levels", feature.lone_levels);
    if (feature.usual_shap != 0) item.Put("usual_shap", feature.usual_shap);
    if (feature.grows) item.Put("grows", true);
    item.Put("common", feature.common);
    item.PutArray("cuts", feature.cuts);
    item.PutArray("counts", feature.counts);
  }
}

Profile LoadProfile(const ModelReader& in, const Schema& schema) {
  const std::vector<ModelReader> items = in.List("features");
  Profile profile;
  for (const ColumnSpec& spec : schema.columns) {
    if (spec.role != Role::kFeature) continue;
    in.Require(profile.size() < items.size(), "profile");
    const ModelReader& item = items[profile.size()];
    FeatureProfile feature{.name = spec.name,
                           .median = item.Get<double>("median"),
                           .importance = item.Get<double>("importance"),
                           .cuts = item.GetArray<double>("cuts"),
                           .common = item.Get<std::vector<int>>("common"),
                           .counts = item.GetArray<double>("counts"),
                           .lone_levels = item.Get<double>("lone_levels"),
                           .usual_shap = item.Has("usual_shap") ? item.GetWeight("usual_shap") : 0,
                           .grows = item.Has("grows")};
    const auto is_level = [&](int32_t code) { return code >= 0 && code < std::ssize(spec.levels); };
    const auto is_count = [](double count) { return count >= 0 && count < 0x1p53; };
    in.Require(feature.counts.size() == BinCount(feature) && is_count(feature.lone_levels) &&
                   AllFinite(feature.cuts) && std::ranges::is_sorted(feature.cuts) &&
                   std::ranges::all_of(feature.common, is_level) &&
                   std::ranges::all_of(feature.counts, is_count) &&
                   std::accumulate(feature.counts.begin(), feature.counts.end(), 0.0) >= 1,
               "profile");
    profile.push_back(std::move(feature));
  }
  return profile;
}

}  // namespace churnlab
