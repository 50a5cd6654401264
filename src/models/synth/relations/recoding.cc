#include "models/synth/relations/recoding.h"

#include <cmath>
#include <map>
#include <set>

#include "models/synth/blurred_numbers.h"
#include "models/synth/column_values.h"
#include "models/synth/level_codec.h"

namespace churnlab {
namespace {

// Some of the column's values, with each rare one replaced.
std::vector<double> Publishable(const Cells& cells, size_t column, std::vector<double> values,
                                uint64_t seed) {
  const ColumnSpec& spec = cells.specs[column];
  if (!cells.continuous[column]) {
    return LevelCodec(spec, cells.values[column], cells.owners)
        .Substitute(values, {seed, Purpose::kLoneLevels, static_cast<uint32_t>(column)});
  }
  std::set<double> common;
  for (const Holding& holding : HoldingsOf(cells.values[column], cells.owners)) {
    if (holding.IsCommon()) common.insert(holding.value);
  }
  const BlurredNumbers blurred(spec, cells.values[column], cells.owners);
  for (double& value : values) {
    if (!std::isnan(value) && !common.contains(value)) value = blurred.Blur(value);
  }
  return values;
}

}  // namespace

std::optional<Recoding> Recoding::Find(const Cells& cells, size_t source, size_t result,
                                       uint64_t seed) {
  struct Level {
    double result;
    RowList owners{};
  };
  std::map<double, Level, BlankFirst> levels;
  const std::vector<double>& results = cells.values[result];
  for (size_t row = 0; row < cells.rows(); ++row) {
    Level& level = levels.try_emplace(cells.values[source][row], Level{results[row]}).first->second;
    if (!SameValue(level.result, results[row])) return std::nullopt;
    level.owners.push_back(cells.owners[row]);
  }
  std::map<double, double, BlankFirst> shares;
  for (const auto& [value, level] : levels)
    shares[level.result] +=
        static_cast<double>(level.owners.size()) / static_cast<double>(cells.rows());
  // Minus the log of the chance that each level's later customers would agree with its first.
  double evidence = 0;
  for (const auto& [value, level] : levels)
    evidence -=
        static_cast<double>(CountCustomers(level.owners) - 1) * std::log(shares[level.result]);
  constexpr double kLeastEvidence = 25;
  if (evidence < kLeastEvidence) return std::nullopt;

  Recoding recoding(source, result);
  recoding.levels_ = LevelCodec(cells.specs[source], cells.values[source], cells.owners).values();
  // A column whose values are all hidden is drawn as a blank, which no row has.
  if (!levels.contains(recoding.levels_.front())) return std::nullopt;
  std::ranges::sort(recoding.levels_, BlankFirst());
  for (const double level : recoding.levels_) {
    recoding.results_.push_back(levels.at(level).result);
    recoding.counts_.push_back(static_cast<double>(levels.at(level).owners.size()));
  }
  recoding.results_ = Publishable(cells, result, std::move(recoding.results_), seed);
  return recoding;
}

Recoding::Recoding(const ModelReader& in, std::span<const ColumnSpec> specs)
    : source_(in.GetIndex("source", specs.size())),
      result_(in.GetIndex("result", specs.size())),
      levels_(in.GetArray<double>("levels")),
      results_(in.GetArray<double>("results")),
      counts_(in.GetWeights<double>("counts")) {
  in.Require(!levels_.empty() && results_.size() == levels_.size() &&
                 counts_.size() == levels_.size() && *std::ranges::min_element(counts_) >= 0 &&
                 std::ranges::is_sorted(levels_, BlankFirst()) &&
                 FitsColumn(levels_, specs[source_]) && FitsColumn(results_, specs[result_]),
             "recoding");
}

void Recoding::Save(ModelWriter out) const {
  out.Put("source", static_cast<int>(source_));
  out.Put("result", static_cast<int>(result_));
  out.PutArray("levels", levels_);
  out.PutArray("results", results_);
  out.PutArray("counts", counts_);
}

double Recoding::ResultFor(double level) const {
  return results_[std::lower_bound(levels_.begin(), levels_.end() - 1, level, BlankFirst()) -
                  levels_.begin()];
}

double Recoding::DrawSource(double result, double uniform, double otherwise) const {
  double total = 0;
  for (size_t i = 0; i < levels_.size(); ++i)
    total += SameValue(results_[i], result) ? counts_[i] : 0;
  double left = uniform * total;
  for (size_t i = 0; i < levels_.size(); ++i) {
    if (!SameValue(results_[i], result)) continue;
    left -= counts_[i];
    if (left <= 0) return levels_[i];
  }
  return otherwise;
}

}  // namespace churnlab
