#include "analysis/campaign/id_set.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

constexpr size_t kPhoneDigits = 7;

struct Key {
  std::string text;
  uint64_t zeros_bit = 1;
};

Key OfDigits(const std::string& digits) {
  const size_t zeros = std::min({digits.find_first_not_of('0'), digits.size() - 1, size_t{63}});
  return {digits.substr(zeros), uint64_t{1} << zeros};
}

std::vector<Key> KeysOf(std::string_view cell) {
  // Spreadsheets mark text so.
  if (cell.size() > 1 && cell.starts_with('\'')) cell.remove_prefix(1);
  std::string text = LevelKey(cell);
  for (const std::string_view dash : {"‐", "‑", "‒", "–", "—", "−"}) {
    for (size_t at = text.find(dash); at != std::string::npos; at = text.find(dash))
      text.replace(at, dash.size(), "-");
  }
  const bool international = text.find('+') < text.find_first_of("0123456789");
  // In a short number or an e-mail address, a point or a hyphen tells two customers apart.
  const bool is_figure = text.find_first_not_of("0123456789 ()+-./") == std::string::npos;
  if (is_figure ? std::count_if(text.begin(), text.end(), IsDigit) >= int{kPhoneDigits}
                : text.find('@') == std::string::npos)
    std::erase_if(text, [](char c) {
      return std::string_view(" ()+-./_").find(c) != std::string_view::npos;
    });
  if (!IsAllDigits(text)) return {{text}};
  std::vector<Key> keys = {OfDigits(text)};
  // A country code has up to three digits.
  for (size_t code = 1; international && code <= 3 && text.size() >= code + kPhoneDigits; ++code)
    keys.push_back({OfDigits(text.substr(code)).text});
  return keys;
}

}  // namespace

void IdSet::Add(const std::string& text) {
  for (const Key& key : KeysOf(text)) zero_counts_[key.text] |= key.zeros_bit;
}

bool IdSet::Contains(const std::string& text) const {
  const std::vector<Key> keys = KeysOf(text);
  return std::any_of(keys.begin(), keys.end(), [&](const Key& key) {
    const auto found = zero_counts_.find(key.text);
    // 7 may once have been 007, but 07 was not.
    return found != zero_counts_.end() &&
           (key.zeros_bit == 1 || (found->second & (key.zeros_bit | 1)) != 0);
  });
}

}  // namespace churnlab
