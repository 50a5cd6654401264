#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>

#include "base/text.h"
#include "churnlab/io.h"
#include "churnlab/options.h"

// How a job declares its options. The command line, Python and the manual are made from these.
namespace churnlab {

// kList and kWholes take items between commas, kPairs takes COLUMN=VALUE, and kArcs two words.
enum class OptionType {
  kFlag,
  kWhole,
  kNumber,
  kText,
  kTable,
  kModel,
  kTexts,
  kTables,
  kList,
  kWholes,
  kPairs,
  kArcs
};

struct Option {
  // Such as "save-rate".
  std::string name;
  OptionType type;
  // What stands for the value in the help: COL, or choices between bars.
  std::string placeholder;
  std::string help;
  std::string heading;
  // Stores one word's value, or refuses it.
  std::function<void(const std::string&)> take;
  // In words, for the help.
  std::string default_value{};
  bool required = false;
  bool positional = false;
  // It is about output files or the terminal, so Python has no such keyword.
  bool shell_only = false;
  std::vector<std::string> given{};

  [[nodiscard]] bool Repeatable() const { return type >= OptionType::kTexts; }
  // A flag takes any one word.
  void Give(const std::vector<std::string>& words);

  template <typename T>
  Option& Default(const T& value) {
    default_value = fmt::format("{}", value);
    return *this;
  }
  Option& Required() {
    required = true;
    return *this;
  }
  Option& Positional() {
    positional = true;
    return Required();
  }
  Option& ShellOnly() {
    shell_only = true;
    return *this;
  }
};

// One job's options, with the values that they set.
struct Settings {
  std::deque<Option> options{};
  std::vector<std::shared_ptr<void>> values{};

  // These values are the front end's to act on. `output` is a file or a folder.
  std::string output{};
  // Of a job that writes a page only on request.
  std::string page{};
  WriteOptions write{};
  uint64_t seed = 0;
  int threads = 0;
  bool check = false, json = false, quiet = false;
};

// Adds options to a job's Settings, under one heading. Each stores its value in `to`.
class OptionList {
 public:
  explicit OptionList(Settings& settings, const char* heading = "Options")
      : settings_(settings), heading_(heading) {}

  [[nodiscard]] OptionList Under(const char* heading) const {
    return OptionList(settings_, heading);
  }
  [[nodiscard]] Settings& settings() const { return settings_; }
  // A place for values, which lasts as long as the Settings.
  template <typename T>
  [[nodiscard]] T& New() const {
    return *static_cast<T*>(settings_.values.emplace_back(std::make_shared<T>()).get());
  }

  using Words = std::vector<std::string>;
  using Name = const std::string&;
  Option& Add(Name name, OptionType type, Name placeholder, Name help,
              std::function<void(const std::string&)> take);
  Option& Flag(Name name, Name help, bool& to);
  // `type` is kText, kTable or kModel.
  Option& Text(Name name, Name placeholder, Name help, std::string& to,
               OptionType type = OptionType::kText);
  Option& Texts(Name name, Name placeholder, Name help, Words& to,
                OptionType type = OptionType::kTexts);
  // The library checks the choice. What `to` now holds is the default.
  Option& Choice(Name name, const Words& choices, Name help, std::string& to);
  Option& Choices(Name name, const Words& choices, Name help, Words& to);
  Option& Wholes(Name name, Name help, std::vector<int>& to);
  Option& Arcs(Name name, Name help, std::vector<Arc>& to);

  // For these two, `to` may be optional.
  template <typename T>
  Option& Whole(Name name, Name help, T& to, uint64_t least = 1, uint64_t most = INT32_MAX) {
    return Add(name, OptionType::kWhole, "N", help,
               [=, &to](Name word) { to = ParseWhole(name, word, least, most); });
  }
  template <typename T>
  Option& Number(Name name, Name placeholder, Name help, T& to) {
    return Add(name, OptionType::kNumber, placeholder, help,
               [=, &to](Name word) { to = ParseReal(name, word); });
  }

  // Takes one of the words of `choices`, and stores what goes with it.
  template <typename T>
  static T Pick(Name name, Name word, const std::vector<std::pair<std::string, T>>& choices) {
    Words words;
    for (const auto& choice : choices) words.push_back(choice.first);
    RequireChoice(name, word, words);
    return choices[std::ranges::find(words, word) - words.begin()].second;
  }

 private:
  static uint64_t ParseWhole(Name name, std::string_view word, uint64_t least, uint64_t most);
  static double ParseReal(Name name, std::string_view word);

  Settings& settings_;
  const char* heading_;
};

}  // namespace churnlab
