#pragma once

#include "math/diffusion/cpu/tile.h"

// The arithmetic of diffusion on one tile, with the vector instructions chosen at run time.
namespace churnlab::diffusion::cpu {

// kSinusoids x kTileTimes features of the tile's times.
void EmbedTimes(const TileLevels& levels, nn::OperandView sinusoids);

// From the clean rows, fills `noisy` and `targets`.
void AddNoise(const RandomStream& stream, uint64_t first_row, Tile& tile);

// Replaces `output` with the gradient of the tile's share of the loss, and returns that share.
double TakeLoss(Tile& tile);

// StartSampling fills `noisy` and `codes` with pure noise; where levels are masked, `codes` must
// hold the given ones. StepBack denoises them by one step, given `output`.
void StartSampling(const RandomStream& stream, uint64_t first_row, Tile& tile);
void StepBack(const RandomStream& stream, uint64_t first_row, const NoiseLevel& level, Tile& tile);

}  // namespace churnlab::diffusion::cpu
