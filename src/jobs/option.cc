#include "jobs/option.h"

#include <fmt/ranges.h>

#include <charconv>

#include "base/fail.h"

namespace churnlab {

void Option::Give(const std::vector<std::string>& words) {
  if (words.size() > 1 && !Repeatable())
    Fail("{} takes one value, not {}.", Spell(name), words.size());
  for (const std::string& word : words) {
    // As from an unset variable in a monthly script.
    if (word.empty() && (type == OptionType::kTable || type == OptionType::kTables) && !positional)
      Fail("{} needs the name of a file, and was given none.", Spell(name));
    given.push_back(word);
    if (type != OptionType::kList && type != OptionType::kWholes) {
      take(word);
      continue;
    }
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = word.find(',', start);
      take(std::string(Trim(word.substr(start, end - start))));
    }
  }
}

Option& OptionList::Add(Name name, OptionType type, Name placeholder, Name help,
                        std::function<void(const std::string&)> take) {
  settings_.options.push_back({name, type, placeholder, SpellAll(help), heading_, std::move(take)});
  return settings_.options.back();
}

Option& OptionList::Flag(Name name, Name help, bool& to) {
  return Add(name, OptionType::kFlag, "", help, [&to](Name /*word*/) { to = true; });
}

Option& OptionList::Text(Name name, Name placeholder, Name help, std::string& to, OptionType type) {
  return Add(name, type, placeholder, help, [&to](Name word) { to = word; });
}

Option& OptionList::Texts(Name name, Name placeholder, Name help, Words& to, OptionType type) {
  return Add(name, type, placeholder, help, [&to](Name word) { to.push_back(word); });
}

Option& OptionList::Choice(Name name, const Words& choices, Name help, std::string& to) {
  return Text(name, fmt::to_string(fmt::join(choices, "|")), help, to).Default(to);
}

Option& OptionList::Choices(Name name, const Words& choices, Name help, Words& to) {
  return Texts(name, fmt::format("{},...", fmt::join(choices, "|")), help, to, OptionType::kList);
}

Option& OptionList::Wholes(Name name, Name help, std::vector<int>& to) {
  return Add(name, OptionType::kWholes, "N,...", help, [=, &to](Name word) {
    to.push_back(static_cast<int>(ParseWhole(name, word, 1, INT32_MAX)));
  });
}

Option& OptionList::Arcs(Name name, Name help, std::vector<Arc>& to) {
  return Add(name, OptionType::kArcs, "FROM TO", help, [&to, starts = false](Name word) mutable {
    starts = !starts;
    (starts ? to.emplace_back().from : to.back().to) = word;
  });
}

uint64_t OptionList::ParseWhole(Name name, std::string_view word, uint64_t least, uint64_t most) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error == std::errc() && end == word.end() && value >= least && value <= most) return value;
  Fail("{} takes a whole number from {} to {}, not {}.", Spell(name), Grouped(least), Grouped(most),
       Quote(word));
}

double OptionList::ParseReal(Name name, std::string_view word) {
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error == std::errc() && end == word.end()) return value;
  Fail("{} takes a number such as 0.05, not {}.", Spell(name), Quote(word));
}

}  // namespace churnlab
