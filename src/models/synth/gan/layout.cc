#include "models/synth/gan/layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random/normal.h"

namespace churnlab {
namespace {

using nn::Block;
using nn::Image;

constexpr float kTemperature = 0.2F;
constexpr float kLeak = 0.2F;

// The smallest square that holds the values, and then the image after each convolution.
std::vector<Image> Pyramid(size_t values, std::span<const int> channels) {
  size_t side = 4;
  while (side * side < values) side += std::min<size_t>(side, 8);
  std::vector<Image> images = {{side, 1}};
  for (const int count : channels) {
    if (images.back().side <= 3) break;
    images.push_back({images.back().side / 2, static_cast<size_t>(count)});
  }
  return images;
}

}  // namespace

float Softmax(std::span<float> logits) {
  const float largest = *std::ranges::max_element(logits);
  float total = 0;
  // The floor keeps products of these clear of subnormals, which are slow.
  for (float& logit : logits) total += logit = std::exp(std::max(logit - largest, -30.0F));
  for (float& share : logits) share /= total;
  return largest + std::log(total);
}

void GanLayout::Add(bool has_place, size_t slots) {
  fields.push_back({width, has_place, slots, options});
  width = fields.back().first_slot() + slots;
  options += slots;
}

std::vector<Block> GanLayout::GeneratorBlocks(std::span<const int> channels) const {
  const std::vector<Image> images = Pyramid(width, channels);
  std::vector<Block> blocks = {{{nn::Link::kFull, {1, kNoise + options}, images.back()}, true, 0}};
  for (size_t i = images.size() - 1; i > 1; --i)
    blocks.push_back({{nn::Link::kDoubling, images[i], images[i - 1]}, true, 0});
  blocks.push_back({{nn::Link::kDoubling, images[1], images[0]}});
  return blocks;
}

std::vector<Block> GanLayout::DiscriminatorBlocks(std::span<const int> channels) const {
  const std::vector<Image> images = Pyramid(width + options, channels);
  std::vector<Block> blocks;
  for (size_t i = 1; i < images.size(); ++i)
    blocks.push_back({{nn::Link::kHalving, images[i - 1], images[i]}, true, kLeak});
  blocks.push_back({{nn::Link::kFull, images.back(), {1, 1}}});
  return blocks;
}

std::vector<Block> GanLayout::ClassifierBlocks(size_t classes) const {
  constexpr size_t kHidden = 256;
  std::vector<Block> blocks;
  size_t inputs = width;
  for (const size_t outputs : {kHidden, kHidden, kHidden, kHidden, classes}) {
    const bool hidden = blocks.size() < 4;
    blocks.push_back({.map = {nn::Link::kFull, {1, inputs}, {1, outputs}},
                      .leak = hidden ? kLeak : 1,
                      .drops = hidden,
                      .spread = 1 / std::sqrt(3 * static_cast<float>(inputs))});
    inputs = outputs;
  }
  return blocks;
}

// Jang, Gu and Poole (2017), eq. 2.
void GanLayout::Activate(const float* outputs, const RandomStream& gumbel, uint64_t row,
                         float* values) const {
  for (const Field& field : fields) {
    if (field.has_place) values[field.first] = std::tanh(outputs[field.first]);
    for (size_t i = field.first_slot(); i < field.first_slot() + field.slots; ++i)
      values[i] = (outputs[i] - std::log(-std::log(gumbel.Uniform(row, i)))) / kTemperature;
    Softmax({values + field.first_slot(), field.slots});
  }
}

void GanLayout::ActivateBack(const float* values, const float* by_values, float* by_outputs) const {
  for (const Field& field : fields) {
    const size_t first = field.first_slot();
    if (field.has_place) {
      by_outputs[field.first] =
          by_values[field.first] * (1 - values[field.first] * values[field.first]);
    }
    const float mean =
        std::inner_product(values + first, values + first + field.slots, by_values + first, 0.0F);
    for (size_t i = first; i < first + field.slots; ++i)
      by_outputs[i] = values[i] * (by_values[i] - mean) / kTemperature;
  }
}

ConditionPicker::ConditionPicker(const GanLayout& layout, std::vector<double> weights)
    : layout_(layout), running_(std::move(weights)) {
  for (const Field& field : layout.fields) {
    double* first = &running_[field.first_option];
    std::partial_sum(first, first + field.slots, first);
  }
}

Condition ConditionPicker::Pick(const RandomStream& stream, uint64_t row) const {
  const size_t field = stream.Below(layout_.fields.size(), row);
  const double* first = &running_[layout_.fields[field].first_option];
  const double* last = first + layout_.fields[field].slots - 1;
  return {field, static_cast<size_t>(std::upper_bound(first, last, *last * stream.Uniform(row, 1)) -
                                     first)};
}

void WriteSeedRow(const GanLayout& layout, Condition condition, const RandomStream& noise,
                  uint64_t row, float* input) {
  for (uint32_t i = 0; i < GanLayout::kNoise; ++i) *input++ = DrawNormal(noise, row, i);
  std::fill_n(input, layout.options, 0.0F);
  input[layout.fields[condition.field].first_option + condition.slot] = 1;
}

}  // namespace churnlab
