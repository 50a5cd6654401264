#include "apps/cli/arguments.h"

#include <cstring>

#include "apps/cli/option_page.h"
#include "apps/cli/partial_command.h"
#include "apps/cli/shared_options.h"
#include "apps/cli/shell_scripts.h"
#include "base/output_file.h"
#include "data/io/rows.h"

namespace churnlab::cli {
namespace {

// As a shell would need it.
std::string ShellWord(const std::string& word) {
  const auto is_plain = [](char c) {
    return IsDigit(c) || IsAsciiLetter(c) || std::strchr("_.,/=+-", c) != nullptr;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  return '\'' + CLI::detail::find_and_replace(word, "'", R"('\'')") + '\'';
}

std::string OptionWords(const CLI::App& command) {
  std::string tables;
  std::string options;
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (IsOneOf(name, {"--out", "--threads", "--json", "--quiet"})) continue;
    const std::vector<std::string>& words = option->results();
    const auto each = static_cast<size_t>(std::max(1, option->get_type_size()));
    for (size_t i = 0; i < words.size(); ++i) {
      if (i % each == 0 && !option->get_positional()) options += name + ' ';
      if (option->get_expected() > 0)
        (option->get_positional() ? tables : options) +=
            ShellWord(words[i].find("://") == std::string::npos ? words[i]
                                                                : LocationName(words[i])) +
            ' ';
    }
  }
  return tables + options;
}

class Parser {
 public:
  Parser() {
    app_.option_defaults()->group("Options");
    app_.set_version_flag("--version", "churnlab " CHURNLAB_VERSION);
    app_.footer(
        "Start with `churnlab demo`, or `churnlab analyze customers.csv`. Each command has its own "
        "--help.");
    AddChurnCommands();
    AddSynthCommands();
    AddStudyCommand();
    AddNetworkCommands();
    AddShellCommands();
    app_.add_flag_callback("--markdown", [this] { Answer(OptionPage(app_)); })->group("");
    app_.require_subcommand(0, 1);
    AddCommon(app_);
    for (const auto& [command, app] : commands_) AddCommon(*app);
  }

  std::optional<Arguments> Parse(int argc, const char* const* argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (!words.empty() && words.front() == kCompleteCommand) {
      for (const std::string& word : Completions(app_, std::span(words).subspan(1)))
        Answer(word + '\n');
      return std::nullopt;
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      Answer(text.str());
    } catch (const CLI::ParseError& error) {
      const std::string mistake = DescribeMistyped(app_, words);
      Fail("{} See `churnlab {}--help`.",
           mistake.empty() ? error.what() + std::string(".") : mistake, ChosenWords());
    }
    if (answered_) return std::nullopt;
    for (const auto& [command, app] : commands_) {
      if (!app->parsed()) continue;
      arguments_.command = command;
      // Today is the date of today's customers, and the table that trains is older.
      if (!arguments_.current.empty())
        std::swap(arguments_.job.campaign.as_of, arguments_.job.roles.as_of);
      arguments_.words = "churnlab " + ChosenWords() + OptionWords(*app) + OptionWords(app_);
      arguments_.words.erase(arguments_.words.find_last_not_of(' ') + 1);
      return arguments_;
    }
    Fail("Name a command. `churnlab {}--help` lists them.", ChosenWords());
  }

 private:
  static constexpr const char* kTableOutput =
      "The table to write: .csv, .tsv, .csv.gz, .xlsx, .parquet, or - for standard output";

  void AddChurnCommands() {
    AnalyzeOptions& job = arguments_.job;

    CLI::App& demo = Add(app_, "demo", Command::kDemo,
                         "Analyze a built-in table of simulated customers", "demo --out demo");
    AddFolder(demo);
    AddWriting(demo);
    AddCampaign(demo, arguments_);
    AddNetwork(demo, job.train.network, /*with_bootstrap=*/true);
    AddGenerator(demo, job.train.generator);

    CLI::App& analyze =
        Add(app_, "analyze", Command::kAnalyze,
            "Write a report, risk scores, a call list, a model and a synthetic copy",
            "analyze last_quarter.xlsx --score today.csv --value MonthlyCharges --cost 12 "
            "--save-rate 0.3");
    AddFolder(analyze);
    AddWriting(analyze);
    OptionGroup today(analyze, "Options");
    CLI::Option* current = today.Text(
        "--score", "CURRENT", "Today's customers, for whom to write calls.csv", arguments_.current);
    today
        .Text("--score-sheet", "NAME", "Their sheet, if it is not that of --sheet",
              arguments_.current_sheet)
        ->needs(current);
    today.Flag("--check", "Exit 3 if they have drifted from TABLE", arguments_.check)
        ->needs(current);
    AddCampaign(analyze, arguments_);
    AddScreenedTable(analyze);
    AddTraining(analyze, job.train);
    AddNetwork(analyze, job.train.network, /*with_bootstrap=*/true);
    AddGenerator(analyze, job.train.generator);

    AddScreenedTable(Add(app_, "inspect", Command::kInspect,
                         "Show how a table is read, and which columns and rows to distrust",
                         "inspect customers.xlsx --sheet Accounts"));

    CLI::App& train = Add(app_, "train", Command::kTrain, "Train and cross-validate a churn model",
                          "train customers.csv -o model.churn");
    AddFile(train, "The model file to write");
    AddScreenedTable(train);
    AddTraining(train, job.train);
    OptionGroup(train, "Churn model")
        .Number("--stayer-weight", "N",
                "If TABLE has only one in N of those who stayed, correct the risks for it",
                job.train.stayer_weight);
    AddNetwork(train, job.train.network, /*with_bootstrap=*/false);
    AddGenerator(train, job.train.generator);

    CLI::App& score =
        Add(app_, "score", Command::kScore, "Give each row its risk of churn, with reasons",
            "score model.churn today.csv -o scores.csv --calls calls.csv --top 500");
    AddModel(score);
    AddFile(score, kTableOutput);
    AddWriting(score);
    OptionGroup scoring(score, "Options");
    scoring.Text("--calls", "FILE", "Also write those to contact, best first", arguments_.calls);
    scoring.Flag("--check",
                 "Exit 3 if the rows have drifted or are doubled, or a common level is renamed",
                 arguments_.check);
    AddAsOf(scoring, job.campaign.as_of);
    AddCampaign(score, arguments_);
    AddTable(score, arguments_);

    CLI::App& evaluate =
        Add(app_, "evaluate", Command::kEvaluate, "Measure a model on rows whose outcome is known",
            "evaluate model.churn last_month.csv");
    AddModel(evaluate);
    OptionGroup measuring(evaluate, "Options");
    AddAsOf(measuring, job.campaign.as_of);
    measuring.Texts("--by", "COL",
                    "A column whose segments to measure (default: the model's main three)",
                    arguments_.by);
    AddMoney(evaluate, job.campaign.money);
    AddTable(evaluate, arguments_);
  }

  void AddSynthCommands() {
    AnalyzeOptions& job = arguments_.job;
    CLI::App& synth = AddGroup(
        "synth", "Learn a table, draw synthetic rows and judge them: synth fit, sample, audit",
        "synth fit customers.csv -o customers.synth");
    CLI::App& fit = Add(synth, "fit", Command::kSynthFit,
                        "Train a generator; only an explicit --target makes a column its label",
                        "synth fit customers.csv -o customers.synth");
    AddFile(fit, "The model file to write");
    AddScreenedTable(fit);
    AddGenerator(fit, job.train.generator);

    CLI::App& sample = Add(synth, "sample", Command::kSynthSample, "Draw synthetic rows",
                           "synth sample customers.synth --rows 10000 -o synthetic.csv");
    AddModel(sample);
    AddRows(sample);
    OptionGroup drawing(sample, "Options");
    drawing.Texts("--where", "COL=VALUE", "What every row must hold", arguments_.given);
    drawing.Whole("--sampling-steps", "Denoising steps (default: diffusion 32; tabddpm 1,000)",
                  arguments_.sample.sampling_steps);
    AddDevice(drawing, arguments_.sample.device);

    CLI::App& audit = Add(synth, "audit", Command::kSynthAudit,
                          "Judge the fidelity and privacy of any tool's synthetic table",
                          "synth audit --train real.csv --holdout unseen.csv --synthetic copy.csv");
    OptionGroup tables(audit, "Options");
    tables
        .Text("--train", "TABLE", "The real rows that the generator learnt from", arguments_.table)
        ->required();
    tables
        .Text("--holdout", "TABLE", "Other real customers, whom it never saw", arguments_.holdout)
        ->required();
    tables.Text("--synthetic", "TABLE", "Its rows", arguments_.synthetic)->required();
    tables.Flag("--check", "Exit 3 unless the table passes", arguments_.check);
    AddFolder(audit);
    AddReading(audit, arguments_.read)
        .Flag("--synthetic-plain",
              "Detect the synthetic table's layout instead, as for churnlab's own output",
              arguments_.synthetic_plain);
    AddRoles(audit, job.roles);
  }

  void AddStudyCommand() {
    CLI::App& study = Add(app_, "study", Command::kStudy,
                          "Measure whether synthetic rows give a better churn model",
                          "study customers.csv --out results");
    AddFolder(study);
    AddScreenedTable(study);
    AddStudy(study, arguments_.study);
    AddFitting(study, arguments_.study.generator);
    AddNetwork(study, arguments_.study.network, /*with_bootstrap=*/false);
  }

  void AddNetworkCommands() {
    NetworkOptions& options = arguments_.job.train.network;
    CLI::App& network =
        AddGroup("network", "Bayesian networks: network learn, query, sample, export, test",
                 "network learn customers.csv --target churned -o drivers.svg");
    CLI::App& learn = Add(network, "learn", Command::kNetworkLearn,
                          "Learn a network; only an explicit --target gives it one",
                          "network learn customers.csv --target churned -o churn.network");
    AddFile(learn, "The model file to write, or any file that `network export` can");
    AddScreenedTable(learn);
    AddNetwork(learn, options, /*with_bootstrap=*/true);

    CLI::App& query =
        Add(network, "query", Command::kNetworkQuery, "Give a column's exact posterior",
            "network query churn.network --of churned --given plan=basic --given months=3");
    OptionGroup asking = AddNetworkFile(query);
    asking.Text("--of", "COL", "The column to ask about", arguments_.column)->required();
    asking.Texts("--given", "COL=VALUE", "What is known; a number or ISO date finds its bin",
                 arguments_.given);

    CLI::App& sample = Add(network, "sample", Command::kNetworkSample, "Draw rows from a network",
                           "network sample alarm.bif --rows 20000 -o alarm.csv");
    AddNetworkFile(sample);
    AddRows(sample);

    CLI::App& save = Add(network, "export", Command::kNetworkExport,
                         "Write a network for another program, or draw it",
                         "network export churn.network -o churn.svg");
    AddNetworkFile(save);
    AddFile(save, "The file to write: .bif, .xmlbif, .net, .dot or .svg");

    CLI::App& test = Add(network, "test", Command::kNetworkTest,
                         "Test whether two columns are independent, given others",
                         "network test customers.csv churned fee --given plan");
    AddTable(test, arguments_);
    test.add_option("FIRST", arguments_.column, "A column")->required();
    test.add_option("SECOND", arguments_.other_column, "Another")->required();
    AddTesting(test, options).Texts("--given", "COL", "A column to hold fixed", arguments_.given);
  }

  void AddShellCommands() {
    CLI::App& completion =
        AddGroup("completion", "Print a script that completes commands and options in a shell",
                 "completion bash >>~/.bashrc");
    for (const ShellScript& shell : kShellScripts) {
      const std::string name(shell.name);
      completion.add_subcommand(name, "For " + name)
          ->footer("Example: churnlab completion " + name)
          ->callback([this, shell] { Answer(shell.text); });
    }
  }

  // Prints what was asked of the program itself, in place of running a command.
  void Answer(std::string_view text) {
    WriteFile("-", text);
    answered_ = true;
  }

  CLI::App& AddGroup(const std::string& name, const std::string& help, const std::string& example) {
    return *app_.add_subcommand(name, help)
                ->footer("Example: churnlab " + example)
                ->require_subcommand(0, 1);
  }

  CLI::App& Add(CLI::App& parent, const std::string& name, Command command, const std::string& help,
                const std::string& example) {
    CLI::App* app = parent.add_subcommand(name, help)->footer("Example: churnlab " + example);
    commands_.emplace_back(command, app);
    return *app;
  }

  void AddCommon(CLI::App& command) {
    constexpr int kMostThreads = 1024;
    OptionGroup group(command, "Everywhere");
    group.Whole<uint64_t>("--seed", "Fixes every random choice (default: 0)", arguments_.seed, 0);
    group.Whole("--threads", "Threads to use (default: all cores); results do not depend on it",
                arguments_.threads, 1, kMostThreads);
    group.Flag("--json", "Print one JSON document", arguments_.json);
    group.Flag("--quiet", "Print only warnings and errors", arguments_.quiet);
  }

  void AddScreenedTable(CLI::App& command) {
    AddTable(command, arguments_);
    AddRoles(command, arguments_.job.roles);
  }
  void AddModel(CLI::App& command) {
    command.add_option("MODEL", arguments_.model, "A model file")->required();
  }
  void AddFile(CLI::App& command, const std::string& help) {
    OptionGroup(command, "Options")
        .Text("-o,--output", "FILE", help, arguments_.output)
        ->required();
  }
  OptionGroup AddNetworkFile(CLI::App& command) {
    command
        .add_option("MODEL", arguments_.model,
                    "A model from `network learn`, or a BIF, XMLBIF or Hugin file")
        ->required();
    OptionGroup group(command, "Options");
    group.Text("--encoding", "NAME", "A text file's encoding (default: UTF-8)",
               arguments_.read.encoding);
    return group;
  }
  void AddRows(CLI::App& command) {
    constexpr size_t kMostRows = size_t{1} << 53;
    AddFile(command, kTableOutput);
    AddWriting(command);
    OptionGroup(command, "Options")
        .Whole<size_t>("--rows", "How many rows", arguments_.sample.rows, 1, kMostRows)
        ->required();
  }
  void AddWriting(CLI::App& command) {
    OptionGroup(command, "Options")
        .Flag("--raw-text", "Write CSV text as it is, even where a spreadsheet would run it",
              arguments_.write.raw_text);
  }
  void AddFolder(CLI::App& command) {
    OptionGroup(command, "Options")
        .Text("-o,--out", "DIR", "The folder to write into (default: " + arguments_.output + ")",
              arguments_.output);
  }

  [[nodiscard]] std::string ChosenWords() const {
    std::string words;
    for (const CLI::App* app = &app_; !app->get_subcommands().empty();) {
      app = app->get_subcommands().front();
      words += app->get_name() + ' ';
    }
    return words;
  }

  Arguments arguments_;
  bool answered_ = false;
  CLI::App app_{
      "Who will leave and what drives it, from a raw customer table; and a synthetic copy.",
      "churnlab"};
  std::vector<std::pair<Command, CLI::App*>> commands_;
};

}  // namespace

std::optional<Arguments> ParseArguments(int argc, const char* const* argv) {
  return Parser().Parse(argc, argv);
}

}  // namespace churnlab::cli
