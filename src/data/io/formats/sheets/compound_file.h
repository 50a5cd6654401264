#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace churnlab {

inline constexpr std::string_view kCompoundFileMark = "\xD0\xCF\x11\xE0";

[[noreturn]] void FailDamagedWorkbook(const std::string& name);

// The little-endian number at that offset. `name` is what a refusal calls the file.
template <typename T>
T NumberAt(std::string_view bytes, size_t offset, const std::string& name) {
  if (offset + sizeof(T) > bytes.size()) FailDamagedWorkbook(name);
  T number;
  std::memcpy(&number, &bytes[offset], sizeof(T));
  return number;
}

// The bytes of `stream` (a lower-case name), if an older Office file's container has it: [MS-CFB].
std::optional<std::string> ReadCompoundStream(std::string_view file, std::string_view stream,
                                              const std::string& name);

}  // namespace churnlab
