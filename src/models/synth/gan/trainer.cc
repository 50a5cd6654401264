#include "models/synth/gan/trainer.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

using nn::BatchNetwork;
using Gradients = BatchNetwork::Weights;

constexpr nn::AdamWStep kAdam{.count = 0,
                              .rate = 2e-4F,
                              .beta1 = 0.5F,
                              .beta2 = 0.9F,
                              .epsilon = 1e-3F,
                              .weight_decay = 1e-5F};

BatchNetwork Start(const std::vector<nn::Block>& blocks, BatchNetwork::Settings settings,
                   uint64_t seed, uint32_t which) {
  return {blocks, nn::InitialParameters(blocks, {seed, Purpose::kInitialWeights, which}), settings};
}

std::vector<std::vector<uint32_t>> RowsByOption(const GanLayout& layout, const GanRows& rows) {
  std::vector<std::vector<uint32_t>> lists(layout.options);
  for (size_t f = 0; f < rows.size(); ++f) {
    for (uint32_t row = 0; row < rows[f].size(); ++row)
      lists[layout.fields[f].first_option + rows[f][row].slot].push_back(row);
  }
  return lists;
}

std::vector<double> Logged(std::vector<double> counts) {
  for (double& count : counts) count = std::log1p(count);
  return counts;
}

// Of the discriminator's last features, over the batch.
struct Moments {
  Moments(BatchNetwork& network, size_t rows)
      : means(network.Width(network.depth() - 1)), deviations(means) {
    const auto count = static_cast<double>(rows);
    for (size_t row = 0; row < rows; ++row) {
      const float* features = network.Values(network.depth() - 1, row);
      for (size_t i = 0; i < means.size(); ++i) {
        means[i] += features[i];
        deviations[i] += double{features[i]} * features[i];
      }
    }
    for (size_t i = 0; i < means.size(); ++i) {
      means[i] /= count;
      deviations[i] = std::sqrt(std::max(deviations[i] / count - means[i] * means[i], 1e-12));
    }
  }

  std::vector<double> means;
  std::vector<double> deviations;
};

// The L1 gaps between the moments of the network's present features and the `real` ones.
double InformationLoss(BatchNetwork& network, size_t rows, const Moments& real,
                       std::vector<float>& by_features) {
  const Moments fake(network, rows);
  const size_t width = fake.means.size();
  std::vector<float> slopes(width), offsets(width);
  double loss = 0;
  for (size_t i = 0; i < width; ++i) {
    const double mean_gap = fake.means[i] - real.means[i];
    const double deviation_gap = fake.deviations[i] - real.deviations[i];
    loss += std::abs(mean_gap) + std::abs(deviation_gap);
    const double share = 1 / static_cast<double>(rows);
    const double slope = std::copysign(share / fake.deviations[i], deviation_gap);
    slopes[i] = static_cast<float>(slope);
    offsets[i] = static_cast<float>(std::copysign(share, mean_gap) - slope * fake.means[i]);
  }
  by_features.resize(rows * width);
  for (size_t row = 0; row < rows; ++row) {
    const float* features = network.Values(network.depth() - 1, row);
    for (size_t i = 0; i < width; ++i)
      by_features[row * width + i] = slopes[i] * features[i] + offsets[i];
  }
  return loss;
}

// Returns `weight` times the cross-entropy, and adds its gradient to `by_logits`.
double CrossEntropy(std::span<const float> logits, size_t truth, float weight, float* by_logits) {
  std::vector<float> shares(logits.begin(), logits.end());
  const double loss = Softmax(shares) - logits[truth];
  shares[truth] -= 1;
  for (const float share : shares) *by_logits++ += weight * share;
  return weight * loss;
}

}  // namespace

GanTrainer::GanTrainer(const GanLayout& layout, const GanRows& rows, std::span<const int> channels,
                       BatchNetwork::Settings settings, uint64_t seed)
    : generator(Start(layout.GeneratorBlocks(channels), settings, seed, 0)),
      discriminator(Start(layout.DiscriminatorBlocks(channels), settings, seed, 1)),
      layout_(layout),
      rows_(rows),
      size_(settings.rows),
      seed_(seed),
      rows_with_(RowsByOption(layout, rows)),
      picker_(layout, Logged(Counts())),
      conditions_(size_),
      batch_(size_ * layout.width) {
  if (layout.label) {
    classifier.emplace(
        Start(layout.ClassifierBlocks(layout.fields[*layout.label].slots), settings, seed, 2));
  }
}

std::vector<double> GanTrainer::Counts() const {
  std::vector<double> counts;
  for (const std::vector<uint32_t>& rows : rows_with_)
    counts.push_back(static_cast<double>(rows.size()));
  return counts;
}

// The two networks circle their equilibrium, so the last step's marginals are far off. The mean of
// the late generators lies near its centre.
std::vector<float> GanTrainer::Train(uint32_t steps, const std::function<void(double)>& progress) {
  constexpr uint32_t kSettlingBatches = 60;
  const uint32_t first_averaged = steps - (steps + 3) / 4;
  std::vector<float> mean = generator.Parameters();
  for (uint32_t step = 0; step < steps; ++step) {
    progress(static_cast<double>(step) / steps);
    Step(step);
    if (step < first_averaged) continue;
    const std::vector<float> latest = generator.Parameters();
    const float share = 1 / static_cast<float>(step - first_averaged + 1);
    for (size_t i = 0; i < mean.size(); ++i) mean[i] += share * (latest[i] - mean[i]);
  }
  // Its normalisation needs moments of its own.
  generator.SetParameters(mean);
  for (uint32_t batch = 0; batch < kSettlingBatches; ++batch) {
    progress(1 - 0.5 / steps);
    Generate(steps + batch, kForGenerator);
  }
  return generator.Parameters();
}

void GanTrainer::Step(uint32_t step) {
  DiscriminatorLoss(step);
  discriminator.Update(kAdam);
  GeneratorLoss(step);
  generator.Update(kAdam);
  if (!classifier) return;
  ClassifierLoss(step);
  classifier->Update(kAdam);
  AgreementLoss(step);
  generator.Update(kAdam);
}

void GanTrainer::TakeReal(uint32_t step) {
  const RandomStream stream = Stream(Purpose::kGanConditions, step, kForDiscriminator);
  std::ranges::fill(batch_, 0.0F);
  for (size_t i = 0; i < size_; ++i) {
    const auto [field, slot] = conditions_[i] = picker_.Pick(stream, i);
    const std::vector<uint32_t>& matches = rows_with_[layout_.fields[field].first_option + slot];
    const size_t row = matches[stream.Below(matches.size(), i, 2)];
    float* values = &batch_[i * layout_.width];
    for (size_t f = 0; f < rows_.size(); ++f) {
      if (layout_.fields[f].has_place) values[layout_.fields[f].first] = rows_[f][row].place;
      values[layout_.fields[f].first_slot() + rows_[f][row].slot] = 1;
    }
  }
}

void GanTrainer::Generate(uint32_t step, Draw draw) {
  const Draw inputs = std::min(draw, kForGenerator);
  for (size_t i = 0; i < size_; ++i) {
    conditions_[i] = picker_.Pick(Stream(Purpose::kGanConditions, step, inputs), i);
    WriteSeedRow(layout_, conditions_[i], Stream(Purpose::kGanNoise, step, inputs), i,
                 generator.Values(0, i));
  }
  generator.Forward({});
  for (size_t i = 0; i < size_; ++i) {
    layout_.Activate(generator.Values(generator.depth(), i),
                     Stream(Purpose::kGanGumbel, step, draw), i, &batch_[i * layout_.width]);
  }
}

void GanTrainer::Discriminate() {
  for (size_t i = 0; i < size_; ++i) {
    float* condition =
        std::copy_n(&batch_[i * layout_.width], layout_.width, discriminator.Values(0, i));
    std::fill_n(condition, layout_.options, 0.0F);
    condition[layout_.fields[conditions_[i].field].first_option + conditions_[i].slot] = 1;
  }
  discriminator.Forward({});
}

double GanTrainer::BeliefLoss(bool real) {
  constexpr double kFloor = 1e-4;
  const double sign = real ? 1 : -1;
  const auto count = static_cast<double>(size_);
  double loss = 0;
  for (size_t i = 0; i < size_; ++i) {
    const double logit = *discriminator.Values(discriminator.depth(), i);
    const double belief = 1 / (1 + std::exp(-sign * std::clamp(logit, -30.0, 30.0)));
    loss -= std::log(belief + kFloor) / count;
    *discriminator.ByValues(discriminator.depth(), i) =
        static_cast<float>(-sign * belief * (1 - belief) / (belief + kFloor) / count);
  }
  return loss;
}

double GanTrainer::ConditionLoss() {
  double loss = 0;
  for (size_t i = 0; i < size_; ++i) {
    const Field& field = layout_.fields[conditions_[i].field];
    loss += CrossEntropy({generator.Values(generator.depth(), i) + field.first_slot(), field.slots},
                         conditions_[i].slot, 1 / static_cast<float>(size_),
                         generator.ByValues(generator.depth(), i) + field.first_slot());
  }
  return loss;
}

double GanTrainer::LabelLoss(const RandomStream& dropout) {
  const Field& label = layout_.fields[*layout_.label];
  for (size_t i = 0; i < size_; ++i) {
    std::copy_n(&batch_[i * layout_.width], layout_.width, classifier->Values(0, i));
    std::fill_n(classifier->Values(0, i) + label.first, label.slots, 0.0F);
  }
  classifier->Forward(dropout);
  double loss = 0;
  for (size_t i = 0; i < size_; ++i) {
    const float* slots = &batch_[i * layout_.width + label.first];
    float* by_logits = classifier->ByValues(classifier->depth(), i);
    std::fill_n(by_logits, label.slots, 0.0F);
    loss += CrossEntropy({classifier->Values(classifier->depth(), i), label.slots},
                         std::max_element(slots, slots + label.slots) - slots,
                         1 / static_cast<float>(size_), by_logits);
  }
  return loss;
}

void GanTrainer::PassToGenerator(BatchNetwork& reader) {
  for (size_t i = 0; i < size_; ++i) {
    float* by_outputs = generator.ByValues(generator.depth(), i);
    std::fill_n(by_outputs, generator.Width(generator.depth()), 0.0F);
    layout_.ActivateBack(&batch_[i * layout_.width], reader.ByValues(0, i), by_outputs);
  }
}

double GanTrainer::DiscriminatorLoss(uint32_t step) {
  TakeReal(step);
  Discriminate();
  double loss = BeliefLoss(/*real=*/true);
  discriminator.Backward(Gradients::kReplace, /*to_input=*/false);
  Generate(step, kForDiscriminator);
  Discriminate();
  loss += BeliefLoss(/*real=*/false);
  discriminator.Backward(Gradients::kAdd, /*to_input=*/false);
  return loss;
}

double GanTrainer::GeneratorLoss(uint32_t step) {
  TakeReal(step);
  Discriminate();
  const Moments real(discriminator, size_);
  Generate(step, kForGenerator);
  Discriminate();
  std::vector<float> by_features;
  double loss =
      BeliefLoss(/*real=*/true) + InformationLoss(discriminator, size_, real, by_features);
  discriminator.Backward(Gradients::kIgnore, /*to_input=*/true, by_features);
  PassToGenerator(discriminator);
  loss += ConditionLoss();
  generator.Backward(Gradients::kReplace, /*to_input=*/false);
  return loss;
}

double GanTrainer::ClassifierLoss(uint32_t step) {
  TakeReal(step);
  const double loss = LabelLoss(Stream(Purpose::kGanDropout, step, kForDiscriminator));
  classifier->Backward(Gradients::kReplace, /*to_input=*/false);
  return loss;
}

double GanTrainer::AgreementLoss(uint32_t step) {
  Generate(step, kForAgreement);
  const double loss = LabelLoss(Stream(Purpose::kGanDropout, step, kForAgreement));
  classifier->Backward(Gradients::kIgnore, /*to_input=*/true);
  const Field& label = layout_.fields[*layout_.label];
  for (size_t i = 0; i < size_; ++i)
    std::fill_n(classifier->ByValues(0, i) + label.first, label.slots, 0.0F);
  PassToGenerator(*classifier);
  generator.Backward(Gradients::kReplace, /*to_input=*/false);
  return loss;
}

}  // namespace churnlab
