#pragma once

#include <optional>

#include "math/graphical/junction_tree.h"

namespace churnlab {

// A distribution over discrete variables, in proportion to a product of tables.
struct MarkovField {
  std::vector<size_t> sizes{};
  // Scope i is variable i alone, for each variable. Larger scopes follow.
  std::vector<Scope> scopes{};
  std::vector<std::vector<double>> weights{};
};

struct NoisyCounts {
  std::vector<double> counts{};
  // The deviation of each count's noise.
  double sigma = 0;
};

// Fits the field whose marginals are nearest to noisy counts, in least squares weighted by their
// noise (McKenna, Sheldon and Miklau, 2019).
class FieldFitter {
 public:
  // Takes the counts of each variable alone.
  explicit FieldFitter(const std::vector<NoisyCounts>& singles);

  // Returns the scope's number. The field changes only with the next Improve.
  size_t Add(const Scope& scope, const NoisyCounts& measured);
  // Goes on from the last fit, for at most so many passes of inference.
  void Improve(int passes);

  [[nodiscard]] const MarkovField& field() const { return field_; }
  [[nodiscard]] const JunctionTree& tree() const { return tree_.value(); }
  // The best estimate of the number of rows; at least 1.
  [[nodiscard]] double rows() const;

 private:
  using Tables = std::vector<std::vector<double>>;

  void Record(const Scope& scope, const NoisyCounts& measured);
  // Makes the field that of these logs, and returns its loss. Sets the gradient by probability.
  double Assess(const Tables& logs, Tables& gradient);

  MarkovField field_;
  std::optional<JunctionTree> tree_;
  // By scope.
  std::vector<NoisyCounts> measured_;
  Tables logs_;
  double step_ = 0;
};

}  // namespace churnlab
