#include "data/events/coverage.h"

#include <numeric>

namespace churnlab {
namespace {

constexpr int kWeek = 7;
constexpr int kYear = 366;

}  // namespace

DayCounts::DayCounts(std::span<const Day> days) {
  Day last = kAlways;
  for (const Day day : days) {
    first_ = std::min(first_, day);
    if (day != kNeverDay) last = std::max(last, day);
  }
  if (last == kAlways) return;
  counts_.resize(last - first_ + 1);
  for (const Day day : days) {
    if (day != kNeverDay) ++counts_[day - first_];
  }
  for (int i = 0; i < std::ssize(counts_); ++i) {
    if (counts_[i] > 0) busy_.push_back(i);
  }
}

double DayCounts::Sum(int from, int to) const {
  return std::accumulate(counts_.begin() + from, counts_.begin() + to, 0.0);
}

std::pair<Day, Day> DayCounts::WithoutStrays() const {
  constexpr int kMonth = 31;
  if (busy_.empty()) return {kNeverDay, kAlways};
  const double total = Sum(0, busy_.back() + 1);
  std::pair range(busy_.front(), busy_.back());
  std::vector<int> gaps(busy_.size());
  std::adjacent_difference(busy_.begin(), busy_.end(), gaps.begin());
  std::ranges::sort(gaps);
  double before = 0;
  for (size_t i = 1; i < busy_.size(); ++i) {
    before += counts_[busy_[i - 1]];
    // The wider the gap, the more events may lie beyond it: a twentieth past a year, and a few past
    // a month.
    const int gap = busy_[i] - busy_[i - 1];
    const bool stands_out = gap > kMonth && gap > 10 * gaps[gaps.size() / 2];
    const double most = gap > kYear ? total / 20 : stands_out ? total / 200 : 0;
    if (before <= most) range.first = busy_[i];
    if (total - before <= most) range.second = std::min(range.second, busy_[i - 1]);
  }
  return {first_ + range.first, first_ + range.second};
}

// The stretch at the end that falls furthest short of the weeks before it, weekday for weekday. A
// busy season just before it must not make it look short, so the half year before counts too.
int DayCounts::ThinDays() const {
  constexpr int kWeeks = 4;
  constexpr double kThinShare = 0.6;
  const int size = static_cast<int>(counts_.size());
  int thin = 0;
  double worst = 0;
  for (int days = 2; days <= std::min(kYear, size / 3) && size - days >= kWeeks * kWeek; ++days) {
    const int cut = size - days;
    double expected = 0;
    for (int day = 0; day < days; ++day) {
      for (int week = 1; week <= kWeeks; ++week)
        expected += counts_[cut - week * kWeek + day % kWeek] / kWeeks;
    }
    const int half_year = std::min(cut, kYear / 2);
    expected = std::min(expected, days * Sum(cut - half_year, cut) / half_year);
    const double seen = Sum(cut, size);
    const double shortfall = (1 + kThinShare) / 2 * expected - seen;
    if (shortfall <= worst) continue;
    worst = shortfall;
    thin = seen < kThinShare * expected && expected - seen > 5 * std::sqrt(expected) ? days : 0;
  }
  return thin;
}

Coverage DayCounts::Cover(bool trust_end) const {
  constexpr double kFullShare = 0.85;
  constexpr double kFewestInPeriod = 5;
  const int end = busy_.back();
  const bool crowded =
      busy_.size() > 2 && Sum(0, end + 1) >= kFewestInPeriod * static_cast<double>(busy_.size());
  Coverage coverage{first_, first_ + end, first_ + end - 1, 1, crowded, first_ + end};
  for (size_t i = 1; i < busy_.size(); ++i) {
    const int gap = busy_[i] - busy_[i - 1];
    if (busy_[i] > end - kYear) coverage.longest_gap = std::max(coverage.longest_gap, gap);
    if (gap < kWeek) coverage.periodic = false;
  }
  if (coverage.periodic) {
    const int before = busy_[busy_.size() - 2];
    coverage.complete = first_ + before;
    if (!trust_end && counts_[end] < kFullShare * counts_[before])
      coverage.last = coverage.complete;
  } else if (const int thin = trust_end ? 0 : ThinDays(); thin > 0) {
    coverage.complete = coverage.last -= thin;
  }
  return coverage;
}

}  // namespace churnlab
