#include "data/events/feature_list.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "data/dataset/owners.h"

namespace churnlab {
namespace {

using Shape = SourceLayout::Shape;

// The commonest, if enough customers have them for their names to be shown.
std::vector<std::string> MainKinds(const EventLog& log) {
  constexpr size_t kMostKinds = 5;
  std::vector<size_t> counts(EventLog::kNoKind + 1);
  std::vector<HolderCount> holders(counts.size());
  for (size_t c = 0; c + 1 < log.starts.size() && !log.kinds.empty(); ++c) {
    for (size_t i = log.starts[c]; i < log.starts[c + 1]; ++i) {
      ++counts[log.kinds[i]];
      holders[log.kinds[i]].Add(c);
    }
  }
  RowList kinds = AllRows(log.kind_names.size());
  std::erase_if(kinds,
                [&](size_t k) { return !holders[k].IsCommon() || counts[k] == log.kinds.size(); });
  std::ranges::sort(kinds, {}, [&](size_t k) { return std::pair(~counts[k], log.kind_names[k]); });
  kinds.resize(std::min(kinds.size(), kMostKinds));
  return Take(log.kind_names, kinds);
}

size_t CountNegatives(const EventLog& log) {
  return std::ranges::count_if(log.values[0], [](double amount) { return amount < 0; });
}

// One log's features, the most telling first.
std::vector<EventFeature> FeaturesOfLog(const Source& read, int source, bool sole_activity,
                                        const std::string& spend, Horizon horizon) {
  using enum EventFeature::Series;
  using enum EventFeature::Statistic;
  const auto [brief, middle, lengthy] =
      horizon.Days() <= 14 ? std::array{7, 30, 90} : std::array{30, 90, 365};
  const SourceLayout& log = read.layout;
  const std::string& one = log.noun;
  const std::string many = one + 's';
  std::vector<EventFeature> features;
  const auto add = [&](const std::string& name, auto series, auto statistic, int window = 0,
                       size_t index = 0) {
    const bool trend = statistic == kCountTrend || statistic == kSumTrend;
    features.push_back({name + (window > 0 ? fmt::format(" in {} days", window) : "") +
                            (trend ? fmt::format(" against the {} before", window) : "") +
                            (statistic == kSumToLast ? " up to the last " + one : ""),
                        source, series, statistic, window, static_cast<int>(index)});
  };
  if (!sole_activity) add("days since last " + one, kDays, kSinceLast);
  for (const int window : {brief, middle, lengthy}) add(many, kEvents, kCount, window);
  if (!log.amount.empty()) {
    add(spend, kValues, kSumToLast, horizon.Days());
    for (const int window : {brief, middle, lengthy}) add(spend, kValues, kSum, window);
    add(spend, kValues, kSumTrend, middle);
    add(fmt::format("average {} per {}", spend, one), kValues, kMean);
  }
  add(many, kEvents, kCountTrend, middle);
  add("days since first " + one, kDays, kSinceFirst);
  add("days with " + many, kDays, kCount, middle);
  add(fmt::format("days with {} so far", many), kDays, kCount);
  add("usual days between " + many, kDays, kUsualGap);
  add("usual gaps since last " + one, kDays, kOverdue);
  add("irregularity of " + many, kDays, kIrregularity);
  if (log.refunds && CountNegatives(read.log) > 0) add(one + " refunds", kRefunds, kCount, lengthy);
  for (size_t k = 0; k < log.kinds.size(); ++k) {
    add(Shorten(log.kinds[k], 40) + ' ' + many, kKind, kCount, middle, k);
    add(fmt::format("days since last {} {}", Shorten(log.kinds[k], 40), one), kKind, kSinceLast, 0,
        k);
  }
  for (size_t m = 0; m < log.measures.size(); ++m) {
    add(fmt::format("{} of {}", log.measures[m], many), kValues, kSum, middle, 1 + m);
    add(fmt::format("average {} per {}", log.measures[m], one), kValues, kMean, lengthy, 1 + m);
  }
  return features;
}

bool HasEventFeatures(const SourceLayout& source) {
  return source.shape == Shape::kLog || source.shows_activity;
}

}  // namespace

void CompleteLayouts(std::vector<Source>& sources) {
  const auto count = [&](Shape shape) {
    return std::ranges::count(sources, shape, [](const Source& one) { return one.layout.shape; });
  };
  const auto logs = count(Shape::kLog);
  std::vector<std::string> nouns;
  for (auto& [layout, log, table] : sources) {
    if (layout.shape == Shape::kTable) continue;
    layout.shows_activity = sources.front().layout.shape == Shape::kLog
                                ? &layout == &sources.front().layout
                                : layout.shape == Shape::kLog || logs == 0;
    // In a ledger, half of the amounts may be negative.
    log.refunds = layout.refunds = 3 * CountNegatives(log) < log.values[0].size();
    layout.kinds = MainKinds(log);
    const std::string usual = layout.shape == Shape::kPanel ? "record"
                              : layout.amount.empty()       ? "event"
                                                            : "order";
    if (layout.noun.empty()) layout.noun = usual;
    if (std::ranges::count(nouns, layout.noun) > 0) {
      layout.noun =
          Shorten(Printable(std::filesystem::path(log.name).stem().string()), 30) + ' ' + usual;
    }
    nouns.push_back(layout.noun);
  }
}

std::string ActivityNoun(const std::vector<SourceLayout>& sources) {
  return std::ranges::count_if(sources, &SourceLayout::shows_activity) == 1
             ? std::ranges::find_if(sources, &SourceLayout::shows_activity)->noun
             : "activity";
}

std::vector<EventFeature> ListEventFeatures(const History& history, const LogRecipe& recipe) {
  const std::vector<SourceLayout>& sources = recipe.sources;
  const Horizon horizon = recipe.horizon;
  using enum EventFeature::Statistic;
  const std::string noun = ActivityNoun(sources);
  std::vector<EventFeature> features = {
      {.name = "days since last " + noun, .statistic = kSinceLast},
      {.name = fmt::format("chance of no {} in {}", noun, horizon.Words()),
       .statistic = kChanceOfNone}};
  const size_t most_each =
      (kMostEventFeatures - features.size()) / std::ranges::count_if(sources, HasEventFeatures);
  bool spent = false;
  for (int i = 0; i < std::ssize(sources); ++i) {
    const SourceLayout& log = sources[i];
    if (!HasEventFeatures(log)) continue;
    std::vector<EventFeature> own = FeaturesOfLog(history.sources[i], i, log.noun == noun,
                                                  spent ? log.noun + " amount" : "spend", horizon);
    spent = spent || !log.amount.empty();
    own.resize(std::min(own.size(), most_each));
    features.insert(features.end(), own.begin(), own.end());
  }
  return features;
}

}  // namespace churnlab
