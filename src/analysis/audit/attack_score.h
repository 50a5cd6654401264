#pragma once

#include <cmath>
#include <cstddef>

namespace churnlab {

// A figure and its standard error.
struct AttackScore {
  double value = 0;
  double error = 0;

  // Whether it is above `limit`, and more than so many `errors` above what `fresh` real rows score.
  [[nodiscard]] bool Exceeds(double limit, double fresh, double errors = 3) const {
    return value > limit && value > fresh + errors * error;
  }
};

// The share of hits among some rows less that among their control, with the pooled error.
inline AttackScore ExtraShare(size_t hits, size_t rows, size_t control_hits, size_t control_rows) {
  const auto share = [](size_t part, size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const double pooled = share(hits + control_hits, rows + control_rows);
  return {share(hits, rows) - share(control_hits, control_rows),
          std::sqrt(pooled * (1 - pooled) * (share(1, rows) + share(1, control_rows)))};
}

// Counts the training customers (members) and the others whom an attack tried, and whom it hit.
struct Hits {
  size_t members = 0;
  size_t member_hits = 0;
  size_t others = 0;
  size_t other_hits = 0;

  void Add(bool member, bool hit) {
    ++(member ? members : others);
    (member ? member_hits : other_hits) += hit ? 1 : 0;
  }
  [[nodiscard]] double MemberRate() const;
  [[nodiscard]] double OtherRate() const;
  // How likely so many hits on members are if the rows owe nothing to who was a member: Fisher's
  // exact test.
  [[nodiscard]] double Chance() const;
};

// A finding with less chance than this is not put down to luck.
inline constexpr double kBeyondChance = 1e-3;

}  // namespace churnlab
