#include "data/io/formats/sas.h"

#include <fstream>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {

// The row-size subheader, on the first page, is a run of words: its signature, the count of rows at
// word 6, and that of deleted rows at word 7.
void RefuseDeletedRows(const std::string& path, uint64_t rows) {
  constexpr size_t kHeaderAndPageBytes = size_t{4} << 20;
  constexpr std::string_view kSignature = "\xF7\xF7\xF7\xF7";
  std::string bytes(kHeaderAndPageBytes, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  const size_t width = bytes[32] == '3' ? 8 : 4;
  const bool little_endian = bytes[37] == 1;
  for (size_t at = bytes.find(kSignature, width); at < bytes.size() - 8 * width;
       at = bytes.find(kSignature, at + 1)) {
    const size_t start = little_endian ? at : at + kSignature.size() - width;
    const auto word = [&](size_t index) {
      uint64_t value = 0;
      for (size_t i = 0; i < width; ++i)
        value =
            value << 8 | static_cast<uint8_t>(
                             bytes[start + index * width + (little_endian ? width - 1 - i : i)]);
      return value;
    };
    if (word(6) != rows) continue;
    if (word(7) == 0 || word(7) > rows) return;
    Fail(
        "{} holds {}, which churnlab cannot tell from the others. Copy the table with a DATA step, "
        "or export it.",
        path, Counted(word(7), "deleted row"));
  }
}

void RequireOneWholeMember(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string record(80, ' ');
  size_t members = 0;
  while (file.read(record.data(), std::ssize(record)))
    members += record.starts_with("HEADER RECORD*******MEMB") ? 1 : 0;
  if (file.gcount() > 0) Fail("{} is cut short. Copy it again.", path);
  if (members > 1) Fail("{} holds {} tables. Export the one that you need alone.", path, members);
}

}  // namespace churnlab
