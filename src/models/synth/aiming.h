#pragma once

#include "models/synth/row_codec.h"

namespace churnlab {

// As RuleBook::Join, but it first moves the row the last short way to its aims. A number that a
// formula gives is moved by way of an operand, so that the formula still holds. False too if the
// row misses an aim. `stream` and `row` give its random numbers.
bool JoinAiming(const RowCodec& codec, std::span<const RowWish::Aim> aims,
                const RandomStream& stream, uint64_t row, RowDraft& draft);

}  // namespace churnlab
