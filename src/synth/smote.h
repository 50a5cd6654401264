#pragma once

#include "synth/generator.h"

// SMOTE-NC (Chawla, Bowyer, Hall and Kegelmeyer, 2002), for every class. Its model is the real
// rows.
namespace churnlab {

std::unique_ptr<Generator> FitSmote(const GeneratorTask& task);
std::unique_ptr<Generator> LoadSmote(const ModelReader& in, const Schema& schema);

}  // namespace churnlab
