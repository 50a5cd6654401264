#pragma once

#include "models/privacy/private_model.h"
#include "models/synth/generator.h"

namespace churnlab {

// As summaries and files name it. It is chosen by an epsilon, and never by this name.
inline constexpr const char* kPrivateGenerator = "aim";

std::unique_ptr<Generator> MakePrivateGenerator(PrivateModel model);
std::unique_ptr<Generator> LoadPrivateGenerator(const ModelReader& in, const Schema& schema);

}  // namespace churnlab
