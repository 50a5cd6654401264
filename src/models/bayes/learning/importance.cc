#include "models/bayes/learning/importance.h"

#include <cmath>
#include <numeric>

#include "base/parallel.h"

namespace churnlab {
namespace {

// The sum of the predictions over some rows.
struct Total {
  double rows = 0;
  std::vector<double> sums;

  void Add(const std::vector<double>& prediction, double weight) {
    rows += weight;
    sums.resize(prediction.size());
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += weight * prediction[i];
  }
};

}  // namespace

std::vector<double> BlanketImportance(const Inference& target, const Observations& data,
                                      const Context& context) {
  constexpr size_t kBlockRows = 1024;
  const NodeList& members = target.blanket();
  Total all;
  double squares = 0;
  // By member and code.
  std::vector<std::vector<Total>> totals;
  for (const size_t member : members) totals.emplace_back(data[member].states + 1);
  for (size_t first = 0; first < data.weights().size(); first += kBlockRows) {
    std::vector<std::vector<double>> predictions(
        std::min(kBlockRows, data.weights().size() - first));
    ParallelFor(context, predictions.size(), [&](size_t i) {
      std::vector<State> states;
      for (const size_t member : members) states.push_back(data.At(member, first + i));
      predictions[i] = target.Predict(states, context);
      for (double& value : predictions[i]) value = std::exp(value);
    });
    for (size_t i = 0; i < predictions.size(); ++i) {
      const double weight = data.weights()[first + i];
      all.Add(predictions[i], weight);
      for (const double value : predictions[i]) squares += weight * value * value;
      for (size_t m = 0; m < members.size(); ++m)
        totals[m][data[members[m]].codes[first + i]].Add(predictions[i], weight);
    }
  }

  std::vector<double> variances(members.size());
  for (size_t m = 0; m < members.size(); ++m) {
    for (const Total& total : totals[m]) {
      for (size_t i = 0; i < total.sums.size(); ++i)
        variances[m] +=
            total.rows * std::pow(total.sums[i] / total.rows - all.sums[i] / all.rows, 2);
    }
  }
  // Members that matter only together, as in an exclusive or, explain next to none of the
  // predictions' variance one at a time. They share it evenly.
  for (const double total : all.sums) squares -= total * total / all.rows;
  const double sum = std::accumulate(variances.begin(), variances.end(), 0.0);
  const bool apart = sum > std::max(0.02 * squares, 1e-20 * all.rows);
  for (double& share : variances)
    share = apart ? share / sum : 1 / static_cast<double>(members.size());
  return variances;
}

}  // namespace churnlab
