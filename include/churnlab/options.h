#pragma once

#include <optional>
#include <string>
#include <vector>

namespace churnlab {

// Overrules the guesses about what each column is for. Empty means guess.
struct RoleOptions {
  std::string target{};
  // The target's value for a customer who left.
  std::string positive{};
  std::string id{};
  // Rows with the same value in this column stay on one side of every split.
  std::string group{};
  // Validate on the latest periods of this column, having trained on the earlier ones.
  std::string time{};
  std::vector<std::string> drop{};
  // Columns to use as features whatever screening makes of them.
  std::vector<std::string> keep{};
};

// From one column to another.
struct Arc {
  std::string from{};
  std::string to{};

  bool operator==(const Arc&) const = default;
};

struct NetworkOptions {
  // Empty, or "modeler": the structure "pc", and bins of equal width.
  std::string preset{};
  // Empty means the preset's, else "blanket" with a target and "hill-climb" without.
  std::string structure{};
  // Tests of independence: "g2" or "pearson", their level, and the most that "pc" conditions on.
  std::string test = "g2";
  double alpha = 0.01;
  int max_conditions = 5;
  // What hill climbing raises: "bdeu" or "bic".
  std::string network_score = "bdeu";
  // The weight, in rows, of each table's prior.
  double prior = 2;
  // Unset means 5.
  std::optional<int> bins{};
  std::vector<Arc> require{};
  std::vector<Arc> forbid{};
  // Samples for measuring how sure the structure is. Unset means up to 100 for "blanket".
  std::optional<int> bootstrap{};

  bool operator==(const NetworkOptions&) const = default;
};

struct TrainOptions {
  std::string classifier = "stack";
  std::string strategy = "real";
  // For the classifiers that are networks, and for Analyze's account of what drives churn.
  NetworkOptions network{};
};

// Zero or empty means the generator's own default.
struct GeneratorOptions {
  std::string generator = "diffusion";
  int steps = 0;
  int batch = 0;
  std::vector<int> layers{};
  std::string device = "auto";
};

struct SampleOptions {
  size_t rows = 0;
  // Zero means the generator's own default.
  int sampling_steps = 0;
};

struct AnalyzeOptions {
  RoleOptions roles{};
  TrainOptions train{};
  GeneratorOptions generator{};
};

}  // namespace churnlab
