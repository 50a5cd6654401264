#include "math/diffusion/reference/reference_engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random/normal.h"
#include "math/diffusion/draws.h"
#include "math/diffusion/reference/categorical.h"
#include "math/diffusion/reference/denoiser.h"
#include "math/diffusion/schedule.h"

namespace churnlab::diffusion {
namespace reference {
namespace {

struct Row {
  Vector numbers;
  std::vector<int> codes;
  // For sampling: the numbers' output a step ago, and the uniform for TurnOffset.
  Vector past_output;
  float turn = 0;
};

class ReferenceEngine final : public Engine {
 public:
  explicit ReferenceEngine(Network network)
      : network_(std::move(network)),
        weights_(network_.parameters()),
        mean_(weights_),
        square_(weights_) {}

  void SetWeights(std::span<const float> weights) override {
    weights_.assign(weights.begin(), weights.end());
  }

  [[nodiscard]] std::vector<float> Weights() const override {
    return {weights_.begin(), weights_.end()};
  }

  double Loss(const TrainingRows& rows, const Batch& batch) override {
    double loss = 0;
    for (size_t i = 0; i < batch.size; ++i) loss += RowLoss(rows, batch, i, nullptr);
    return loss;
  }

  std::vector<float> Gradient(const TrainingRows& rows, const Batch& batch) override {
    Vector gradient(weights_.size());
    for (size_t i = 0; i < batch.size; ++i) RowLoss(rows, batch, i, &gradient);
    return {gradient.begin(), gradient.end()};
  }

  void Train(const TrainingRows& rows, const Batch& batch, const Update& update) override {
    const std::vector<float> gradient = Gradient(rows, batch);
    const double beta1 = update.beta1;
    const double beta2 = update.beta2;
    for (size_t i = 0; i < weights_.size(); ++i) {
      mean_[i] = beta1 * mean_[i] + (1 - beta1) * gradient[i];
      square_[i] = beta2 * square_[i] + (1 - beta2) * gradient[i] * gradient[i];
      const double mean = mean_[i] / (1 - std::pow(beta1, update.count));
      const double spread = std::sqrt(square_[i] / (1 - std::pow(beta2, update.count)));
      weights_[i] -=
          update.rate * (mean / (spread + update.epsilon) + update.weight_decay * weights_[i]);
    }
  }

  Samples Sample(const SampleRequest& request) override {
    const std::vector<NoiseLevel> levels =
        SamplingLevels(spec().recipe, request.steps, request.crowding);
    Samples samples;
    for (size_t i = 0; i < request.labels.size(); ++i) {
      const uint64_t number = request.first_row + i;
      Row row = PureNoise(SamplingNoise(request, 0), number);
      if (!request.given.empty())
        std::ranges::copy(request.given.subspan(i * row.codes.size(), row.codes.size()),
                          row.codes.begin());
      for (size_t step = 0; step < levels.size(); ++step) {
        if (request.stop && request.stop()) return samples;
        StepBack(levels[step], request.labels[i], SamplingNoise(request, step + 1), number, row);
      }
      samples.numbers.insert(samples.numbers.end(), row.numbers.begin(), row.numbers.end());
      samples.codes.insert(samples.codes.end(), row.codes.begin(), row.codes.end());
    }
    return samples;
  }

 private:
  [[nodiscard]] const NetworkSpec& spec() const { return network_.spec; }
  [[nodiscard]] bool paper() const { return spec().recipe == Recipe::kTabDdpm; }

  [[nodiscard]] Vector Flatten(const Row& row) const {
    Vector flat = row.numbers;
    for (size_t c = 0; c < row.codes.size(); ++c) {
      const Vector one_hot = row.codes[c] == kMasked ? Vector(spec().levels[c])
                                                     : OneHot(row.codes[c], spec().levels[c]);
      flat.insert(flat.end(), one_hot.begin(), one_hot.end());
    }
    return flat;
  }

  // One row's share of the batch's loss. Adds its share of the gradient, if asked.
  double RowLoss(const TrainingRows& rows, const Batch& batch, size_t position,
                 Vector* gradient) const {
    const size_t numbers = spec().numbers;
    const size_t categories = spec().levels.size();
    const size_t row = BatchRow(batch, position, rows.size());
    const NoiseLevel level = TrainingLevel(spec().recipe, BatchTime(batch, position));
    const DrawIndex index(spec());
    const auto uniform = [&](uint32_t i) { return TrainingNoise(batch).Uniform(position, i); };

    Row noisy;
    Vector targets;
    for (size_t n = 0; n < numbers; ++n) {
      const double lower = rows.lower[row * numbers + n];
      const float width = rows.upper[row * numbers + n] - rows.lower[row * numbers + n];
      const double u = lower + (rows.upper[row * numbers + n] - lower) * uniform(index.Tie(n));
      const double clean =
          NormalQuantile(std::clamp<double>(u, kProbabilityMargin, 1 - kProbabilityMargin));
      const double noise = NormalQuantile(uniform(DrawIndex::NumberNoise(n)));
      noisy.numbers.push_back(level.signal * clean + level.noise * noise);
      targets.push_back(paper()     ? noise
                        : width < 1 ? level.signal * noise - level.noise * clean
                                    : 0);
    }
    const int32_t* codes = rows.codes.data() + row * categories;
    for (size_t c = 0; c < categories; ++c) {
      const double draw = uniform(index.CategoryNoise(c));
      if (paper()) {
        noisy.codes.push_back(
            DrawLevel(Noised(OneHot(codes[c], spec().levels[c]), level.now), draw));
      } else {
        const float fixed = index.FixedShownShare(c);
        noisy.codes.push_back(draw < (fixed >= 0 ? fixed : level.now.keep) ? codes[c] : kMasked);
      }
    }

    const DenoiserPass pass(network_, weights_, Flatten(noisy), level.time, rows.labels[row]);
    double loss = 0;
    Vector by_output;
    for (size_t n = 0; n < numbers; ++n) {
      const double weight = 1 / static_cast<double>(batch.size * numbers);
      const double error = pass.output()[n] - targets[n];
      loss += weight * error * error;
      by_output.push_back(weight * 2 * error);
    }
    for (size_t c = 0; c < categories; ++c) {
      // A level that is shown leaves nothing to learn.
      const double scale = paper() ? kPaperTimeSteps : noisy.codes[c] == kMasked ? 1 : 0;
      const bool counts = !index.IsHint(c) || level.now.keep < kMostKeptForHints;
      const double weight =
          counts ? scale * index.LossShare(c) / static_cast<double>(batch.size) : 0;
      const auto logits = std::span(pass.output()).subspan(by_output.size(), spec().levels[c]);
      const ColumnLoss column = paper()
                                    ? PosteriorDivergence(logits, codes[c], noisy.codes[c], level)
                                    : CrossEntropy(logits, codes[c]);
      loss += weight * column.value;
      for (const double slope : column.gradient) by_output.push_back(weight * slope);
    }
    if (gradient != nullptr) pass.Backward(by_output, *gradient);
    return loss;
  }

  [[nodiscard]] Row PureNoise(const RandomStream& stream, uint64_t number) const {
    const DrawIndex index(spec());
    Row row;
    for (size_t n = 0; n < spec().numbers; ++n) {
      row.numbers.push_back(NormalQuantile(stream.Uniform(number, DrawIndex::NumberNoise(n))));
    }
    for (size_t c = 0; c < spec().levels.size(); ++c) {
      const Vector even(spec().levels[c], 1.0 / spec().levels[c]);
      row.codes.push_back(paper() ? DrawLevel(even, stream.Uniform(number, index.CategoryNoise(c)))
                                  : kMasked);
    }
    row.past_output.resize(spec().numbers);
    row.turn = stream.Uniform(number, index.CategoryNoise(0));
    return row;
  }

  void StepBack(const NoiseLevel& level, size_t label, const RandomStream& stream, uint64_t number,
                Row& row) const {
    const DrawIndex index(spec());
    const DenoiserPass pass(network_, weights_, Flatten(row), level.time, label);
    for (size_t n = 0; n < spec().numbers; ++n) {
      const double noise = NormalQuantile(stream.Uniform(number, DrawIndex::NumberNoise(n)));
      double output = pass.output()[n];
      if (paper()) {
        // Unlike TabDDPM's code, hold the implied x_0 to the range that it was trained on. The
        // first steps magnify errors thirtyfold, which throws a briefly trained network far off.
        const double reach = level.signal * kLargestClean;
        output = std::clamp(output, (row.numbers[n] - reach) / level.noise,
                            (row.numbers[n] + reach) / level.noise);
      }
      row.numbers[n] = std::clamp<double>(level.carry * row.numbers[n] + level.pull * output +
                                              level.lag * row.past_output[n] + level.jitter * noise,
                                          -kLargestNumber, kLargestNumber);
      row.past_output[n] = output;
    }
    size_t offset = spec().numbers;
    for (size_t c = 0; c + index.hints < row.codes.size(); ++c) {
      const double draw = stream.Uniform(number, index.CategoryNoise(c));
      const Vector clean = Softmax(std::span(pass.output()).subspan(offset, spec().levels[c]));
      offset += clean.size();
      if (paper()) {
        row.codes[c] = DrawLevel(Posterior(clean, row.codes[c], level), draw);
      } else if (row.codes[c] == kMasked &&
                 std::fmod(row.turn + TurnOffset(c), 1.0F) < level.earlier.keep) {
        row.codes[c] = DrawLevel(clean, draw);
      }
    }
  }

  Network network_;
  Vector weights_;
  // AdamW's running means of the gradient and of its square.
  Vector mean_;
  Vector square_;
};

}  // namespace
}  // namespace reference

std::unique_ptr<Engine> MakeReferenceEngine(const Network& network) {
  return std::make_unique<reference::ReferenceEngine>(network);
}

}  // namespace churnlab::diffusion
