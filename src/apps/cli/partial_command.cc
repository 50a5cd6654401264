#include "apps/cli/partial_command.h"

#include <fmt/format.h>

#include "base/suggestion.h"
#include "base/text.h"

namespace churnlab::cli {
namespace {

// The options and the commands that may follow.
std::vector<std::string> NamesIn(const CLI::App& command, bool options) {
  std::vector<std::string> names;
  if (!options) {
    for (const CLI::App* inner : Subcommands(command)) names.push_back(inner->get_name());
    return names;
  }
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

struct Place {
  const CLI::App* command;
  // The option whose value comes next, if any.
  const CLI::Option* option = nullptr;
  std::string mistake{};
};

Place Follow(const CLI::App& program, std::span<const std::string> words) {
  Place place{&program};
  int values_left = 0;
  for (const std::string& word : words) {
    if (word == "--") break;
    const bool is_option = word.size() > 1 && word[0] == '-' && !IsDigit(word[1]);
    const std::string name = is_option ? word.substr(0, word[1] == '-' ? word.find('=') : 2) : word;
    if (values_left > 0) {
      --values_left;
    } else if (is_option) {
      place.option = place.command->get_option_no_throw(name);
      if (place.option == nullptr) {
        place.mistake = fmt::format("There is no option {} here.{}", Quote(name),
                                    DidYouMean(name, NamesIn(*place.command, true)));
        break;
      }
      if (place.option->get_expected() > 0)
        values_left = place.option->get_type_size() - (name == word ? 0 : 1);
    } else if (const auto inner = Subcommands(*place.command); !inner.empty()) {
      const auto found = std::find_if(inner.begin(), inner.end(),
                                      [&](const CLI::App* one) { return one->get_name() == word; });
      if (found == inner.end()) {
        place.mistake = fmt::format("There is no command {}.{}", Quote(word),
                                    DidYouMean(word, NamesIn(*place.command, false)));
        break;
      }
      place.command = *found;
    }
  }
  if (values_left == 0) place.option = nullptr;
  return place;
}

}  // namespace

std::string FullName(const CLI::App& command) {
  const CLI::App* parent = command.get_parent();
  return (parent == nullptr ? "" : FullName(*parent) + ' ') + command.get_name();
}

std::vector<const CLI::App*> Subcommands(const CLI::App& command) {
  return command.get_subcommands([](const CLI::App*) { return true; });
}

std::string DescribeMistyped(const CLI::App& program, std::span<const std::string> words) {
  return Follow(program, words).mistake;
}

std::vector<std::string> Completions(const CLI::App& program, std::span<const std::string> words) {
  if (words.empty()) return {};
  const std::string& typed = words.back();
  const Place place = Follow(program, words.first(words.size() - 1));
  std::vector<std::string> names;
  if (!place.mistake.empty()) return names;
  if (place.option == nullptr) {
    names = NamesIn(*place.command, /*options=*/typed.starts_with('-'));
  } else if (const std::string value = place.option->get_type_name(); std::islower(value[0]) != 0) {
    // A placeholder is in capitals. In a list, the items before the last comma stay.
    names = CLI::detail::split(value.substr(0, value.find(',')), '|');
    for (std::string& name : names) name.insert(0, typed.substr(0, typed.rfind(',') + 1));
  }
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(typed); });
  return names;
}

}  // namespace churnlab::cli
