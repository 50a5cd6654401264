#pragma once

#include "models/synth/row_codec.h"

namespace churnlab {

// Whether any two columns go together differently in two equally long draws, beyond chance. Numbers
// are seen in sixteen ranges.
bool SomePairDiffers(const RowCodec& codec, const CellGrid& first, const CellGrid& second);

}  // namespace churnlab
