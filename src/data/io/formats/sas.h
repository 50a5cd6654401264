#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What ReadStat 1.1.9 and earlier overlook in SAS files.
namespace churnlab {

// A table names its format with a width, as in SEX6, and the catalogue of labels without.
inline std::string_view WithoutSasWidth(std::string_view format) {
  return format.substr(0, format.find_last_not_of("0123456789.") + 1);
}

// Refuses a .sas7bdat file of so many rows if some are marked as deleted, since they would be read.
void RefuseDeletedRows(const std::string& path, uint64_t rows);

// Refuses a transport file that is cut short or holds a second table. Both would read as one whole.
void RequireOneWholeMember(const std::string& path);

}  // namespace churnlab
