#include "base/file_kind.h"

#include <magic.h>

#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "base/owned.h"
#include "base/text.h"

namespace churnlab {
namespace {

std::string AskMagic(std::string_view bytes) {
  const Owned<magic_set, magic_close> magic(magic_open(MAGIC_NONE));
  const char* answer = magic && magic_load(magic.get(), nullptr) == 0
                           ? magic_buffer(magic.get(), bytes.data(), bytes.size())
                           : nullptr;
  return answer == nullptr ? "data" : answer;
}

}  // namespace

bool IsBinary(std::string_view start) {
  // UTF-16 and UTF-32 have zero bytes between their letters, but not this many in a row.
  if (HasPart(start, std::string(6, '\0'))) return true;
  // A real export may have a stray control character. Packed data has one in ten.
  const auto is_control = [](unsigned char c) { return c > 0 && c < ' ' && std::isspace(c) == 0; };
  return 50 * std::ranges::count_if(start, is_control) > std::ssize(start) ||
         start.starts_with("%PDF-");
}

void FailWithKind(const std::string& name, std::string_view start) {
  // libmagic 5.44 takes a pickle for an old program, and does not know Feather.
  const bool pickle = start.size() > 1 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5;
  const std::string kind = pickle                        ? "Python pickle"
                           : start.starts_with("ARROW1") ? "Arrow or Feather"
                                                         : AskMagic(start);
  Fail(
      "{} is {}, which churnlab cannot read in this form. Unpack it if it is packed, or export the "
      "table as CSV or .xlsx.",
      name,
      kind == "data" ? "a binary file of an unknown kind"
                     : "a file of the kind " + Quote(kind.substr(0, kind.find(','))));
}

}  // namespace churnlab
