#include "models/bayes/learning/structure/family_score.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace churnlab {
namespace {

// Unlike std::lgamma, it writes no global.
double LogGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

// Adds up a score from a family's counts. BDeu (Heckerman, Geiger and Chickering, 1995) has an
// equivalent sample size of 1.
class Tally {
 public:
  Tally(Score score, size_t states, double settings)
      : bdeu_(score == Score::kBdeu),
        parameters_(settings * static_cast<double>(states - 1)),
        cell_(1 / (settings * static_cast<double>(states))),
        setting_(1 / settings) {}

  void AddCell(size_t count) { sum_ += Term(count, cell_); }
  void AddSetting(size_t count) {
    sum_ -= Term(count, setting_);
    rows_ += count;
    seen_ += count > 0 ? 1 : 0;
  }
  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] size_t seen_settings() const { return seen_; }
  [[nodiscard]] double Total() const {
    return bdeu_ || rows_ == 0 ? sum_ : sum_ - parameters_ * std::log(rows_) / 2;
  }

 private:
  struct Prior {
    explicit Prior(double count) : weight(count), log_gamma(LogGamma(count)) {}
    double weight;
    double log_gamma;
    // The terms of small counts, or 0 until one is met.
    std::array<double, 32> known{};
  };

  [[nodiscard]] double Term(size_t count, Prior& prior) const {
    if (count == 0) return 0;
    if (!bdeu_) return CountTimesLog(count);
    double unkept = 0;
    double& term = count < prior.known.size() ? prior.known[count] : unkept;
    if (term == 0) term = LogGamma(prior.weight + static_cast<double>(count)) - prior.log_gamma;
    return term;
  }

  bool bdeu_;
  double parameters_;
  Prior cell_;
  Prior setting_;
  double sum_ = 0;
  size_t rows_ = 0;
  size_t seen_ = 0;
};

}  // namespace

FamilyScorer::FamilyScorer(const Search& search, size_t child, const NodeList& parents)
    : search_(search), states_(search.data[child].states), strata_(search.data, child, parents) {
  for (const size_t parent : parents) settings_ *= static_cast<double>(search.data[parent].states);
}

double FamilyScorer::Gain(std::optional<size_t> extra) const {
  ++search_.tests;
  // Past this the priors would vanish.
  constexpr double kMostSettings = 1e250;
  const double settings = settings_ * static_cast<double>(extra ? search_.data[*extra].states : 1);
  Tally family(search_.settings.score, states_, std::min(settings, kMostSettings));
  std::vector<size_t> marginal(states_);
  const auto add = [&](const Strata::Crosstab& table) {
    for (size_t state = 0; state < table.other_states; ++state) {
      size_t rows = 0;
      for (size_t cell = 0; cell < table.cells(); ++cell) {
        const size_t count = table.At(cell, state);
        family.AddCell(count);
        marginal[table.subject_states[cell]] += count;
        rows += count;
      }
      family.AddSetting(rows);
    }
  };
  if (extra) {
    strata_.ForEachCrosstab(*extra, add);
  } else {
    strata_.ForEachStratum(add);
  }
  Tally alone(search_.settings.score, states_, 1);
  for (const size_t count : marginal) alone.AddCell(count);
  alone.AddSetting(std::accumulate(marginal.begin(), marginal.end(), size_t{0}));
  const double gain = family.Total() - alone.Total();
  // Parents that give nearly every row a setting of its own cost BDeu nothing, however unrelated.
  constexpr size_t kManySettings = 10;
  constexpr size_t kLeastRowsPerSetting = 3;
  if (family.seen_settings() < kManySettings ||
      family.rows() >= kLeastRowsPerSetting * family.seen_settings())
    return gain;
  return std::min(gain, 0.0) - static_cast<double>(family.rows());
}

}  // namespace churnlab
