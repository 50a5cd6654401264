#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>

#include "base/fail.h"
#include "base/text.h"
#include "churnlab/options.h"

// Declares options, and turns their words into values.
namespace churnlab::cli {

// CLI11's own conversion reads 010 as octal, and -1 as the largest unsigned number.
template <typename T>
T ParseWhole(std::string_view option, std::string_view text, T least, T most) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
    Fail("{} takes a whole number from {} to {}, not {}.", option, Grouped(least), Grouped(most),
         Quote(text));
  }
  return value;
}

template <typename T>
T Pick(std::string_view option, const std::string& word,
       const std::vector<std::pair<std::string, T>>& choices) {
  std::vector<std::string> words;
  for (const auto& choice : choices) words.push_back(choice.first);
  RequireChoice(option, word, words);
  return choices[std::find(words.begin(), words.end(), word) - words.begin()].second;
}

// How help shows the names that an option takes. Completion reads them back from there.
inline std::string Alternatives(const std::vector<std::string>& names) {
  return CLI::detail::join(names, "|");
}

// Declares one command's options, under a heading in its help.
class OptionGroup {
 public:
  OptionGroup(CLI::App& command, std::string heading)
      : command_(command), heading_(std::move(heading)) {}

  CLI::Option* Each(const std::string& name, const std::string& value, const std::string& help,
                    std::function<void(const std::string&)> take) {
    const auto take_all = [take = std::move(take)](const CLI::results_t& words) {
      for (const std::string& word : words) take(word);
      return true;
    };
    return command_.add_option(name, take_all, help)->type_name(value)->group(heading_);
  }

  CLI::Option* Text(const std::string& name, const std::string& value, const std::string& help,
                    std::string& to) {
    return Each(name, value, help, [&to](const std::string& word) { to = word; });
  }

  // The library checks the name. What `to` now holds is the default.
  void Choice(const std::string& name, const std::vector<std::string>& names,
              const std::string& help, std::string& to) {
    Text(name, Alternatives(names), to.empty() ? help : help + " (default: " + to + ')', to);
  }

  // May be given several times.
  void Texts(const std::string& name, const std::string& value, const std::string& help,
             std::vector<std::string>& to) {
    Each(name, value, help + " (repeatable)", [&to](const std::string& word) {
      to.push_back(word);
    })->take_all();
  }

  // Takes items between commas, and may be given several times.
  void Items(const std::string& name, const std::string& value, const std::string& help,
             const std::function<void(const std::string&)>& take) {
    Each(name, value + ",...", help, [=](const std::string& word) {
      for (const std::string& item : CLI::detail::split(word, ',')) take(std::string(Trim(item)));
    })->take_all();
  }

  void Names(const std::string& name, const std::vector<std::string>& names,
             const std::string& help, std::vector<std::string>& to) {
    Items(name, Alternatives(names), help, [&to](const std::string& item) { to.push_back(item); });
  }

  void Wholes(const std::string& name, const std::string& help, std::vector<int>& to) {
    Items(name, "N", help, [=, &to](const std::string& item) {
      to.push_back(ParseWhole(name, item, 1, std::numeric_limits<int>::max()));
    });
  }

  template <typename T>
  CLI::Option* Whole(const std::string& name, const std::string& help, T& to, T least = 1,
                     T most = std::numeric_limits<T>::max()) {
    return Each(name, "N", help,
                [=, &to](const std::string& word) { to = ParseWhole(name, word, least, most); });
  }

  void Count(const std::string& name, const std::string& help, std::optional<int>& to) {
    Each(name, "N", help, [=, &to](const std::string& word) {
      to = ParseWhole(name, word, 0, std::numeric_limits<int>::max());
    });
  }

  // `to` is a double, or an optional one.
  template <typename Real>
  void Number(const std::string& name, const std::string& value, const std::string& help,
              Real& to) {
    Each(name, value, help, [=, &to](const std::string& word) {
      double number = 0;
      const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
      if (error != std::errc() || end != word.data() + word.size())
        Fail("{} takes a number such as 0.05, not {}.", name, Quote(word));
      to = number;
    });
  }

  // Takes two words, and may be given several times.
  void Arcs(const std::string& name, const std::string& help, std::vector<Arc>& to) {
    const auto take = [=, &to](const CLI::results_t& words) {
      for (size_t i = 0; i + 1 < words.size(); i += 2) to.push_back({words[i], words[i + 1]});
      return true;
    };
    command_.add_option(name, take, help + " (repeatable)")
        ->type_name("FROM TO")
        ->type_size(2)
        ->take_all()
        ->group(heading_);
  }

  CLI::Option* Flag(const std::string& name, const std::string& help, bool& to) {
    return command_.add_flag(name, to, help)->group(heading_);
  }

 private:
  CLI::App& command_;
  std::string heading_;
};

}  // namespace churnlab::cli
