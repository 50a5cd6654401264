#include "analysis/experiment/segments.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "math/metrics/normal.h"
#include "math/metrics/proportions.h"
#include "models/encode/parts.h"

namespace churnlab {
namespace {

constexpr size_t kMostSegmentLevels = 12;

struct SegmentTest {
  SegmentEffect segment;
  double error;
  // The difference from the other customers, in standard errors.
  double evidence;
};

double SafeError(const Contrast& contrast) {
  return std::max(contrast.error, contrast.pooled_error);
}

// The test is read far out in its tail, where it holds only if both outcomes are common enough.
bool IsTestable(const Contrast& contrast) {
  constexpr double kFewestOfEach = 5;
  const auto [untreated, offered] = contrast.rows;
  const double rate = std::lerp(
      contrast.untreated_rate, contrast.arm_rate,
      static_cast<double>(offered) / std::max(static_cast<double>(untreated + offered), 1.0));
  return static_cast<double>(std::min(untreated, offered)) * std::min(rate, 1 - rate) >=
         kFewestOfEach;
}

std::vector<SegmentTest> TestSegments(const Column& column, const Experiment& experiment, int arm) {
  const RowList& places = experiment.Comparable(arm);
  std::vector<NamedRows> parts =
      DivideRows(Take(column, Take(experiment.rows, places)), kMostSegmentLevels);
  std::erase_if(parts, [](const NamedRows& part) { return part.rows.empty(); });
  // Of two, each is the other's rest.
  if (parts.size() == 2)
    parts.erase(parts.begin() + (parts[0].rows.size() < parts[1].rows.size() ? 1 : 0));
  std::vector<SegmentTest> tests;
  for (const NamedRows& part : parts) {
    const RowList own = Take(places, part.rows);
    RowList others;
    std::ranges::set_difference(places, own, std::back_inserter(others));
    const Contrast inside = experiment.Compare(arm, own);
    if (!IsTestable(inside)) continue;
    const Contrast outside = experiment.Compare(arm, others);
    if (!IsTestable(outside)) continue;
    tests.push_back({{"",
                      column.spec.name,
                      part.name,
                      inside.rows[0] + inside.rows[1],
                      {inside.effect},
                      outside.effect},
                     SafeError(inside),
                     std::abs(inside.effect - outside.effect) /
                         std::hypot(SafeError(inside), SafeError(outside))});
  }
  return tests;
}

}  // namespace

void FindSegments(const Table& table, const Experiment& experiment, CampaignEffects& effects,
                  const Context& context) {
  std::vector<std::vector<SegmentTest>> by_column(table.columns.size());
  ParallelFor(context, by_column.size(), [&](size_t i) {
    for (int arm = 1; arm < experiment.arm_count() && table.columns[i].spec.role == Role::kFeature;
         ++arm) {
      for (SegmentTest& test : TestSegments(table.columns[i], experiment, arm))
        by_column[i].emplace_back(std::move(test)).segment.arm = effects.arms[arm - 1].name;
    }
  });
  std::vector<SegmentTest> tests = Concatenate(by_column);
  std::ranges::stable_sort(tests, std::greater(), &SegmentTest::evidence);
  effects.segments_tested = tests.size();
  for (auto& [segment, error, evidence] : tests) {
    const double errors = ErrorsForAll(tests.size());
    if (!(evidence > errors)) break;
    segment.effect = WithError(segment.effect.value, error * errors / kErrorsIn95);
    effects.segments.push_back(std::move(segment));
  }
}

std::vector<SegmentEffect> EffectsBy(const Column& column, const Experiment& experiment) {
  std::vector<SegmentEffect> found;
  for (const NamedRows& part : DivideRows(Take(column, experiment.rows), 2 * kMostSegmentLevels)) {
    const Contrast contrast = experiment.Compare(1, part.rows);
    if (std::ranges::min(contrast.rows) >= kFewestCustomers)
      found.push_back({"", column.spec.name, part.name, part.rows.size(),
                       WithError(contrast.effect, SafeError(contrast))});
  }
  return found;
}

}  // namespace churnlab
