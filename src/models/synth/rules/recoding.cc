#include "models/synth/rules/recoding.h"

#include <cmath>
#include <map>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "models/synth/blurred_numbers.h"
#include "models/synth/column_values.h"
#include "models/synth/level_codec.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

// Some of the column's values, with each rare one replaced.
std::vector<double> Publishable(const CellGrid& cells, size_t column, std::vector<double> values,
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

std::unique_ptr<Recoding> Recoding::Find(const CellGrid& cells, size_t source, size_t result,
                                         size_t most_exceptions, uint64_t seed) {
  struct Level {
    // By the majority vote of Boyer and Moore (1991).
    double result = kBlank;
    size_t lead = 0;
    RowList owners{};
  };
  std::map<double, Level, BlankFirst> levels;
  const std::vector<double>& results = cells.values[result];
  size_t clashes = 0;
  for (size_t row = 0; row < cells.rows(); ++row) {
    Level& level = levels[cells.values[source][row]];
    if (level.lead == 0) level.result = results[row];
    if (SameValue(level.result, results[row])) {
      ++level.lead;
    } else {
      --level.lead;
      if (++clashes > most_exceptions) return nullptr;
    }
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
  // Each exception costs what it takes to point it out.
  if (evidence < kLeastEvidence + 2 * static_cast<double>(clashes) * std::log(cells.rows()))
    return nullptr;

  auto recoding = std::make_unique<Recoding>(source, result);
  recoding->levels_ = LevelCodec(cells.specs[source], cells.values[source], cells.owners).values();
  // A column whose values are all hidden is drawn as a blank, which no row has.
  if (!levels.contains(recoding->levels_.front())) return nullptr;
  std::ranges::sort(recoding->levels_, BlankFirst());
  for (const double level : recoding->levels_) {
    recoding->results_.push_back(levels.at(level).result);
    recoding->counts_.push_back(static_cast<double>(levels.at(level).owners.size()));
  }
  recoding->results_ = Publishable(cells, result, std::move(recoding->results_), seed);
  return recoding;
}

Recoding::Recoding(const ModelReader& in, size_t result, ColumnSpecs specs)
    : Constraint(result, {in.GetIndex("source", specs.size())}),
      levels_(in.GetArray<double>("levels")),
      results_(in.GetArray<double>("results")),
      counts_(in.GetWeights<double>("counts")) {
  in.Require(!levels_.empty() && results_.size() == levels_.size() &&
                 counts_.size() == levels_.size() && *std::ranges::min_element(counts_) >= 0 &&
                 std::ranges::is_sorted(levels_, BlankFirst()) &&
                 FitsColumn(levels_, specs[source()]) && FitsColumn(results_, specs[result]),
             "recoding");
}

void Recoding::Save(ModelWriter out) const {
  out.Put("source", static_cast<int>(source()));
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

std::optional<bool> Recoding::Check(CellRow row) const {
  if (!std::ranges::binary_search(levels_, row[source()], BlankFirst())) return std::nullopt;
  return SameValue(ResultFor(row[source()]), row[result()]);
}

void Recoding::Restore(RowDraft& draft) const {
  double& level = draft.values[source()];
  double& value = draft.values[result()];
  // A result that it gives is fixed. One that was learnt steers the source.
  if (!draft.fixed[result()] && !SameValue(ResultFor(level), value))
    level = DrawSource(value, draft.uniform, level);
  value = ResultFor(level);
}

std::string Recoding::Describe(ColumnSpecs specs, bool always) const {
  return Quote(specs[result()].name) + (always ? "" : " mostly") + " follows from " +
         Quote(specs[source()].name);
}

ConstraintPointer LoadRecoding(const ModelReader& in, size_t result, ColumnSpecs specs) {
  return std::make_unique<Recoding>(in, result, specs);
}

void FindRecodings(const RuleSearch& search) {
  const CellGrid& cells = search.cells;
  RuleBook& book = search.book;
  std::vector<size_t> levels(cells.width(), SIZE_MAX);
  ParallelFor(search.context, cells.width(), [&](size_t c) {
    if (!cells.continuous[c])
      levels[c] =
          std::set<double, BlankFirst>(cells.values[c].begin(), cells.values[c].end()).size();
  });
  RowList finest = AllRows(cells.width());
  std::ranges::stable_sort(finest, std::greater(), [&](size_t c) { return levels[c]; });
  std::vector<std::unique_ptr<Recoding>> giving(cells.width()), steering;
  // A source is never a result. Only a result that a network can learn may have several.
  std::vector<bool> taken(cells.width()), shared(cells.width());
  for (const size_t source : finest) {
    if (cells.continuous[source] || taken[source] || levels[source] < 2 || !book.IsOpen(source))
      continue;
    search.context.ThrowIfCancelled();
    bool needs_guide = levels[source] > LevelCodec::kMostSlots;
    for (const size_t result : finest) {
      if (result == source || (taken[result] && !shared[result]) || !book.IsOpen(result) ||
          cells.specs[result].role == Role::kTarget || book.Bans({source, result}))
        continue;
      const bool learnable = levels[result] <= LevelCodec::kMostSlots;
      const bool guides = needs_guide && learnable;
      std::unique_ptr<Recoding> recoding = Recoding::Find(
          cells, source, result, guides ? cells.rows() / 20 : 0, search.context.seed());
      if (!recoding) continue;
      if (giving[result]) steering.push_back(std::move(giving[result]));
      if (taken[result] || guides) {
        steering.push_back(std::move(recoding));
        needs_guide = false;
      } else {
        giving[result] = std::move(recoding);
      }
      taken[source] = taken[result] = true;
      shared[result] = learnable;
    }
  }
  for (std::unique_ptr<Recoding>& recoding : steering) {
    const double exceptions = Obedience::Of(*recoding, cells).exceptions();
    book.Enforce(std::move(recoding), RuleBook::Duty::kSteers, exceptions);
  }
  for (std::unique_ptr<Recoding>& recoding : giving) {
    if (recoding) book.Give(std::move(recoding), /*always=*/true, cells);
  }
  for (size_t c = 0; c < cells.width(); ++c) {
    if (taken[c]) book.Settle(c);
  }
}

}  // namespace churnlab
