#include "analysis/screening/copies.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/parallel.h"
#include "models/encode/similarity/likeness.h"

namespace churnlab {
namespace {

using Neighbours = std::vector<LikenessIndex::Neighbour>;
using Shifts = std::vector<double>;

// Neighbours kCopies to kNeighbours are taken to be other customers, and are the yardstick.
constexpr size_t kCopies = 30;
constexpr size_t kNeighbours = 40;
// Cell comparisons allowed for a trial on sampled rows, and for a pass over all rows.
constexpr double kTrialBudget = 1e9;
constexpr double kPassBudget = 2e10;

struct Link {
  size_t row;
  size_t copy;
  // Nats of likeness above the yardstick.
  float margin;
};

std::vector<Link> LinksOf(size_t row, const Neighbours& neighbours, double least_margin) {
  float yardstick = 0;
  for (size_t k = kCopies; k < kNeighbours; ++k)
    yardstick += neighbours[k].likeness / (kNeighbours - kCopies);
  std::vector<Link> links;
  for (size_t k = 0; k < kCopies && neighbours[k].likeness - yardstick >= least_margin; ++k) {
    links.push_back({row, neighbours[k].row, neighbours[k].likeness - yardstick});
  }
  return links;
}

// The commonest value, and its count.
std::pair<double, size_t> Mode(const std::map<double, size_t>& counts) {
  const auto best =
      std::ranges::max_element(counts, {}, [](const auto& one) { return one.second; });
  return best == counts.end() ? std::pair<double, size_t>() : std::pair<double, size_t>(*best);
}

class CopyFinder {
 public:
  CopyFinder(std::span<const Column* const> features, ColumnValues values, const Labels& labels,
             GroupBuilder& groups, const Context& context)
      : features_(features),
        values_(values),
        labels_(labels),
        groups_(groups),
        context_(context),
        cells_(static_cast<double>(labels.size() * features.size())),
        index_(features, values, AllRows(labels.size())),
        sample_(LabelledRows(labels)) {
    Shuffle(sample_, {context.seed(), Purpose::kNearCopies});
    sample_.resize(std::min(sample_.size(),
                            static_cast<size_t>(std::clamp(kTrialBudget / cells_, 200.0, 2000.0))));
  }

  NearCopies Run() {
    const std::vector<Neighbours> nearest = SearchSample({});
    TryToJoin({}, nearest);
    constexpr int kMostShifts = 3;
    for (int round = 0; round < kMostShifts; ++round) {
      const std::optional<Shifts> shifts = FindShifts(nearest);
      if (!shifts || !TryToJoin(*shifts, SearchSample(*shifts))) break;
    }
    return found_;
  }

 private:
  [[nodiscard]] std::vector<Neighbours> SearchSample(const Shifts& shifts) const {
    std::vector<Neighbours> nearest(sample_.size());
    ParallelFor(context_, sample_.size(), [&](size_t i) {
      nearest[i] = index_.Nearest(sample_[i], shifts, kNeighbours, labels_.size());
    });
    return nearest;
  }

  [[nodiscard]] double Disagree(size_t a, size_t b) const {
    return labels_[b] != kUnknownLabel && labels_[a] != labels_[b] ? 1 : 0;
  }

  // Judges the sample's links and, if they leak the target, joins every row's.
  bool TryToJoin(const Shifts& shifts, const std::vector<Neighbours>& nearest) {
    // By chance a neighbour stands t nats above the 35th in about 35 exp(-t) of rows. The lower
    // margin is for narrow tables, whose copies cannot stand out far; it needs many more links.
    for (const double margin : {9.0, 6.0}) {
      std::vector<Link> links;
      double observed = 0;
      double expected = 0;
      for (size_t i = 0; i < sample_.size(); ++i) {
        for (const Link& link : LinksOf(sample_[i], nearest[i], margin)) {
          if (groups_.Find(link.row) == groups_.Find(link.copy)) continue;
          links.push_back(link);
          observed += Disagree(link.row, link.copy);
          for (size_t k = kCopies; k < kNeighbours; ++k)
            expected += Disagree(link.row, nearest[i][k].row) / (kNeighbours - kCopies);
          break;
        }
      }
      // Columns that move together make a few per cent of rows stand out in any table.
      const double least_share = std::max(0.1, 3 * 35 * std::exp(-margin));
      const bool beyond_chance =
          static_cast<double>(links.size()) >= least_share * static_cast<double>(sample_.size());
      if (!beyond_chance || observed + 2 * std::sqrt(observed + 1) > 0.5 * expected) continue;
      found_.disagreement = std::min(found_.disagreement, observed / expected);
      JoinAll(shifts, margin, links);
      return true;
    }
    return false;
  }

  // A large table cannot compare all pairs. Sorting it by the columns in which the sample's copies
  // agree most often brings a row's copies within reach.
  [[nodiscard]] RowList OrderByAgreement(const std::vector<Link>& links) const {
    std::vector<std::pair<size_t, const DistinctValues*>> keys;
    for (const DistinctValues* column : values_) {
      keys.emplace_back(
          std::ranges::count_if(
              links, [&](const Link& l) { return column->codes[l.row] != column->codes[l.copy]; }),
          column);
    }
    std::ranges::stable_sort(keys, [](const auto& a, const auto& b) { return a.first < b.first; });
    RowList order = AllRows(labels_.size());
    std::ranges::stable_sort(order, [&](size_t a, size_t b) {
      const auto differs = std::ranges::find_if(
          keys, [&](const auto& key) { return key.second->codes[a] != key.second->codes[b]; });
      return differs != keys.end() && differs->second->codes[a] < differs->second->codes[b];
    });
    return order;
  }

  void JoinAll(const Shifts& shifts, double margin, const std::vector<Link>& sample_links) {
    const LikenessIndex index(features_, values_, OrderByAgreement(sample_links));
    const auto reach = static_cast<size_t>(std::max(kPassBudget / cells_, 1000.0));
    std::vector<std::vector<Link>> by_row(labels_.size());
    ParallelFor(context_, by_row.size(), [&](size_t row) {
      by_row[row] = LinksOf(row, index.Nearest(row, shifts, kNeighbours, reach), margin);
    });
    std::vector<Link> links = Concatenate(by_row);
    // The surest first, and never so many that chance links chain customers into one lump.
    std::ranges::stable_sort(links, std::greater(), &Link::margin);
    for (const Link& link : links) {
      if (groups_.SizeAt(link.row) + groups_.SizeAt(link.copy) <= kNeighbours &&
          groups_.Join(link.row, link.copy))
        ++found_.joined;
    }
  }

  // Rounded to the column's decimals, so that equal steps compare equal. NaN if a cell is blank.
  [[nodiscard]] double Step(size_t column, size_t from, size_t to) const {
    const Column& numbers = *features_[column];
    const double scale = std::pow(10.0, std::min(numbers.spec.decimals, 9));
    return std::round((numbers.numbers[to] - numbers.numbers[from]) * scale) / scale;
  }

  // Looks at how rows differ from their nearest other customers. If one column's step is far
  // commoner there than among the yardstick's, the pairs that take it show every column's step.
  std::optional<Shifts> FindShifts(const std::vector<Neighbours>& nearest) {
    std::vector<std::pair<size_t, size_t>> close;
    std::vector<std::pair<size_t, size_t>> far;
    for (size_t i = 0; i < sample_.size(); ++i) {
      const auto other = std::ranges::find_if(nearest[i], [&](const auto& n) {
        return groups_.Find(n.row) != groups_.Find(sample_[i]);
      });
      if (other == nearest[i].end()) continue;
      close.emplace_back(sample_[i], other->row);
      far.emplace_back(sample_[i], nearest[i].back().row);
    }
    constexpr double kLeastDeviations = 5;
    double best = kLeastDeviations;
    std::optional<std::pair<size_t, double>> pivot;
    for (size_t c = 0; c < features_.size(); ++c) {
      if (!features_[c]->IsNumeric()) continue;
      const auto sizes = [&](const auto& pairs) {
        std::map<double, size_t> counts;
        for (const auto& [from, to] : pairs) {
          if (const double size = std::abs(Step(c, from, to)); size > 0) ++counts[size];
        }
        return counts;
      };
      const auto [size, count] = Mode(sizes(close));
      const auto usual = static_cast<double>(sizes(far)[size]);
      const double deviations = (static_cast<double>(count) - usual) / std::sqrt(2 * usual + 2);
      if (deviations > best) std::tie(best, pivot) = std::pair(deviations, std::pair(c, size));
    }
    if (!pivot) return std::nullopt;

    Shifts shifts(features_.size());
    for (size_t c = 0; c < features_.size(); ++c) {
      if (!features_[c]->IsNumeric()) continue;
      std::map<double, size_t> counts;
      for (const auto& [from, to] : close) {
        const double lead = Step(pivot->first, from, to);
        const double step = lead > 0 ? Step(c, from, to) : Step(c, to, from);
        if (std::abs(lead) == pivot->second && !std::isnan(step)) ++counts[step];
      }
      shifts[c] = Mode(counts).first;
    }
    return shifts;
  }

  std::span<const Column* const> features_;
  ColumnValues values_;
  const Labels& labels_;
  GroupBuilder& groups_;
  const Context& context_;
  double cells_;
  LikenessIndex index_;
  RowList sample_;
  NearCopies found_;
};

}  // namespace

NearCopies JoinNearCopies(std::span<const Column* const> features, ColumnValues values,
                          const Labels& labels, GroupBuilder& groups, const Context& context) {
  // In a smaller table the yardstick's rows are not even similar.
  if (features.size() < 2 || labels.size() < 5 * kNeighbours) return {};
  return CopyFinder(features, values, labels, groups, context).Run();
}

}  // namespace churnlab
