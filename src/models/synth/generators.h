#pragma once

#include "models/synth/generator.h"

// Every generator: its name, and its functions to fit, to load and to plan its training steps. A
// new one is a source file that defines them, and a line here.
#define CHURNLAB_GENERATORS(ADD)                                \
  ADD("diffusion", FitDiffusion, LoadDiffusion, DiffusionSteps) \
  ADD("tabddpm", FitTabDdpm, LoadTabDdpm, TabDdpmSteps)         \
  ADD("smote", FitSmote, LoadSmote, NoSteps)                    \
  ADD("ctabgan", FitCtabGan, LoadCtabGan, CtabGanSteps)

namespace churnlab {

using GeneratorFit = std::unique_ptr<Generator>(const GeneratorTask& task);
using GeneratorLoad = std::unique_ptr<Generator>(const ModelReader& in, const Schema& schema);
// As PlannedSteps. It refuses options that this generator cannot take.
using GeneratorSteps = int(const GeneratorOptions& options, size_t rows);

#define CHURNLAB_DECLARE(name, fit, load, steps) \
  GeneratorFit fit;                              \
  GeneratorLoad load;                            \
  GeneratorSteps steps;
CHURNLAB_GENERATORS(CHURNLAB_DECLARE)
#undef CHURNLAB_DECLARE

}  // namespace churnlab
