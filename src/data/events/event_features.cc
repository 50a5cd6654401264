#include "data/events/event_features.h"

#include "data/events/bg_nbd.h"

namespace churnlab {

using Series = EventFeature::Series;
using Statistic = EventFeature::Statistic;

EventFeatures::EventFeatures(const History& history, const LogRecipe& recipe,
                             std::span<const SnapshotDate> dates, std::span<const Day> first_days)
    : history_(history),
      recipe_(recipe),
      dates_(dates),
      first_days_(first_days),
      horizon_days_(recipe.horizon.Days()) {
  TrackFor({});
  for (const EventFeature& feature : recipe.events) {
    const size_t track = TrackFor(feature);
    const bool trend =
        feature.statistic == Statistic::kCountTrend || feature.statistic == Statistic::kSumTrend;
    const int window = feature.window > 0 ? feature.window : kNeverDay / 2;
    places_.push_back(
        {track,
         {EdgeFor(track, 0), EdgeFor(track, window), EdgeFor(track, trend ? 2 * window : window)},
         std::pow(10.0, DecimalsOf(feature))});
  }
}

int EventFeatures::DecimalsOf(const EventFeature& feature) {
  if (feature.statistic == Statistic::kChanceOfNone) return 4;
  const bool whole =
      feature.statistic == Statistic::kCount || feature.statistic == Statistic::kCountTrend ||
      feature.statistic == Statistic::kSinceLast || feature.statistic == Statistic::kSinceFirst;
  return whole ? 0 : 2;
}

size_t EventFeatures::TrackFor(const EventFeature& feature) {
  int index = feature.index;
  if (feature.series == Series::kKind) {
    // A kind that this log lacks matches no event.
    const std::vector<std::string>& names = history_.sources[feature.source].log.kind_names;
    const auto found = std::ranges::find(names, recipe_.sources[feature.source].kinds[index]);
    index = found == names.end() ? -1 : static_cast<int>(found - names.begin());
  }
  for (size_t i = 0; i < tracks_.size(); ++i) {
    const Track& track = tracks_[i];
    if (track.source == feature.source && track.series == feature.series && track.index == index)
      return i;
  }
  tracks_.push_back({feature.source, feature.series, index});
  return tracks_.size() - 1;
}

size_t EventFeatures::EdgeFor(size_t track, int back) {
  for (size_t i = 0; i < edges_.size(); ++i) {
    if (edges_[i].track == track && edges_[i].back == back) return i;
  }
  edges_.push_back({track, back, std::vector<uint32_t>(dates_.size())});
  return edges_.size() - 1;
}

void EventFeatures::Fill(size_t customer, Track& track) const {
  const EventLog& log = history_.sources[track.source].log;
  track.days.clear();
  // Whether the order of this row already has an entry.
  bool entered = false;
  for (auto [i, end] = history_.Events(track.source, customer); i < end; ++i) {
    entered = entered && !log.continues.empty() && log.continues[i];
    if (track.series == Series::kValues) {
      const double value = log.values[track.index][i];
      if (std::isnan(value)) continue;
      if (!entered) track.sums.push_back(track.sums.back());
      track.sums.back() += value;
    } else if (log.IsRefund(i) != (track.series == Series::kRefunds) ||
               (track.series == Series::kKind && log.kinds[i] != track.index) ||
               (track.series == Series::kDays && !track.days.empty() &&
                track.days.back() == log.days[i])) {
      continue;
    }
    if (!entered) track.days.push_back(log.days[i]);
    entered = true;
  }
}

void EventFeatures::Load(size_t customer) {
  for (Track& track : tracks_) {
    track.sums.assign(1, 0);
    if (track.source == EventFeature::kActivity) {
      history_.ActiveDays(customer, track.days);
    } else {
      Fill(customer, track);
    }
    for (size_t i = 0; track.series != Series::kValues && i < track.days.size(); ++i) {
      const double gap = i > 0 ? track.days[i] - track.days[i - 1] : 0;
      track.sums.push_back(track.sums.back() + gap * gap);
    }
  }
  for (Edge& edge : edges_) {
    const std::vector<Day>& days = tracks_[edge.track].days;
    uint32_t count = 0;
    for (size_t date = 0; date < dates_.size(); ++date) {
      while (count < days.size() && days[count] <= dates_[date].day - edge.back) ++count;
      edge.counts[date] = count;
    }
  }
}

double EventFeatures::Unrounded(const EventFeature& feature, const Places& places,
                                size_t date) const {
  const std::vector<Day>& days = tracks_[places.track].days;
  const std::vector<double>& sums = tracks_[places.track].sums;
  const auto edge = [&](size_t i) -> int { return edges_[places.edges[i]].counts[date]; };
  const int now = edge(0);
  const int before = edge(1);
  const Day today = dates_[date].day;
  const auto usual_gap = [&] { return static_cast<double>(days[now - 1] - days[0]) / (now - 1); };
  switch (feature.statistic) {
    case Statistic::kCount:
      return now - before;
    case Statistic::kSum:
      return sums[now] - sums[before];
    case Statistic::kMean:
      return now == before ? NAN : (sums[now] - sums[before]) / (now - before);
    case Statistic::kCountTrend:
      return now - 2 * before + edge(2);
    case Statistic::kSumTrend:
      return sums[now] - 2 * sums[before] + sums[edge(2)];
    case Statistic::kSumToLast:
      if (now == 0) return 0;
      return sums[now] -
             sums[std::ranges::upper_bound(days, days[now - 1] - feature.window) - days.begin()];
    case Statistic::kSinceLast:
      return now == 0 ? NAN : static_cast<double>(today - days[now - 1]);
    case Statistic::kSinceFirst:
      return now == 0 ? NAN : static_cast<double>(today - days[0]);
    case Statistic::kUsualGap:
      return now < 2 ? NAN : usual_gap();
    case Statistic::kIrregularity:
      return now < 3
                 ? NAN
                 : std::sqrt(std::max(0.0, sums[now] / (now - 1) / std::pow(usual_gap(), 2) - 1));
    case Statistic::kOverdue:
      return now < 2 ? NAN : (today - days[now - 1]) / usual_gap();
    case Statistic::kChanceOfNone:
      break;
  }
  if (now == 0) return NAN;
  return ChanceOfNone(dates_[date].purchases, {now - 1, days[now - 1] - days[0], today - days[0]},
                      horizon_days_);
}

double EventFeatures::Value(size_t feature, size_t date) const {
  const EventFeature& spec = recipe_.events[feature];
  if (spec.source != EventFeature::kActivity && dates_[date].day < first_days_[spec.source])
    return NAN;
  const Places& places = places_[feature];
  const double value = Unrounded(spec, places, date);
  // Halves are common among means of cents, and must not be rounded by the error of a sum.
  if (places.scale == 1 || !(std::abs(value) < 1e13)) return value;
  return static_cast<double>(
             static_cast<int64_t>(value * places.scale + std::copysign(0.500001, value))) /
         places.scale;
}

}  // namespace churnlab
