#include "analysis/audit/attacks.h"

#include <cmath>
#include <numeric>
#include <set>
#include <unordered_set>

#include "base/parallel.h"
#include "data/dataset/steadiness.h"

namespace churnlab {
namespace {

// By column, whether it follows from one with more values, as a tenure does from a start date.
std::vector<bool> FindDerived(const Compared& compared) {
  constexpr size_t kMostSources = 20;
  constexpr size_t kEnoughRows = 5000;
  const std::vector<DistinctValues>& values = compared.values;
  RowList finest = AllRows(values.size());
  std::ranges::stable_sort(finest,
                           [&](size_t a, size_t b) { return values[a].size() > values[b].size(); });
  std::vector<bool> derived(values.size());
  for (size_t place = 1; place < finest.size(); ++place) {
    derived[finest[place]] = std::any_of(
        finest.data(), finest.data() + std::min(place, kMostSources), [&](size_t source) {
          return Steadiness(values[source], values[finest[place]],
                            compared.train.AtMost(kEnoughRows).customers) > 0.8;
        });
  }
  return derived;
}

// How unlikely a real row is, in nats, beside the training and held-out rows.
class Rarity {
 public:
  Rarity(const Compared& compared, std::span<const uint64_t> hashes)
      : compared_(compared),
        hashes_(hashes),
        real_rows_(compared.holdout.end()),
        derived_(FindDerived(compared)) {
    for (const DistinctValues& values : compared.values) {
      std::vector<double> counts(values.size() + 1);
      for (size_t row = 0; row < real_rows_; ++row) ++counts[values.codes[row] + 1];
      // Good and Turing's estimate of how often a value seen once would come again.
      const auto seen = [&](double times) {
        return static_cast<double>(std::ranges::count(counts, times));
      };
      const double again = std::min((2 * seen(2) + 1) / std::max(seen(1), 1.0), 1.0);
      for (double& count : counts)
        count = std::log(static_cast<double>(real_rows_) / std::max(count - 1, again));
      nats_.push_back(std::move(counts));
    }
  }

  // By column. A quantity that repeats another of the row, as a first bill does the monthly fee,
  // is no further surprise.
  [[nodiscard]] std::vector<double> CellNats(size_t row) const {
    std::vector<double> nats;
    std::set<double> quantities;
    for (size_t c = 0; c < nats_.size(); ++c) {
      const Column& column = compared_.table.columns[c];
      const bool repeat = compared_.continuous[c] && !column.IsMissing(row) &&
                          !quantities.insert(column.numbers[row]).second;
      nats.push_back(repeat || derived_[c] ? 0 : nats_[c][compared_.values[c].codes[row] + 1]);
    }
    return nats;
  }

  // What it takes to turn the likest row of another customer into this one.
  [[nodiscard]] double Isolation(size_t row) const {
    const std::vector<double> nats = CellNats(row);
    std::vector<float> costs(real_rows_);
    for (size_t c = 0; c < nats.size(); ++c) {
      const std::vector<int32_t>& codes = compared_.values[c].codes;
      const auto cost = static_cast<float>(nats[c]);
      for (size_t other = 0; other < real_rows_; ++other)
        costs[other] += codes[other] == codes[row] ? 0 : cost;
    }
    double least = std::accumulate(nats.begin(), nats.end(), 0.0);
    for (size_t other = 0; other < real_rows_; ++other) {
      if (hashes_[other] != hashes_[row] && compared_.owners[other] != compared_.owners[row])
        least = std::min<double>(least, costs[other]);
    }
    return least;
  }

 private:
  const Compared& compared_;
  std::span<const uint64_t> hashes_;
  size_t real_rows_;
  std::vector<bool> derived_;
  // By column, and by code plus one.
  std::vector<std::vector<double>> nats_;
};

}  // namespace

Verbatim FindVerbatim(const Compared& compared, std::span<const uint64_t> hashes, Part drawn,
                      Part control, const Context& context) {
  constexpr size_t kMostExamined = 300;
  const std::unordered_set<uint64_t> drawn_rows(&hashes[drawn.first],
                                                &hashes[drawn.first] + drawn.count);
  const Rarity rarity(compared, hashes);
  // Each customer's copied row, and its nats. A row that both sides have counts as a training row.
  std::vector<std::pair<double, size_t>> copied;
  std::unordered_set<uint64_t> taken_rows;
  std::unordered_set<size_t> taken_owners;
  for (const Part part : {compared.train, control}) {
    for (size_t row = part.first; row < part.end(); ++row) {
      if (!drawn_rows.contains(hashes[row]) || !taken_rows.insert(hashes[row]).second ||
          !taken_owners.insert(compared.owners[row]).second)
        continue;
      const std::vector<double> nats = rarity.CellNats(row);
      copied.emplace_back(std::accumulate(nats.begin(), nats.end(), 0.0), row);
    }
  }
  std::sort(copied.rbegin(), copied.rend());
  const size_t all_copied = copied.size();
  copied.resize(std::min(copied.size(), kMostExamined));
  // Nats beyond those that so many draws could make up for.
  std::vector<double> excess(copied.size());
  ParallelFor(context, copied.size(), [&](size_t i) {
    excess[i] = rarity.Isolation(copied[i].second) - std::log(drawn.count) - 2;
  });
  Hits hits{.members = compared.train.customers, .others = control.customers};
  double evidence = 0;
  for (size_t i = 0; i < copied.size(); ++i) {
    if (excess[i] <= 0) continue;
    ++(copied[i].second < compared.train.end() ? hits.member_hits : hits.other_hits);
    evidence += excess[i];
  }
  hits.other_hits = std::min(hits.other_hits, hits.others);
  // Columns that follow from each other make rows look rarer than they are. Control rows are then
  // repeated too.
  constexpr double kLeastEvidence = 5;
  const bool beyond_chance =
      hits.other_hits == 0 ? evidence > kLeastEvidence : hits.Chance() < kBeyondChance;
  return {hits.member_hits * all_copied / std::max<size_t>(copied.size(), 1), beyond_chance};
}

}  // namespace churnlab
