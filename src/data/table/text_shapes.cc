#include "data/table/text_shapes.h"

#include <arpa/inet.h>

#include <algorithm>

#include "base/text.h"
#include "data/table/column_name.h"

namespace churnlab {

bool IsEmail(const std::string& text) {
  const size_t at = text.find('@');
  return at != std::string::npos && at > 0 && text.find('.', at) != std::string::npos &&
         !HasPart(text, ' ');
}

bool IsIpAddress(const std::string& text) {
  in6_addr address{};
  return inet_pton(AF_INET, text.c_str(), &address) == 1 ||
         inet_pton(AF_INET6, text.c_str(), &address) == 1;
}

bool IsPhoneNumber(const std::string& text) {
  const auto digits = std::ranges::count_if(text, IsDigit);
  if (digits < 7 || text.find_first_not_of("0123456789+()-./ x") != std::string::npos) return false;
  const bool decimal = std::ranges::count(text, '.') == 1;
  const bool trunk = text[0] == '0' && digits >= 9 && HasPart(text, ' ');
  return !decimal && (text[0] == '+' || text[0] == '(' || trunk ||
                      IsOneOf(MaskOf(text), {"999-999-9999", "999 999 9999", "999.999.9999"}));
}

bool IsStreetAddress(const std::string& text) {
  const ColumnName words(text);
  return HasDigit(text) &&
         (text.starts_with("Via ") || (words.Mentions(Term::kStreet) && !words.Is(Term::kStreet)));
}

std::string MaskOf(std::string text) {
  for (char& c : text) c = IsDigit(c) ? '9' : !IsAsciiLetter(c) ? c : c <= 'Z' ? 'A' : 'a';
  return text;
}

}  // namespace churnlab
