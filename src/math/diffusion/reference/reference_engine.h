#pragma once

#include <memory>

#include "math/diffusion/engine.h"

namespace churnlab::diffusion {

// Plain loops in double precision, a row at a time: what the fast engines are tested against.
std::unique_ptr<Engine> MakeReferenceEngine(const Network& network);

}  // namespace churnlab::diffusion
