#pragma once

#include <string>
#include <vector>

namespace churnlab {

// A file's start, to tell its format. Empty unless it is a regular file: a pipe reads only once.
std::string FirstBytes(const std::string& path, size_t count = 16);

// The Parquet files under a folder, in order of name. Refuses a folder that holds other files that
// are not hidden, and a Delta, Hudi or Iceberg table.
std::vector<std::string> FindParquetParts(const std::string& folder);

}  // namespace churnlab
