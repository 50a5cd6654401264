#pragma once

#include <optional>
#include <span>
#include <vector>

#include "math/nn/batch_network.h"

namespace churnlab {

// Where one column lies in a row of floats: a number's place within its mode, if it has one, and
// then a one-hot of its slots.
struct Field {
  size_t first;
  bool has_place;
  size_t slots;
  // Where its slots start in the condition vector, whose "options" are all the fields' slots.
  size_t first_option;

  [[nodiscard]] size_t first_slot() const { return first + (has_place ? 1 : 0); }
};

// CTAB-GAN's rows, and the three networks that they call for (Zhao, Kunar, Birke and Chen, 2021).
struct GanLayout {
  static constexpr size_t kNoise = 100;
  // The discriminator's largest square holds a row and its condition.
  static constexpr size_t kMostValues = size_t{32} * 32;

  void Add(bool has_place, size_t slots);

  // `channels` are those of the convolutions, from the row inwards. A small square uses fewer.
  [[nodiscard]] std::vector<nn::Block> GeneratorBlocks(std::span<const int> channels) const;
  [[nodiscard]] std::vector<nn::Block> DiscriminatorBlocks(std::span<const int> channels) const;
  // It reads a row whose label is zeroed, and gives a logit for each of the label's slots.
  [[nodiscard]] std::vector<nn::Block> ClassifierBlocks(size_t classes) const;

  // The generator's outputs as a row: tanh for places, and a Gumbel-softmax over each field's
  // slots.
  void Activate(const float* outputs, const RandomStream& gumbel, uint64_t row,
                float* values) const;
  // Turns the gradient with respect to those values into that with respect to the outputs.
  void ActivateBack(const float* values, const float* by_values, float* by_outputs) const;

  std::vector<Field> fields;
  // The target's field.
  std::optional<size_t> label;
  // The floats in a row, and in the condition vector.
  size_t width = 0;
  size_t options = 0;
};

// A slot that a row is asked to have.
struct Condition {
  size_t field;
  size_t slot;
};

// Picks a field evenly, and then one of its slots by weight.
class ConditionPicker {
 public:
  // `weights` are by option.
  ConditionPicker(const GanLayout& layout, std::vector<double> weights);
  [[nodiscard]] Condition Pick(const RandomStream& stream, uint64_t row) const;

 private:
  const GanLayout& layout_;
  // Summed within each field.
  std::vector<double> running_;
};

// Writes the generator's input: kNoise normal draws, and then the condition as a one-hot.
void WriteSeedRow(const GanLayout& layout, Condition condition, const RandomStream& noise,
                  uint64_t row, float* input);

// In place. Returns the log of the sum of the exponentials.
float Softmax(std::span<float> logits);

}  // namespace churnlab
