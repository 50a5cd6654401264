#include "apps/cli/option_page.h"

#include <fmt/ranges.h>

#include "apps/cli/partial_command.h"

namespace churnlab::cli {
namespace {

using CLI::detail::find_and_replace;

constexpr std::string_view kOwnGroup = "Options";
constexpr std::string_view kHeader = "\n| Option | Meaning |\n| --- | --- |\n";

std::string Row(const CLI::Option& option) {
  std::string usage =
      option.get_name(option.get_positional(), /*all_options=*/!option.get_positional());
  if (!option.get_positional() && option.get_expected() > 0) usage += ' ' + option.get_type_name();
  return fmt::format("| `{}` | {}{} |\n",
                     find_and_replace(find_and_replace(usage, "|", "\\|"), ",--", ", --"),
                     option.get_description(),
                     option.get_required() && !option.get_positional() ? " (required)" : "");
}

// A row of the tables at the page's end, and the commands that take that option.
struct SharedOption {
  std::string group;
  std::string row;
  std::vector<std::string> commands{};
};

class Page {
 public:
  void Add(const CLI::App& command) {
    for (const CLI::App* inner : Subcommands(command)) Add(*inner);
    if (!Subcommands(command).empty() || command.get_parent()->get_name() == "completion") return;
    const std::string name = FullName(command).substr(FullName(command).find(' ') + 1);
    std::string rows;
    std::vector<std::string> groups;
    for (const CLI::Option* option : command.get_options()) {
      const std::string& group = option->get_group();
      if (option == command.get_help_ptr()) continue;
      if (option->get_positional() || group == kOwnGroup) {
        rows += Row(*option);
        continue;
      }
      Share(group, Row(*option), name);
      if (std::count(groups.begin(), groups.end(), group) == 0) groups.push_back(group);
    }
    text_ += fmt::format("\n## {}\n\n{}.\n\n```sh\n{}\n```\n{}{}\nAlso:", name,
                         command.get_description(),
                         find_and_replace(command.get_footer(), "Example: ", ""), kHeader, rows);
    for (const std::string& group : groups)
      text_ += fmt::format(" [{}](#{}){}", group,
                           find_and_replace(CLI::detail::to_lower(group), " ", "-"),
                           group == groups.back() ? ".\n" : ",");
    for (const std::string& group : groups) takers_[group].push_back(name);
  }

  [[nodiscard]] std::string Finish() const {
    std::string text = text_;
    for (const auto& [group, commands] : takers_) {
      text += fmt::format("\n## {}\n{}", group, kHeader);
      for (const SharedOption& option : shared_) {
        if (option.group != group) continue;
        text += option.commands == commands
                    ? option.row
                    : option.row.substr(0, option.row.rfind(" |")) +
                          fmt::format(". For `{}` |\n", fmt::join(option.commands, "`, `"));
      }
    }
    return text;
  }

 private:
  void Share(const std::string& group, const std::string& row, const std::string& command) {
    auto found = std::find_if(shared_.begin(), shared_.end(), [&](const SharedOption& option) {
      return option.group == group && option.row == row;
    });
    if (found == shared_.end()) found = shared_.insert(found, {group, row});
    found->commands.push_back(command);
  }

  std::string text_ =
      "# Options\n\n`churnlab --markdown >docs/options.md` writes this page from the program's own "
      "help. "
      "[Commands](commands.md) has the files, JSON keys and exit statuses.\n";
  std::vector<SharedOption> shared_;
  // By group, the commands that take any of it.
  std::map<std::string, std::vector<std::string>> takers_;
};

}  // namespace

std::string OptionPage(const CLI::App& program) {
  Page page;
  page.Add(program);
  return page.Finish();
}

}  // namespace churnlab::cli
