#pragma once

#include "data/table/columns.h"

// A weighted row is counted by repeating it, so that every learner and metric takes weights alike.
namespace churnlab {

// By row, how often to repeat it. Small whole weights are kept. Others are scaled, and rounded up
// or down so that the errors cancel along the table. Refuses a weight that is blank or negative.
std::vector<uint32_t> RepeatsFor(const Column& weights, const std::string& table_name);

// Each of `rows`, repeats[row] times; or once, if `repeats` is empty.
RowList Repeat(const RowList& rows, const std::vector<uint32_t>& repeats);

}  // namespace churnlab
