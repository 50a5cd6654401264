#pragma once

#include "data/table/columns.h"

namespace churnlab {

// The chance that two rows drawn at random have the same value.
double CollisionChance(const DistinctValues& values);

// How often two rows that agree in `anchor` agree in `other` too, scaled so that 0 is chance and 1
// is always. It is 0 if there is too little to tell by. Only the first `rows` are read.
double Steadiness(const DistinctValues& anchor, const DistinctValues& other,
                  size_t rows = SIZE_MAX);

}  // namespace churnlab
