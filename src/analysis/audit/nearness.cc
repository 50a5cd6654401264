#include "analysis/audit/nearness.h"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/parallel.h"
#include "math/metrics/metrics.h"

namespace churnlab {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr float kRoundingSlack = 1.00001F;

Spread SpreadOf(std::vector<double> values) {
  std::ranges::sort(values);
  return {values[values.size() / 2], values[values.size() / 20]};
}

std::optional<double> MeanOf(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Drops the digits that a float's sums get wrong, so that equal distances tie.
double Distance(float square) { return std::round(std::sqrt(square) * 1e6) / 1e6; }

}  // namespace

struct Nearness::Found {
  // Squared distances.
  float nearest = kFar;
  float second = kFar;
  // The rows that are as near as the nearest.
  double ties = 0;
  // The nearest row by all columns but the secret one.
  size_t guess = 0;
};

Nearness::Nearness(const Compared& compared, const Context& context)
    : compared_(compared),
      context_(context),
      points_{compared.table.rows()},
      hashes_(points_.count) {
  for (size_t c = 0; c < compared.table.columns.size(); ++c) {
    std::vector<int32_t> codes = compared.values[c].codes;
    for (size_t row = 0; row < codes.size(); ++row)
      hashes_[row] = Scramble(hashes_[row] + static_cast<uint32_t>(codes[row]) + 1);
    if (compared.continuous[c]) {
      points_.AddScaled(compared.table.columns[c], compared.train.count);
    } else {
      points_.codes.push_back(std::move(codes));
    }
  }
  train_hashes_.assign(hashes_.data(), hashes_.data() + compared.train.count);
  std::ranges::sort(train_hashes_);
  // Cells compared: a few seconds' work.
  constexpr size_t kWork = 10'000'000'000;
  sample_ = std::min(std::clamp<size_t>(kWork / (points_.count * points_.width()), 500, 20'000),
                     std::max(compared.train.count, compared.synthetic.count));
}

Nearness::Found Nearness::Search(size_t point, Part among, size_t secret) const {
  std::array<float, 2048> buffer{};
  Found found;
  float nearest_without = kFar;
  for (size_t first = among.first; first < among.end(); first += buffer.size()) {
    const std::span squares(buffer.data(), std::min(buffer.size(), among.end() - first));
    std::ranges::fill(squares, 0.0F);
    for (size_t column = 0; column < points_.width(); ++column) {
      if (column != secret) points_.AddSquares(column, point, first, squares);
    }
    if (secret < points_.width()) {
      for (size_t i = 0; i < squares.size(); ++i) {
        if (squares[i] >= nearest_without) continue;
        nearest_without = squares[i];
        found.guess = first + i;
      }
      points_.AddSquares(secret, point, first, squares);
    }
    for (const float square : squares) {
      if (square > found.second * kRoundingSlack) continue;
      if (square * kRoundingSlack < found.nearest) found.ties = 0;
      if (square <= found.nearest * kRoundingSlack) ++found.ties;
      if (square >= found.second) continue;
      found.second = std::max(square, found.nearest);
      found.nearest = std::min(square, found.nearest);
    }
  }
  return found;
}

size_t Nearness::CountCopies(Part drawn) const {
  return std::count_if(
      &hashes_[drawn.first], &hashes_[drawn.first] + drawn.count,
      [&](uint64_t hash) { return std::ranges::binary_search(train_hashes_, hash); });
}

double Nearness::RepeatedShare() const {
  const auto repeats = [&](uint64_t hash) {
    const auto [first, end] = std::equal_range(train_hashes_.begin(), train_hashes_.end(), hash);
    return end - first > 1;
  };
  return static_cast<double>(std::ranges::count_if(train_hashes_, repeats)) /
         static_cast<double>(train_hashes_.size());
}

Nearness::Distances Nearness::MeasureDistances(Part drawn, Part control, Privacy& privacy) const {
  // A row shadows a real one that is so many times as near as the next.
  constexpr double kShadow = 4;
  const size_t count = drawn.AtMost(sample_).customers;
  const auto real_rows = static_cast<double>(compared_.train.count + control.count);
  const auto customers = static_cast<double>(compared_.train.customers + control.customers);
  const double chance = static_cast<double>(compared_.train.count) / real_rows;
  std::vector<double> distances(count), ratios(count), in_train(count), shadows(count),
      shadows_control(count);
  ParallelFor(context_, count, [&](size_t i) {
    const Found trained = Search(drawn.first + i, compared_.train, points_.width());
    const Found controlled = Search(drawn.first + i, control, points_.width());
    const double other = Distance(controlled.nearest);
    distances[i] = Distance(trained.nearest);
    ratios[i] = distances[i] > 0 ? distances[i] / Distance(trained.second) : 0;
    // Where rows have few patterns many are equally near, and each of them counts.
    in_train[i] = distances[i] == other  ? trained.ties / (trained.ties + controlled.ties)
                  : distances[i] < other ? 1
                                         : 0;
    shadows[i] = kShadow * distances[i] < std::min(Distance(trained.second), other) ? 1 : 0;
    shadows_control[i] =
        kShadow * other < std::min(Distance(controlled.second), distances[i]) ? 1 : 0;
  });
  std::array<std::vector<double>, 2> by_label;
  for (size_t i = 0; i < count && !compared_.labels.empty(); ++i) {
    if (const int8_t label = compared_.labels[drawn.first + i]; label != kUnknownLabel)
      by_label.at(label).push_back(distances[i]);
  }
  privacy.dcr = SpreadOf(distances);
  privacy.nndr = SpreadOf(ratios);
  privacy.mean_distance = MeanOf(distances).value_or(0);
  privacy.mean_distance_stayers = MeanOf(by_label[0]);
  privacy.mean_distance_churners = MeanOf(by_label[1]);
  // Chance lies in the rows drawn, and in which customers were held out; those with wide
  // neighbourhoods count for more.
  const double error =
      std::sqrt(chance * (1 - chance) * (1 / static_cast<double>(count) + 2 / customers));
  const double scale = 2 * (1 - chance);
  const double odds = chance / (1 - chance);
  const double of_train = MeanOf(shadows).value_or(0);
  const double of_control = MeanOf(shadows_control).value_or(0);
  return {{0.5 + (MeanOf(in_train).value_or(0) - chance) / scale, error / scale},
          {std::max(of_train - odds * of_control, 0.0),
           std::sqrt(odds * (of_train + of_control) *
                     (1 / static_cast<double>(count) + 2 / customers))}};
}

// A number counts as guessed within a hundredth of its range.
bool Nearness::Agree(size_t column, size_t a, size_t b) const {
  float square = 0;
  points_.AddSquares(column, a, b, {&square, 1});
  return square <= 0.01F * 0.01F;
}

Nearness::Attacks Nearness::Attack(Part drawn, Part control) const {
  const size_t members = compared_.train.AtMost(sample_).customers;
  const size_t others = control.AtMost(sample_).customers;
  Labels is_member(members, 1);
  is_member.resize(members + others, 0);
  std::vector<double> nearness(is_member.size()), guessed(is_member.size());
  ParallelFor(context_, is_member.size(), [&](size_t i) {
    const size_t target = i < members ? i : control.first + i - members;
    const size_t secret = i % points_.width();
    const Found found = Search(target, drawn, secret);
    nearness[i] = -Distance(found.nearest);
    guessed[i] = Agree(secret, target, found.guess) ? 1 : 0;
  });
  const auto middle = guessed.begin() + static_cast<ptrdiff_t>(members);
  const double rate = MeanOf({guessed.begin(), middle}).value_or(0);
  // Half a miss keeps the risk finite where every guess is right.
  const double usual =
      std::accumulate(middle, guessed.end(), 0.0) / (static_cast<double>(others) + 0.5);
  const double pooled = MeanOf(guessed).value_or(0);
  const double error = std::sqrt(
      pooled * (1 - pooled) * (1 / static_cast<double>(members) + 1 / static_cast<double>(others)));
  const double risk = rate == pooled ? 0 : std::max(rate - usual, 0.0) / (1 - usual);
  std::vector<double> of_others(nearness.begin() + static_cast<ptrdiff_t>(members), nearness.end());
  std::sort(of_others.rbegin(), of_others.rend());
  Hits most_exposed;
  for (size_t i = 0; i < nearness.size(); ++i)
    most_exposed.Add(is_member[i] == 1, nearness[i] > of_others[others / 100]);
  return {{Auc(nearness, is_member), AucStandardError(0.5, members, others)},
          {risk, std::hypot(error, 1 / static_cast<double>(others)) / (1 - usual)},
          most_exposed};
}

}  // namespace churnlab
