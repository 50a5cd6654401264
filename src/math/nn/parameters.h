#pragma once

#include "math/nn/buffer.h"

namespace churnlab::nn {

// A network's weights in one flat array, and the copy of them that matrix products read.
struct Parameters {
  Parameters(size_t count, Precision precision)
      : values(RoundUp(count, kVectorFloats)), operand(values.size(), precision) {}

  Floats values;
  Operand operand;
};

}  // namespace churnlab::nn
