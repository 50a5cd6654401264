#pragma once

#include <span>

#include "data/events/snapshot_dates.h"

namespace churnlab {

// Works out a recipe's event features, one customer at a time. Every window of every date is two
// moving places in running sums, so the work goes by the events plus the dates.
class EventFeatures {
 public:
  // `first_days` is by source: before its first day, a log's features are blank.
  EventFeatures(const History& history, const LogRecipe& recipe,
                std::span<const SnapshotDate> dates, std::span<const Day> first_days);

  void Load(size_t customer);
  // For the loaded customer, from their events up to that date. NaN if there is nothing to go by.
  [[nodiscard]] double Value(size_t feature, size_t date) const;
  [[nodiscard]] const std::vector<Day>& active_days() const { return tracks_.front().days; }

  // The most that a feature has.
  static int DecimalsOf(const EventFeature& feature);

 private:
  // One series of the loaded customer. sums[n] adds up the first n values: for days, the squares of
  // their gaps.
  struct Track {
    int source;
    EventFeature::Series series;
    // Of the value, or the kind's code.
    int index;
    std::vector<Day> days{};
    std::vector<double> sums{};
  };
  // By date, how many of a track's entries are at least `back` days old.
  struct Edge {
    size_t track;
    int back;
    std::vector<uint32_t> counts;
  };
  // A feature's track, and its edges: the date, one window before it, and two.
  struct Places {
    size_t track;
    std::array<size_t, 3> edges;
    double scale;
  };

  size_t TrackFor(const EventFeature& feature);
  size_t EdgeFor(size_t track, int back);
  void Fill(size_t customer, Track& track) const;
  [[nodiscard]] double Unrounded(const EventFeature& feature, const Places& places,
                                 size_t date) const;

  const History& history_;
  const LogRecipe& recipe_;
  std::span<const SnapshotDate> dates_;
  std::span<const Day> first_days_;
  int horizon_days_;
  std::vector<Track> tracks_;
  std::vector<Edge> edges_;
  std::vector<Places> places_;
};

}  // namespace churnlab
