#include "models/synth/referee.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "base/parallel.h"
#include "math/metrics/metrics.h"
#include "models/learn/booster.h"

namespace churnlab {
namespace {

// Ranks lie above all slots.
constexpr float kFirstRank = LevelCodec::kMostSlots;

// Each column's slot, and then its rank if it has bins. Nothing that is the same in every row.
std::vector<int> RefereeLevels(const RowCodec& codec) {
  std::vector<int> levels;
  for (size_t c = 0; c < codec.specs().size(); ++c) {
    const int slots = codec.column(c).states.slots();
    if (slots > 1)
      levels.push_back(
          slots == 2 || (!codec.book().form(c) && codec.specs()[c].type != ColumnType::kCategory)
              ? 0
              : slots);
    if (codec.column(c).bins) levels.push_back(0);
  }
  return levels;
}

FeatureMatrix RefereeFeatures(const RowCodec& codec, const CellGrid& cells) {
  constexpr double kRanks = 255;
  FeatureMatrix features{RefereeLevels(codec), {}};
  features.values.resize(cells.rows() * features.width());
  size_t feature = 0;
  const auto add = [&](const auto& value_at) {
    for (size_t row = 0; row < cells.rows(); ++row)
      features.values[row * features.width() + feature] = static_cast<float>(value_at(row));
    ++feature;
  };
  for (size_t c = 0; c < cells.width(); ++c) {
    const ColumnCodec& column = codec.column(c);
    if (column.states.slots() > 1) {
      std::vector<double> states;
      for (const CellPart& part : codec.book().Split(cells, c)) states.push_back(part.state);
      const std::vector<int32_t> slots = column.states.KnownSlots(states);
      const std::vector<double>& known = column.states.values();
      const bool ordered = features.levels[feature] == 0 && column.states.slots() > 2;
      std::vector<double> places;
      for (const double value : std::span(known).first(column.states.slots()))
        places.push_back(ordered
                             ? static_cast<double>(std::ranges::count_if(
                                   known, [&](double other) { return BlankFirst()(other, value); }))
                             : static_cast<double>(places.size()));
      add([&](size_t row) { return places[std::max(slots[row], 0)]; });
    }
    if (const std::optional<CoarseBins>& bins = column.bins) {
      add([&](size_t row) {
        const double value = cells.values[c][row];
        return std::isnan(value) ? -1 : kFirstRank + std::floor(kRanks * bins->Rank(value));
      });
    }
  }
  return features;
}

constexpr size_t kRakedCells = LevelCodec::kMostSlots;

// A feature's place among the offsets.
size_t CellOf(size_t feature, float value) {
  const float cell = value < 0            ? kRakedCells - 1
                     : value < kFirstRank ? value
                                          : (value - kFirstRank) / 16;
  return feature * kRakedCells + std::min(static_cast<size_t>(cell), kRakedCells - 1);
}

FeatureMatrix TakeFeatures(const FeatureMatrix& all, const RowList& rows) {
  FeatureMatrix taken{all.levels, {}};
  for (const size_t row : rows)
    taken.values.insert(taken.values.end(), all.Row(row), all.Row(row) + all.width());
  return taken;
}

// The highest ceiling that keeps enough rows. Above nearly all the odds, a higher one only wastes.
double CeilingFor(std::vector<double> logits) {
  constexpr double kLeastKept = 0.28;
  std::ranges::sort(logits);
  for (size_t hundredth = 95;; --hundredth) {
    const double ceiling = logits[logits.size() * hundredth / 100];
    double kept = 0;
    for (const double logit : logits) kept += std::exp(std::min(logit - ceiling, 0.0));
    if (kept >= kLeastKept * static_cast<double>(logits.size())) return ceiling;
  }
}

void AddScaled(const Forest& forest, float scale, Forest& sum) {
  const auto first = static_cast<int32_t>(sum.nodes.size());
  for (const int32_t root : forest.roots) sum.roots.push_back(first + root);
  for (Forest::Node node : forest.nodes) {
    if (node.feature == Forest::Node::kLeaf) {
      node.value *= scale;
    } else {
      node.left += first;
      node.right += first;
    }
    sum.nodes.push_back(node);
  }
}

}  // namespace

std::vector<std::vector<uint8_t>> CoarseCells(const RowCodec& codec, const CellGrid& cells) {
  const FeatureMatrix features = RefereeFeatures(codec, cells);
  std::vector<std::vector<uint8_t>> coarse(features.width());
  for (size_t i = 0; i < features.values.size(); ++i)
    coarse[i % features.width()].push_back(CellOf(0, features.values[i]));
  return coarse;
}

CellGrid CellsOf(const RowCodec& codec, std::span<const RowCodec::Decoded> rows) {
  CellGrid cells{.specs = codec.specs(), .owners = AllRows(rows.size())};
  cells.values.resize(cells.width());
  for (const RowCodec::Decoded& row : rows) {
    for (size_t c = 0; c < cells.width(); ++c) cells.values[c].push_back(row.values[c]);
  }
  return cells;
}

std::optional<Referee> Referee::Fit(const RowCodec& codec, const CellGrid& real,
                                    const CellGrid& drawn, const Context& context) {
  constexpr size_t kFolds = 4;
  constexpr int kPatience = 15;
  constexpr int kMostTrees = 250;
  constexpr double kLeastAuc = 0.51;
  // Trees that stop early, and are then averaged, understate the odds.
  constexpr float kSharpening = 1.4F;
  if (RefereeLevels(codec).empty()) return std::nullopt;
  const FeatureMatrix real_features = RefereeFeatures(codec, real);
  const FeatureMatrix drawn_features = RefereeFeatures(codec, drawn);
  FeatureMatrix features = real_features;
  std::ranges::copy(drawn_features.values, std::back_inserter(features.values));
  Labels labels(real.rows(), 1);
  labels.resize(features.rows(), 0);
  std::map<size_t, double> rows_of;
  double most_of_one = 0;
  for (const size_t owner : real.owners) most_of_one = std::max(most_of_one, ++rows_of[owner]);
  // A row adds at most a quarter, and a leaf that favours real rows is over a third real. So such
  // a leaf has the rows of kFewestCustomers.
  const Boosting boosting{.rate = 0.1,
                          .dense = true,
                          .depth = Forest::kMostDepth,
                          .least_leaf = std::max(5.0, 0.75 * kFewestCustomers * most_of_one)};

  std::vector<Forest> forests(kFolds);
  std::vector<double> logits(features.rows());
  ParallelFor(context, kFolds, [&](size_t fold) {
    Split split;
    for (size_t row = 0; row < features.rows(); ++row)
      (Scramble(real.owners[row % real.rows()]) % kFolds == fold ? split.held_out : split.train)
          .push_back(row);
    if (split.train.empty() || split.held_out.empty()) return;
    const FeatureMatrix watched = TakeFeatures(features, split.held_out);
    Booster booster(TakeFeatures(features, split.train), Take(labels, split.train), &watched,
                    context.seed() + fold, boosting);
    const int trees = booster.GrowUntilNoGain(
        [&](std::span<const float> now) {
          context.ThrowIfCancelled();
          double loss = 0;
          for (size_t i = 0; i < now.size(); ++i)
            loss += std::log1p(std::exp(labels[split.held_out[i]] == 1 ? -now[i] : now[i]));
          return booster.trees() > kMostTrees ? HUGE_VAL : loss / static_cast<double>(now.size());
        },
        kPatience);
    forests[fold] = booster.ToForest(trees);
    forests[fold].base_logit = 0;
    const std::vector<double> own = forests[fold].Logits(watched);
    for (size_t i = 0; i < own.size(); ++i) logits[split.held_out[i]] = own[i];
  });
  const double error = AucStandardError(0.5, real.rows(), drawn.rows());
  if (Auc(logits, labels) < std::max(kLeastAuc, 0.5 + 2 * error)) return std::nullopt;
  Referee referee;
  for (const Forest& forest : forests) AddScaled(forest, kSharpening / kFolds, referee.forest_);
  referee.Rake(real_features, drawn_features);
  return referee;
}

void Referee::Rake(const FeatureMatrix& real, const FeatureMatrix& drawn) {
  constexpr int kRounds = 12;
  // Added to both counts, so that a few customers move nothing.
  constexpr double kPriorRows = 25;
  offsets_.assign(real.width() * kRakedCells, 0);
  std::vector<double> wanted(offsets_.size());
  for (size_t i = 0; i < real.values.size(); ++i)
    ++wanted[CellOf(i % real.width(), real.values[i])];
  std::vector<double> odds = forest_.Logits(drawn);
  ceiling_ = CeilingFor(odds);
  for (double& one : odds) one = std::exp(one - ceiling_);
  for (int round = 0; round < kRounds; ++round) {
    for (size_t feature = 0; feature < real.width(); ++feature) {
      std::array<double, kRakedCells> factors{};
      const auto cell = [&](size_t row) { return CellOf(0, drawn.Row(row)[feature]); };
      for (size_t row = 0; row < odds.size(); ++row)
        factors.at(cell(row)) += std::min(odds[row], 1.0);
      const double scale =
          static_cast<double>(real.rows()) / std::reduce(factors.begin(), factors.end());
      for (size_t k = 0; k < kRakedCells; ++k) {
        const size_t at = feature * kRakedCells + k;
        const double prior = kPriorRows * std::exp(offsets_[at]);
        factors.at(k) = (wanted[at] + kPriorRows) / (scale * factors.at(k) + prior);
        offsets_[at] += std::log(factors.at(k));
      }
      for (size_t row = 0; row < odds.size(); ++row) odds[row] *= factors.at(cell(row));
    }
  }
}

Referee::Referee(const ModelReader& in, const RowCodec& codec)
    : forest_(Forest::Load(in, RefereeLevels(codec))),
      offsets_(in.GetWeights<double>("offsets")),
      ceiling_(in.GetWeight("ceiling")) {
  in.Require(!offsets_.empty() && offsets_.size() == RefereeLevels(codec).size() * kRakedCells,
             "referee");
}

void Referee::Save(ModelWriter out) const {
  forest_.Save(out);
  out.PutArray("offsets", offsets_);
  out.Put("ceiling", ceiling_);
}

std::vector<double> Referee::Chances(const RowCodec& codec, const CellGrid& rows) const {
  const FeatureMatrix features = RefereeFeatures(codec, rows);
  std::vector<double> chances = forest_.Logits(features);
  for (size_t i = 0; i < features.values.size(); ++i)
    chances[i / features.width()] += offsets_[CellOf(i % features.width(), features.values[i])];
  for (double& chance : chances) chance = std::exp(std::min(chance - ceiling_, 0.0));
  return chances;
}

}  // namespace churnlab
