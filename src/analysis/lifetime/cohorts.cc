#include <fmt/format.h>

#include <map>

#include "analysis/lifetime/curves.h"
#include "base/limits.h"
#include "math/metrics/normal.h"
#include "math/survival/cox.h"
#include "math/survival/kaplan_meier.h"

namespace churnlab {
namespace {

// By the first month of each, its stays. Those that were seen only late have no first periods.
std::map<int, RowList> CohortsOf(const CustomerStays& found, int months) {
  std::map<int, RowList> cohorts;
  for (size_t i = 0; i < found.stays.size(); ++i) {
    if (found.starts[i] != kNeverDay && found.stays[i].entry < 0)
      cohorts[MonthOf(found.starts[i]) / months * months].push_back(i);
  }
  return cohorts;
}

std::string CohortName(int month, int months) {
  if (months == 1) return fmt::format("{}-{:02}", month / 12, month % 12 + 1);
  return months == 3 ? fmt::format("{}-Q{}", month / 12, month % 12 / 3 + 1)
                     : std::to_string(month / 12);
}

// At equal tenure, so that the newer are not flattered by having had less time to leave.
void CompareNewer(const CustomerStays& found, const std::map<int, RowList>& cohorts, int months,
                  SurvivalCurves& curves, const Context& context) {
  size_t all = 0;
  for (const auto& [month, places] : cohorts) all += places.size();
  std::vector<Stay> stays;
  std::vector<float> is_newer;
  std::string newer_from;
  for (const auto& [month, places] : cohorts) {
    if (newer_from.empty() && !stays.empty() && 2 * stays.size() + places.size() >= all)
      newer_from = CohortName(month, months);
    for (const size_t i : places) stays.push_back(found.stays[i]);
    is_newer.resize(stays.size(), newer_from.empty() ? 0 : 1);
  }
  if (std::ranges::count_if(stays, &Stay::left) < int{kMinChurners}) return;
  const CoxFit fit = FitCox(is_newer, RiskSets(stays), context);
  if (fit.terms[0] == CoxFit::Term::kRedundant) return;
  curves.newer_hazard_ratio = Exponential(WithError(fit.coefficients[0], fit.errors[0]));
  curves.newer_from = newer_from;
}

}  // namespace

void AddCohorts(const CustomerStays& found, SurvivalCurves& curves, const Context& context) {
  constexpr size_t kMostCohorts = 36;
  constexpr size_t kUsualSize = 20;
  constexpr size_t kMostTimes = 12;
  int months = 0;
  std::map<int, RowList> cohorts;
  for (const int longer : {1, 3, 12}) {
    cohorts = CohortsOf(found, months = longer);
    if (cohorts.size() <= std::min(kMostCohorts, found.stays.size() / kUsualSize)) break;
  }
  if (cohorts.size() < 2) return;
  double last = 0;
  for (const auto& [month, places] : cohorts) {
    const KaplanMeier curve(Take(found.stays, places));
    last = std::max(last, curve.LastWith(kFewestCustomers).value_or(0));
  }
  curves.cohort_times = RoundTimes(last, kMostTimes, found.clock.unit, found.stays);
  std::erase(curves.cohort_times, 0);
  for (const auto& [month, places] : cohorts) {
    if (places.size() >= kFewestCustomers)
      curves.cohorts.push_back(
          CurveAt(CohortName(month, months), Take(found.stays, places), curves.cohort_times));
  }
  CompareNewer(found, cohorts, months, curves, context);
}

}  // namespace churnlab
