#pragma once

#include "diffusion/network.h"
#include "synth/generator.h"

namespace churnlab {

inline constexpr int kLargestBatch = 1 << 20;
inline constexpr size_t kMostLayers = 16;
inline constexpr int kWidestLayer = 4096;

bool AreUsableLayers(const std::vector<int>& layers);

template <diffusion::Recipe kRecipe>
std::unique_ptr<Generator> FitDiffusion(const GeneratorTask& task);

template <diffusion::Recipe kRecipe>
std::unique_ptr<Generator> LoadDiffusion(const ModelReader& in, const Schema& schema);

}  // namespace churnlab
