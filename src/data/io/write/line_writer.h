#pragma once

#include <string>

#include "churnlab/io.h"

namespace churnlab {

// Lines of delimited text: the column names, and the rows from `first` to before `end`.
std::string HeaderLine(const Table& table, char delimiter, const WriteOptions& options);
std::string RowLines(const Table& table, size_t first, size_t end, char delimiter,
                     const WriteOptions& options);

}  // namespace churnlab
