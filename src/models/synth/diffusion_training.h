#pragma once

#include "math/diffusion/engine.h"
#include "models/synth/generator.h"

namespace churnlab {

// Trains the engine on `rows`, which encode the task's rows, by the recipe and the task's options.
// Returns the number of steps taken.
int TrainDiffusion(diffusion::Engine& engine, const diffusion::NetworkSpec& spec,
                   const diffusion::TrainingRows& rows, const GeneratorTask& task);

}  // namespace churnlab
