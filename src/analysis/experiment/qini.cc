#include <numeric>

#include "analysis/experiment/uplift.h"
#include "math/metrics/normal.h"

namespace churnlab {
namespace {

struct QiniCurve {
  std::vector<double> saved;
  Estimate coefficient, top_30;
};

// `scores` and `merits` are by place.
QiniCurve RankBy(const std::vector<double>& merits, RowList places,
                 const std::vector<double>& scores, const Experiment& experiment) {
  constexpr size_t kSteps = 20;
  std::ranges::sort(places, std::greater(),
                    [&](size_t i) { return std::pair(merits[i], Scramble(i)); });
  const std::vector<double> ranked = Take(scores, places);
  const auto count = static_cast<double>(ranked.size());
  const auto sum_of_first = [&](size_t end) {
    return std::accumulate(ranked.data(), ranked.data() + end, 0.0);
  };
  QiniCurve curve{};
  for (size_t step = 0; step <= kSteps; ++step)
    curve.saved.push_back(sum_of_first(step * ranked.size() / kSteps) / count);

  std::vector<double> terms;
  for (size_t k = 0; k < ranked.size(); ++k)
    terms.push_back((ranked[k] - curve.saved.back()) *
                    (0.5 - (static_cast<double>(k) + 0.5) / count) / count);
  // Where there is nothing to learn, the folds' errors go together, which at most doubles the
  // variance.
  curve.coefficient = WithError(std::accumulate(terms.begin(), terms.end(), 0.0),
                                std::sqrt(2.0) * experiment.ErrorOfSum(places, terms));

  places.resize(std::max<size_t>(3 * places.size() / 10, 1));
  const auto top = static_cast<double>(places.size());
  const double mean = sum_of_first(places.size()) / top;
  for (size_t k = 0; k < places.size(); ++k) terms[k] = (ranked[k] - mean) / top;
  curve.top_30 = WithError(mean, experiment.ErrorOfSum(places, terms));
  return curve;
}

}  // namespace

void MeasureUplift(const Experiment& experiment, const Uplifts& best,
                   const std::vector<double>& risks, UpliftSummary& summary) {
  RowList places = AllRows(experiment.size());
  std::erase_if(places, [&](size_t i) {
    return !std::ranges::binary_search(experiment.Comparable(best.offers[i] + 1), i);
  });
  if (places.empty()) places = experiment.Comparable(1);
  std::vector<double> scores;
  for (size_t i = 0; i < experiment.size(); ++i)
    scores.push_back(experiment.Score(best.offers[i] + 1, i, /*among_all=*/true));
  const QiniCurve model = RankBy(best.values, places, scores, experiment);
  const QiniCurve riskiest = RankBy(risks, places, scores, experiment);
  std::tie(summary.by_uplift, summary.qini, summary.uplift_top_30) =
      std::tie(model.saved, model.coefficient, model.top_30);
  std::tie(summary.by_risk, summary.riskiest_qini, summary.riskiest_top_30) =
      std::tie(riskiest.saved, riskiest.coefficient, riskiest.top_30);
}

}  // namespace churnlab
