#pragma once

#include <memory>

#include "math/diffusion/engine.h"
#include "math/nn/matmul.h"

namespace churnlab::diffusion {

// The engine that the commands use. Its results do not depend on `threads`.
std::unique_ptr<Engine> MakeCpuEngine(const Network& network, int threads,
                                      nn::Precision precision = nn::FastestPrecision());

}  // namespace churnlab::diffusion
