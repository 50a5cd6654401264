#pragma once

#include "synth/generator.h"

namespace churnlab {

std::unique_ptr<Generator> FitCtabGan(const GeneratorTask& task);
std::unique_ptr<Generator> LoadCtabGan(const ModelReader& in, const Schema& schema);
int CtabGanSteps(const GeneratorOptions& options, size_t rows);

}  // namespace churnlab
