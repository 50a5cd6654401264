#include "apps/cli/arguments.h"

#include "apps/cli/option_page.h"
#include "apps/cli/partial_command.h"
#include "apps/cli/shell_scripts.h"
#include "base/fail.h"
#include "base/output_file.h"
#include "jobs/shared_options.h"

namespace churnlab::cli {
namespace {

void AddOption(CLI::App& command, Option& option) {
  std::string name = (IsOneOf(option.name, {"out", "output"}) ? "-o,--" : "--") + option.name;
  if (option.positional) {
    name = option.name;
    for (char& c : name) c = static_cast<char>(std::toupper(c));
  }
  std::string help = option.help;
  if (!option.default_value.empty()) help += " (default: " + option.default_value + ')';
  if (option.Repeatable() && !option.placeholder.ends_with("...")) help += " (repeatable)";
  if (option.type == OptionType::kFlag) {
    command
        .add_flag_callback(
            name, [&option] { option.Give({""}); }, help)
        ->group(option.heading);
    return;
  }
  const auto give = [&option](const CLI::results_t& words) {
    option.Give(words);
    return true;
  };
  CLI::Option* added = command.add_option(name, give, help)->type_name(option.placeholder);
  added->group(option.heading)->required(option.required);
  if (option.type == OptionType::kArcs) added->type_size(2);
  if (option.Repeatable()) added->take_all();
}

class Parser {
 public:
  Parser() {
    app_.option_defaults()->group("Options");
    app_.set_version_flag("--version", "churnlab " CHURNLAB_VERSION);
    app_.footer(
        "Start with `churnlab demo`, or `churnlab analyze customers.csv`. Each command has its own "
        "--help.");
    for (const Job& job : JobTable()) {
      CLI::App& command = AddCommand(job);
      if (job.declare == nullptr) continue;
      Request& request = *(requests_[&command] = std::make_unique<Request>(job));
      for (Option& option : request.settings.options) AddOption(command, option);
    }
    AddCommand({"completion", "Print a script that completes commands and options in a shell",
                "bash >>~/.bashrc"});
    for (const ShellScript& shell : kShellScripts) {
      const std::string name(shell.name);
      AddCommand({"completion " + name, "For " + name, ""}).callback([this, shell] {
        Answer(shell.text);
      });
    }
    app_.add_flag_callback("--markdown", [this] { Answer(OptionPage(app_)); })->group("");
    app_.require_subcommand(0, 1);
    AddEverywhere(OptionList(before_command_));
    for (Option& option : before_command_.options) AddOption(app_, option);
  }

  std::unique_ptr<Request> Parse(int argc, const char* const* argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (!words.empty() && words.front() == kCompleteCommand) {
      for (const std::string& word : Completions(app_, std::span(words).subspan(1)))
        Answer(word + '\n');
      return nullptr;
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      Answer(text.str());
    } catch (const CLI::ParseError& error) {
      const std::string mistake = DescribeMistyped(app_, words);
      Fail("{} See `{} --help`.", mistake.empty() ? error.what() + std::string(".") : mistake,
           FullName(Chosen()));
    }
    if (answered_) return nullptr;
    std::unique_ptr<Request>& request = requests_[&Chosen()];
    if (!request) Fail("Name a command. `{} --help` lists them.", FullName(Chosen()));
    for (const Option& option : before_command_.options) {
      if (Option& own = request->Find(option.name); own.given.empty()) own.Give(option.given);
    }
    return std::move(request);
  }

 private:
  CLI::App& AddCommand(const Job& job) {
    const size_t space = job.name.find(' ');
    CLI::App* parent =
        space == std::string::npos ? &app_ : app_.get_subcommand(job.name.substr(0, space));
    return *parent->add_subcommand(job.name.substr(space + 1), SpellAll(job.help))
                ->footer("Example: churnlab " + std::string(Trim(job.name + ' ' + job.example)))
                ->require_subcommand(0, 1);
  }

  // Prints what was asked of the program itself, in place of running a command.
  void Answer(std::string_view text) {
    WriteFile("-", text);
    answered_ = true;
  }

  [[nodiscard]] const CLI::App& Chosen() const {
    const CLI::App* app = &app_;
    while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
    return *app;
  }

  // The options that every job has may also come before its name.
  Settings before_command_;
  std::map<const CLI::App*, std::unique_ptr<Request>> requests_;
  bool answered_ = false;
  CLI::App app_{
      "Who will leave and what drives it, from a raw customer table; and a synthetic copy.",
      "churnlab"};
};

}  // namespace

std::unique_ptr<Request> ParseArguments(int argc, const char* const* argv) {
  return Parser().Parse(argc, argv);
}

}  // namespace churnlab::cli
