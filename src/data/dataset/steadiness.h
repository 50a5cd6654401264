#pragma once

#include "data/table/columns.h"

namespace churnlab {

// That two rows drawn at random have the same value.
double CollisionChance(const DistinctValues& values);

// How often two rows that agree in `anchor` agree in `other` too: 0 by chance, or if too few rows
// agree, and 1 always. Only the first `rows` are read.
double Steadiness(const DistinctValues& anchor, const DistinctValues& other,
                  size_t rows = SIZE_MAX);

}  // namespace churnlab
