#include "analysis/study/strategies.h"

#include <algorithm>

#include "base/registry.h"

// All but `weighted`, `blend` and `auto` are those of Yang et al. (2024).
namespace churnlab {
namespace {

using Needs = Strategy::Needs;

RowList Stayers(const Pool& pool, RowList rows) {
  std::erase_if(rows, [&](size_t row) { return pool.dataset.outcome.labels[row] == 1; });
  return rows;
}

RowList WithChurners(const Pool& pool, RowList rows, size_t count) {
  rows.insert(rows.end(), pool.churners.data(), pool.churners.data() + count);
  return rows;
}

RowList Fake(const Pool& pool, const RowList& /*real*/, size_t scale, uint64_t /*seed*/) {
  return {pool.mixed.data(), pool.mixed.data() + scale * pool.final_rows.size()};
}

RowList FakePositive(const Pool& pool, const RowList& real, size_t /*scale*/, uint64_t /*seed*/) {
  const RowList stayers = Stayers(pool, real);
  return WithChurners(pool, stayers, real.size() - stayers.size());
}

RowList FakePositiveBalanced(const Pool& pool, const RowList& real, size_t /*scale*/,
                             uint64_t seed) {
  RowList stayers = Stayers(pool, real);
  const size_t churners = real.size() - stayers.size();
  Shuffle(stayers, {seed, Purpose::kUndersampling});
  stayers.resize(std::min(stayers.size(), churners));
  return WithChurners(pool, stayers, churners);
}

RowList MergedBalanced(const Pool& pool, const RowList& real, size_t /*scale*/, uint64_t /*seed*/) {
  const size_t stayers = Stayers(pool, real).size();
  return WithChurners(pool, real, stayers - std::min(stayers, real.size() - stayers));
}

RowList RealPlusHard(const Pool& pool, const RowList& real, size_t scale, uint64_t /*seed*/) {
  RowList rows = real;
  for (size_t i = 0; i < scale * real.size(); ++i) {
    if ((pool.verdicts[i] >= 0) != (pool.dataset.outcome.labels[pool.mixed[i]] == 1))
      rows.push_back(pool.mixed[i]);
  }
  return rows;
}

constexpr std::array kStrategies = {
    Strategy{"real", Needs::kNone, nullptr},
    Strategy{"weighted", Needs::kNone, nullptr},
    Strategy{"fake", Needs::kMixed, Fake},
    Strategy{"fake-positive", Needs::kChurners, FakePositive},
    Strategy{"fake-positive-balanced", Needs::kChurners, FakePositiveBalanced},
    Strategy{"merged-balanced", Needs::kChurners, MergedBalanced},
    Strategy{"real-plus-hard", Needs::kVerdicts, RealPlusHard},

    Strategy{"blend", Needs::kMixed, nullptr},
    Strategy{"auto", Needs::kMixed, nullptr},
};

}  // namespace

std::vector<std::string> StrategyNames() { return NamesOf(kStrategies); }

const Strategy& FindStrategy(const std::string& name, std::string_view option) {
  return Choose(kStrategies, option, name);
}

Trial MakeTrial(const std::string& generator, const std::string& strategy, int scale,
                const std::string& classifier) {
  const Strategy& kind = FindStrategy(strategy);
  return {kind.needs == Needs::kNone ? "" : generator, strategy, kind.has_scale() ? scale : 0,
          classifier};
}

std::vector<Trial> ListTrials(const std::string& generator,
                              const std::vector<std::string>& strategies,
                              const std::vector<int>& scales, const std::string& classifier) {
  std::vector<Trial> trials;
  for (const std::string& strategy : strategies) {
    for (const int scale : scales)
      trials.push_back(MakeTrial(generator, strategy, scale, classifier));
  }
  trials.erase(std::unique(trials.begin(), trials.end()), trials.end());
  return trials;
}

size_t ChurnersNeeded(const Pool& pool) {
  size_t most = 0;
  for (const RowList* real : {&pool.inner.train, &pool.final_rows}) {
    const size_t stayers = Stayers(pool, *real).size();
    const size_t churners = real->size() - stayers;
    most = std::max({most, churners, stayers - std::min(stayers, churners)});
  }
  return most;
}

}  // namespace churnlab
