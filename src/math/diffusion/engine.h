#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "math/diffusion/network.h"

namespace churnlab::diffusion {

// A masked category has no level set in its one-hot: Austin et al. (2021).
inline constexpr int kMasked = -1;

// Rows to learn from, row-major: `lower` and `upper` are rows x numbers, `codes` rows x categories.
// A number is an interval of its column's CDF: each batch draws u from the interval, and learns the
// normal quantile of u. The whole interval, from 0 to 1, is a number that means nothing, as a
// blank's does. It is trained towards its mean velocity, 0, so that it adds no noise to the loss.
struct TrainingRows {
  std::vector<float> lower;
  std::vector<float> upper;
  std::vector<int32_t> codes;
  std::vector<int32_t> labels;

  [[nodiscard]] size_t size() const { return labels.size(); }
};

// The seed and the step decide a batch's rows, times and noise: see draws.h.
struct Batch {
  uint64_t seed = 0;
  uint32_t step = 0;
  size_t size = 0;
  // Cycle through the rows, instead of drawing them at random.
  bool in_order = false;
};

// One step of AdamW (Loshchilov and Hutter 2019).
struct Update {
  // From 1, for the bias correction.
  int count = 1;
  float rate = 0.001F;
  float beta1 = 0.9F;
  float beta2 = 0.999F;
  float epsilon = 1e-8F;
  float weight_decay = 0;
};

struct SampleRequest {
  uint64_t seed = 0;
  // A row depends on the seed, its number, its label and its given levels, and on nothing else.
  uint64_t first_row = 0;
  // One for each row wanted.
  std::span<const int32_t> labels;
  int steps = 0;
  // If given, called between steps from any thread. Returning true abandons the request.
  std::function<bool()> stop{};
  // Empty, or rows x categories: the level that each must have, or kMasked. Only for kDiffusion.
  std::span<const int32_t> given{};
  // As in SamplingLevels.
  double crowding = 1;
};

// Rows x numbers, as standard normal quantiles, and rows x categories. Both are row-major.
struct Samples {
  std::vector<float> numbers;
  std::vector<int32_t> codes;
};

// Trains and runs a Network. Not for use by two threads at once.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual void SetWeights(std::span<const float> weights) = 0;
  [[nodiscard]] virtual std::vector<float> Weights() const = 0;

  // The batch's mean loss, and its gradient by weight.
  [[nodiscard]] virtual double Loss(const TrainingRows& rows, const Batch& batch) = 0;
  [[nodiscard]] virtual std::vector<float> Gradient(const TrainingRows& rows,
                                                    const Batch& batch) = 0;
  virtual void Train(const TrainingRows& rows, const Batch& batch, const Update& update) = 0;

  [[nodiscard]] virtual Samples Sample(const SampleRequest& request) = 0;
};

}  // namespace churnlab::diffusion
