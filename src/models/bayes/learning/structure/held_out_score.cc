#include "models/bayes/learning/structure/held_out_score.h"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace churnlab {

// By pattern and state of the target, the rows where the variable `known` is not blank.
class HeldOutScore::Tally {
 public:
  Tally(const HeldOutScore& score, Observations::Patterns patterns, size_t known)
      : score_(score),
        patterns_(std::move(patterns)),
        known_(known),
        counts_(patterns_.count * score.states_) {
    const std::vector<uint32_t>& weights = score.data_.weights();
    for (size_t row = 0; row < weights.size(); ++row) Add(row, weights[row]);
  }

  void Add(size_t row, double weight) {
    const State state = score_.data_.At(score_.target_, row);
    if (state != kNoState && score_.data_.At(known_, row) != kNoState)
      counts_[patterns_.of_row[row] * score_.states_ + state] += weight;
  }

  // By state of the target, the rows with this row's pattern.
  [[nodiscard]] const double* Like(size_t row) const {
    return &counts_[patterns_.of_row[row] * score_.states_];
  }
  [[nodiscard]] double size() const { return static_cast<double>(counts_.size()); }

 private:
  const HeldOutScore& score_;
  Observations::Patterns patterns_;
  size_t known_;
  std::vector<double> counts_;
};

HeldOutScore::HeldOutScore(const Search& search)
    : search_(search),
      data_(search.data),
      target_(search.target.value_or(0)),
      states_(data_[target_].states) {
  // All rows are counted, and about this many scored.
  constexpr size_t kMostRows = 20'000;
  const size_t rows = std::accumulate(data_.weights().begin(), data_.weights().end(), size_t{0});
  for (size_t customer = 0; customer < data_.customers(); customer += rows / kMostRows + 1) {
    const std::span<const Observations::Entry> own = data_.RowsOf(customer);
    customers_.push_back(customer);
    scored_.insert(scored_.end(), own.begin(), own.end());
  }
}

std::shared_ptr<const HeldOutScore::Factor> HeldOutScore::Of(size_t child,
                                                             const NodeList& parents) const {
  constexpr size_t kMostKeptValues = 4'000'000;
  // It costs about as much as this many tests.
  search_.tests += 10;
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find({child, parents}); found != known_.end()) return found->second;
  lock.unlock();
  Observations::Patterns settings = data_.OnePattern();
  for (const size_t parent : Without(parents, target_)) data_.Split(settings, parent);
  auto factor = std::make_shared<const Factor>(
      child == target_ ? OfTarget(std::move(settings)) : OfChild(child, std::move(settings)));
  lock.lock();
  if (known_.size() * factor->values.size() > kMostKeptValues) known_.clear();
  known_[{child, parents}] = factor;
  return factor;
}

double HeldOutScore::Score(const Factor& first, const Factor& second) const {
  // In nats. The search picks the best of many families, which leaving out does not allow for.
  constexpr double kParameterCharge = 0.25;
  // Chances of one weight are multiplied until they are this small, which saves most logarithms.
  constexpr double kSmall = 1e-100;
  std::array<double, 8> products{};
  products.fill(1);
  double sum = 0;
  for (size_t i = 0; i < scored_.size(); ++i) {
    const auto [row, weight] = scored_[i];
    const State own = data_.At(target_, row);
    if (own == kNoState) continue;
    const double* a = &first.values[i * states_];
    const double* b = &second.values[i * states_];
    double alone = 1;
    double& product = weight < products.size() ? products[weight] : alone;
    product *= a[own] * b[own] / std::inner_product(a, a + states_, b, 0.0);
    if (product < kSmall || weight >= products.size())
      sum += weight * std::log(std::exchange(product, 1));
  }
  for (uint32_t weight = 1; weight < products.size(); ++weight)
    sum += weight * std::log(products[weight]);
  return sum - kParameterCharge * (first.parameters + second.parameters);
}

template <typename Fill>
HeldOutScore::Factor HeldOutScore::LeavingOut(Tally& first, Tally& second, size_t parameters,
                                              const Fill& fill) const {
  Factor factor{Nothing().values, static_cast<double>(parameters)};
  double* values = factor.values.data();
  for (const size_t customer : customers_) {
    const auto add = [&](double sign) {
      for (const auto& [row, weight] : data_.RowsOf(customer)) {
        first.Add(row, sign * weight);
        second.Add(row, sign * weight);
      }
    };
    add(-1);
    for (const Observations::Entry& entry : data_.RowsOf(customer)) {
      fill(entry.row, values);
      values += states_;
    }
    add(1);
  }
  return factor;
}

HeldOutScore::Factor HeldOutScore::OfTarget(Observations::Patterns settings) const {
  const size_t parameters = settings.count * (states_ - 1);
  Tally by_setting(*this, std::move(settings), target_);
  Tally marginal(*this, data_.OnePattern(), target_);
  const double prior = search_.settings.prior / by_setting.size();
  return LeavingOut(by_setting, marginal, parameters, [&](size_t row, double* values) {
    const double* seen = by_setting.Like(row);
    if (std::accumulate(seen, seen + states_, 0.0) == 0) seen = marginal.Like(row);
    for (size_t state = 0; state < states_; ++state) values[state] = seen[state] + prior;
  });
}

HeldOutScore::Factor HeldOutScore::OfChild(size_t child, Observations::Patterns settings) const {
  Observations::Patterns cells = settings;
  data_.Split(cells, child);
  const size_t parameters = (cells.count - settings.count) * (states_ - 1);
  Tally by_setting(*this, std::move(settings), child);
  Tally by_cell(*this, std::move(cells), child);
  const double prior = search_.settings.prior / by_setting.size();
  const double cell_prior = prior / static_cast<double>(data_[child].states);
  return LeavingOut(by_setting, by_cell, parameters, [&](size_t row, double* values) {
    if (data_.At(child, row) == kNoState) return;
    for (size_t state = 0; state < states_; ++state)
      values[state] =
          (by_cell.Like(row)[state] + cell_prior) / (by_setting.Like(row)[state] + prior);
  });
}

}  // namespace churnlab
