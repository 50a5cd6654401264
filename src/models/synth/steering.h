#pragma once

#include "models/synth/row_codec.h"

namespace churnlab {

// Turns conditions into the label, levels and bins that a network is told before it draws a row.
// Each choice is as likely as the network finds it, given those before.
class Steering {
 public:
  // Refuses a condition that no row can meet. A number without bins is passed over.
  Steering(const RowCodec& codec, const diffusion::Network& network, std::span<const float> weights,
           std::span<const RowCondition> conditions);

  [[nodiscard]] std::vector<RowWish> Wishes(RowRange rows, uint64_t seed) const;

 private:
  std::vector<RowWish> wishes_;
  // By wish, its weight and those of all before it.
  std::vector<double> running_weights_;
};

}  // namespace churnlab
