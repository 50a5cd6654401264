#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "models/synth/gan/layout.h"
#include "models/synth/gan/mode_codec.h"

namespace churnlab {

// The encoded training rows, by field and then by row.
using GanRows = std::vector<std::vector<ModeCodec::Code>>;

// CTAB-GAN's three networks, and the four updates of a step.
class GanTrainer {
 public:
  GanTrainer(const GanLayout& layout, const GanRows& rows, std::span<const int> channels,
             nn::BatchNetwork::Settings settings, uint64_t seed);

  // By option, the training rows that have it.
  [[nodiscard]] std::vector<double> Counts() const;
  // Returns the generator's parameters. `progress` is called before each step.
  std::vector<float> Train(uint32_t steps, const std::function<void(double)>& progress);

  // Each returns a loss, and leaves its gradient in the network that it trains.
  double DiscriminatorLoss(uint32_t step);
  // Fooling the discriminator, obeying the condition, and matching the moments of real features.
  double GeneratorLoss(uint32_t step);
  // These need a label. The second trains the generator to give rows the labels that they suggest.
  double ClassifierLoss(uint32_t step);
  double AgreementLoss(uint32_t step);

  nn::BatchNetwork generator;
  nn::BatchNetwork discriminator;
  std::optional<nn::BatchNetwork> classifier;

 private:
  // A step draws conditions and noise twice, and Gumbel noise three times.
  enum Draw : uint32_t { kForDiscriminator, kForGenerator, kForAgreement, kDraws };

  [[nodiscard]] RandomStream Stream(Purpose purpose, uint32_t step, Draw draw) const {
    return {seed_, purpose, step * kDraws + draw};
  }
  void Step(uint32_t step);
  // These fill `conditions_` and `batch_`.
  void TakeReal(uint32_t step);
  void Generate(uint32_t step, Draw draw);
  void Discriminate();
  // The mean of -log(the discriminator's belief that the batch is real, or that it is not).
  double BeliefLoss(bool real);
  double ConditionLoss();
  double LabelLoss(const RandomStream& dropout);
  // Takes the gradient at `reader`'s input back to the generator's outputs.
  void PassToGenerator(nn::BatchNetwork& reader);

  const GanLayout& layout_;
  const GanRows& rows_;
  size_t size_;
  uint64_t seed_;
  // By option.
  std::vector<std::vector<uint32_t>> rows_with_;
  ConditionPicker picker_;
  std::vector<Condition> conditions_;
  std::vector<float> batch_;
};

}  // namespace churnlab
