#pragma once

#include <functional>
#include <string>

namespace churnlab {

// Fills a buffer and returns the count of bytes, 0 at the end.
using ByteSource = std::function<size_t(char* buffer, size_t capacity)>;

// A file, or standard input for "-". Gzip, bzip2, xz and Zstandard are unpacked. `progress` is
// called with the share of the file read so far, if its size is known.
ByteSource OpenBytes(const std::string& path, std::function<void(double)> progress);

// Refuses a path that is absent or may not be read.
void RequireReadable(const std::string& path);

}  // namespace churnlab
