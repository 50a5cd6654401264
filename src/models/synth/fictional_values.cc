#include "models/synth/fictional_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/random/stream.h"
#include "base/text.h"
#include "data/table/text_shapes.h"

namespace churnlab {
namespace {

using Patterns = std::vector<std::string>;

constexpr uint64_t kMostCapacity = 1'000'000'000;

std::string_view ChoicesFor(char mark) {
  return mark == '#' ? "0123456789" : mark == '&' ? "bdfgklmnprstvz" : mark == '%' ? "aeiou" : "";
}

// Whether more than half of the texts pass the test.
template <typename Test>
bool Mostly(const std::vector<std::string>& texts, const Test& passes) {
  return 2 * std::ranges::count_if(texts, passes) > std::ssize(texts);
}

bool FitsPattern(std::string_view folded, std::string_view folded_pattern) {
  return std::ranges::equal(folded, folded_pattern, [](char c, char mark) {
    return c == mark || ChoicesFor(mark).find(c) != std::string_view::npos;
  });
}

// The mask with `digits` in place of its first digits, and # for the others.
std::string WithDigits(std::string mask, std::string_view digits) {
  for (char& c : mask) {
    if (c != '9') continue;
    c = digits.empty() ? '#' : digits.front();
    digits.remove_prefix(digits.empty() ? 0 : 1);
  }
  return mask;
}

// The texts of the shape that most customers have. None if too few share one.
std::vector<std::string> OfUsualShape(const Column& column, Owners owners) {
  std::map<std::string, RowList> shapes;
  for (size_t row = 0; row < column.size(); ++row) {
    if (!column.IsMissing(row)) shapes[MaskOf(column.texts[row])].push_back(row);
  }
  RowList usual;
  size_t most = kFewestCustomers - 1;
  for (const auto& [mask, rows] : shapes) {
    RowList holders;
    for (const size_t row : rows) holders.push_back(owners[row]);
    if (const size_t count = CountCustomers(holders); count > most)
      std::tie(most, usual) = std::pair(count, rows);
  }
  return Take(column.texts, usual);
}

// 555-0100 to 555-0199 are set aside for fiction in every North American area, as is 07700 900000
// to 900999 in the United Kingdom. No country has the code 999, and no national number starts 000.
Patterns PhonePatterns(const std::string& mask, const std::vector<std::string>& usual) {
  const auto digits = std::ranges::count(mask, '9');
  const auto mostly_start = [&](std::string_view start) {
    return Mostly(usual, [&](const std::string& text) { return text.starts_with(start); });
  };
  const bool grouped_as_american =
      mask.size() >= 12 &&
      IsOneOf(mask.substr(mask.size() - 8), {"999-9999", "999 9999", "999.9999"}) &&
      mask[mask.size() - 9] != '9';
  Patterns patterns;
  const bool plus_one = digits == 11 && mostly_start("+1");
  if (plus_one ||
      (digits == 10 && grouped_as_american && !mostly_start("0") && !mostly_start("+"))) {
    for (int area = 200; area < 1000; ++area)
      patterns.push_back(WithDigits(mask, fmt::format("{}{}55501", plus_one ? "1" : "", area)));
  }
  if (digits == 12 && mostly_start("+44")) patterns.push_back(WithDigits(mask, "447700900"));
  if (digits == 11 && mostly_start("07")) patterns.push_back(WithDigits(mask, "07700900"));
  patterns.push_back(WithDigits(mask, mask.starts_with('+') ? "999" : "000"));
  return patterns;
}

// No living customer has a date in the 1800s.
Patterns DatePatterns(std::string mask) {
  mask.replace(mask.find("9999"), 4, "18##");
  for (size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] == '9') mask[i] = mask[i + 1] == '9' ? '0' : '1';
  }
  return {mask};
}

// Account, card and document numbers. Letters that all values share, such as a country's, stay.
Patterns CodePatterns(std::string mask, const std::vector<std::string>& usual) {
  for (size_t i = 0; i < mask.size(); ++i) {
    if (!IsAsciiLetter(mask[i])) continue;
    const bool shared =
        std::ranges::all_of(usual, [&](const std::string& text) { return text[i] == usual[0][i]; });
    mask[i] = shared ? usual[0][i] : mask[i] == 'A' ? 'X' : 'x';
  }
  const size_t zeros = std::clamp<size_t>(std::ranges::count(mask, '9') / 3, 1, 6);
  return {WithDigits(mask, std::string(zeros, '0')), WithDigits(mask, std::string(zeros + 2, '0'))};
}

Patterns Candidates(const Column& column, Owners owners) {
  std::vector<std::string> texts = column.texts;
  std::erase(texts, "");
  if (texts.empty() || Mostly(texts, IsEmail)) return {};
  // RFC 5737 reserves these for documentation.
  if (Mostly(texts, IsIpAddress)) return {"192.0.2.1##", "198.51.100.1##", "203.0.113.1##"};
  if (Mostly(texts, IsStreetAddress)) return {"1## Syn%&%&% Street"};
  if (!Mostly(texts, HasDigit)) {
    // A name, of as many words as most of the texts have.
    const auto spaced = [](const std::string& text) { return text.find(' ') != std::string::npos; };
    return {Mostly(texts, spaced) ? "Syn%&%& Syn%&%&%" : "Syn%&%&%&%"};
  }

  const std::vector<std::string> usual = OfUsualShape(column, owners);
  if (usual.empty()) return {};
  std::string mask = MaskOf(usual[0]);
  if (mask.size() > 64 || !HasDigit(mask) ||
      mask.find_first_not_of("9Aa +-()./:_") != std::string::npos)
    return {};
  if (Mostly(texts, IsPhoneNumber)) return PhonePatterns(mask, usual);
  for (std::string_view date :
       {"9999-99-99", "9999/99/99", "99/99/9999", "9/99/9999", "99.99.9999", "99-99-9999"}) {
    if (mask.starts_with(date) && !IsDigit(mask[date.size()])) return DatePatterns(mask);
  }
  return CodePatterns(mask, usual);
}

}  // namespace

std::vector<std::string> FictionalPatterns(const Column& column, Owners owners) {
  Patterns patterns = Candidates(column, owners);
  std::vector<std::string> real;
  for (const std::string& text : column.texts) real.push_back(Fold(text));
  std::ranges::sort(real);
  std::erase_if(patterns, [&](const std::string& pattern) {
    const std::string folded = Fold(pattern);
    const std::string start = folded.substr(0, folded.find_first_of("#&%"));
    for (auto text = std::ranges::lower_bound(real, start);
         text != real.end() && text->starts_with(start); ++text) {
      if (FitsPattern(*text, folded)) return true;
    }
    return false;
  });
  return patterns;
}

uint64_t CapacityOf(const std::string& pattern) {
  uint64_t capacity = 1;
  for (auto mark = pattern.rbegin(); mark != pattern.rend() && capacity < kMostCapacity; ++mark)
    capacity *= std::max<size_t>(ChoicesFor(*mark).size(), 1);
  return capacity;
}

std::string FillPattern(std::string pattern, uint64_t number) {
  // It shares no factor with a capacity, so it shuffles the numbers and repeats none.
  constexpr uint64_t kStride = 618'033'989;
  const uint64_t capacity = CapacityOf(pattern);
  // Marks beyond the capacity are filled at random.
  uint64_t left =
      (number + 1) % capacity * kStride % capacity + Scramble(number) % kMostCapacity * capacity;
  for (auto mark = pattern.rbegin(); mark != pattern.rend(); ++mark) {
    const std::string_view choices = ChoicesFor(*mark);
    if (choices.empty()) continue;
    *mark = choices[left % choices.size()];
    left /= choices.size();
  }
  return pattern;
}

}  // namespace churnlab
