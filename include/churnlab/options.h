#pragma once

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

struct TrainOptions {
  std::string classifier = "stack";
  std::string strategy = "real";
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
