#pragma once

#include <string>
#include <vector>

namespace churnlab {

// Enough to tell the format. Empty for a pipe, whose bytes can be read only once.
std::string FirstBytes(const std::string& path, size_t count = 16);

// In order of name. Refuses a folder that holds anything else, and a Delta, Hudi or Iceberg table.
std::vector<std::string> FindParquetParts(const std::string& folder);

}  // namespace churnlab
