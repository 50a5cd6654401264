#include "models/bayes/learning/segments.h"

#include <bit>
#include <cmath>

#include "base/limits.h"

namespace churnlab {
namespace {

// The lower end of Wilson's (1927) interval, at three standard errors because many are compared.
double SureRate(const Segment& segment) {
  constexpr double kSquaredErrors = 9;
  const double spread = kSquaredErrors / static_cast<double>(segment.rows);
  const double rate = segment.Rate();
  return (rate + spread / 2 - std::sqrt(spread * (rate * (1 - rate) + spread / 4))) / (1 + spread);
}

}  // namespace

struct ChurnCounts::Candidate {
  NodeList nodes;
  std::vector<State> states;
  Segment segment;
};

void ChurnCounts::Count(size_t row, Segment& segment) const {
  segment.rows += data_.weights()[row];
  if (data_.At(target_, row) == positive_) segment.positives += data_.weights()[row];
}

std::map<std::vector<State>, Segment> ChurnCounts::Tally(const NodeList& nodes) const {
  std::map<std::vector<State>, Segment> tally;
  std::vector<State> states(nodes.size());
  for (size_t row = 0; row < data_.weights().size(); ++row) {
    if (data_.At(target_, row) == kNoState) continue;
    for (size_t i = 0; i < nodes.size(); ++i) states[i] = data_.At(nodes[i], row);
    Count(row, tally[states]);
  }
  return tally;
}

bool ChurnCounts::Matches(size_t row, const NodeList& nodes,
                          const std::vector<State>& states) const {
  return data_.At(target_, row) != kNoState &&
         std::ranges::equal(nodes, states, {}, [&](size_t node) { return data_.At(node, row); });
}

bool ChurnCounts::IsCommon(const NodeList& nodes, const std::vector<State>& states) const {
  const auto matches = [&](Observations::Entry entry) { return Matches(entry.row, nodes, states); };
  size_t holders = 0;
  for (size_t customer = 0; customer < data_.customers() && holders < kFewestCustomers; ++customer)
    holders += std::ranges::any_of(data_.RowsOf(customer), matches) ? 1 : 0;
  return holders == kFewestCustomers;
}

std::vector<Segment> ChurnCounts::ByLevel(size_t node) const {
  std::vector<Segment> levels;
  Segment rare{"(rare levels)"};
  for (auto [states, segment] : Tally({node})) {
    if (!IsCommon({node}, states)) {
      rare.rows += segment.rows;
      rare.positives += segment.positives;
      continue;
    }
    segment.description =
        states[0] == kNoState ? "(blank)" : network_.nodes[node].variable.states[states[0]];
    levels.push_back(std::move(segment));
  }
  if (rare.rows >= kFewestCustomers) levels.push_back(rare);
  return levels;
}

std::vector<ChurnCounts::Candidate> ChurnCounts::Candidates(const NodeList& members) const {
  const Segment everyone = Tally({})[{}];
  const size_t least_rows = std::max<size_t>(20, everyone.rows / 50);
  std::vector<Candidate> candidates;
  for (unsigned subset = 1; subset < 1U << std::min<size_t>(members.size(), 6); ++subset) {
    if (std::popcount(subset) > 3) continue;
    NodeList nodes;
    for (size_t i = 0; subset >> i != 0; ++i) {
      if ((subset >> i & 1) != 0) nodes.push_back(members[i]);
    }
    for (const auto& [states, segment] : Tally(nodes)) {
      if (segment.rows >= least_rows && SureRate(segment) > everyone.Rate())
        candidates.push_back({nodes, states, segment});
    }
  }
  // A condition that excludes nobody leaves the rate as it was, and the shorter wording came first.
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Candidate& one) { return SureRate(one.segment); });
  return candidates;
}

Segment ChurnCounts::Describe(const Candidate& candidate) const {
  Segment segment = candidate.segment;
  std::string& text = segment.description;
  for (size_t i = 0; i < candidate.nodes.size(); ++i) {
    const Variable& variable = network_.nodes[candidate.nodes[i]].variable;
    const State state = candidate.states[i];
    if (i > 0) text += i + 1 == candidate.nodes.size() ? " and " : ", ";
    text += variable.name + " is " + (state == kNoState ? "blank" : variable.states[state]);
    segment.conditions.push_back({variable.name, state == kNoState ? "" : variable.states[state]});
  }
  return segment;
}

std::vector<Segment> ChurnCounts::Riskiest(const NodeList& members) const {
  constexpr size_t kMostSegments = 5;
  const double average = Tally({})[{}].Rate();
  std::vector<Segment> segments;
  std::vector<bool> covered(data_.weights().size());
  for (const Candidate& candidate : Candidates(members)) {
    RowList rows = AllRows(covered.size());
    std::erase_if(rows,
                  [&](size_t row) { return !Matches(row, candidate.nodes, candidate.states); });
    Segment fresh;
    for (const size_t row : rows) {
      if (!covered[row]) Count(row, fresh);
    }
    // A segment must be risky by its own customers, and not by those of an earlier one.
    if (2 * fresh.rows < candidate.segment.rows || SureRate(fresh) <= average ||
        !IsCommon(candidate.nodes, candidate.states))
      continue;
    for (const size_t row : rows) covered[row] = true;
    segments.push_back(Describe(candidate));
    if (segments.size() == kMostSegments) break;
  }
  std::ranges::stable_sort(segments, std::greater(), &Segment::Rate);
  return segments;
}

}  // namespace churnlab
