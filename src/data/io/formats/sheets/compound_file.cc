#include "data/io/formats/sheets/compound_file.h"

#include <cstdint>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

// Higher numbers mark the end of a chain, and sectors that are not in one.
constexpr uint32_t kLastSector = 0xFFFFFFFA;

// Bytes cut into sectors, and the table that gives each sector's successor.
struct Sectors {
  std::string_view bytes;
  size_t size;
  const std::string& name;
  std::string table{};

  [[nodiscard]] std::string_view At(size_t sector) const {
    if (sector * size >= bytes.size()) FailDamagedWorkbook(name);
    return bytes.substr(sector * size, size);
  }

  [[nodiscard]] std::string Chain(size_t sector) const {
    std::string chain;
    for (; sector <= kLastSector; sector = NumberAt<uint32_t>(table, 4 * sector, name)) {
      // Only a loop gives more than there is.
      if ((chain += At(sector)).size() > bytes.size()) FailDamagedWorkbook(name);
    }
    return chain;
  }
};

}  // namespace

void FailDamagedWorkbook(const std::string& name) {
  Fail("{} is damaged or cut short. Open it in a spreadsheet program and save it again.", name);
}

std::optional<std::string> ReadCompoundStream(std::string_view file, std::string_view stream,
                                              const std::string& name) {
  const auto word = [&](std::string_view bytes, size_t offset) {
    return NumberAt<uint32_t>(bytes, offset, name);
  };
  // The header's fields are in section 2.2, and a directory entry's in 2.6.1.
  const size_t size = NumberAt<uint16_t>(file, 30, name) == 12 ? 4096 : 512;
  if (file.size() < size) FailDamagedWorkbook(name);
  Sectors sectors{file.substr(size), size, name};
  const size_t table_sectors = word(file, 44);
  if (table_sectors * size > file.size()) FailDamagedWorkbook(name);
  std::string places(file.substr(76, 436));
  for (size_t next = word(file, 68); places.size() < 4 * table_sectors;) {
    places += sectors.At(next).substr(0, size - 4);
    next = word(sectors.At(next), size - 4);
  }
  for (size_t i = 0; i < table_sectors; ++i) sectors.table += sectors.At(word(places, 4 * i));

  constexpr size_t kEntryBytes = 128;
  const std::string directory = sectors.Chain(word(file, 48));
  for (size_t at = 0; at + kEntryBytes <= directory.size(); at += kEntryBytes) {
    const std::string_view entry = std::string_view(directory).substr(at, kEntryBytes);
    std::string entry_name(entry.substr(0, static_cast<uint8_t>(entry[64])));
    std::erase(entry_name, '\0');
    if (Fold(entry_name) != stream) continue;
    const size_t length = word(entry, 120);
    std::string bytes;
    if (length >= word(file, 56)) {
      bytes = sectors.Chain(word(entry, 116));
    } else {
      // Short streams share the root entry's, in sectors of their own.
      const std::string shared = sectors.Chain(word(directory, 116));
      bytes = Sectors{shared, 64, name, sectors.Chain(word(file, 60))}.Chain(word(entry, 116));
    }
    if (bytes.size() < length) FailDamagedWorkbook(name);
    bytes.resize(length);
    return bytes;
  }
  return std::nullopt;
}

}  // namespace churnlab
