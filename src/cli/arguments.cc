#include "cli/arguments.h"

#include "cli/option_group.h"

namespace churnlab::cli {
namespace {

char ParseDelimiter(const std::string& word) {
  if (word.size() == 1 && std::string_view("\"\r\n").find(word[0]) == std::string_view::npos)
    return word[0];
  return Pick<char>("--delimiter", word,
                    {{"comma", ','},
                     {"semicolon", ';'},
                     {"tab", '\t'},
                     {"\\t", '\t'},
                     {"pipe", '|'},
                     {"space", ' '}});
}

void AddTable(CLI::App& command, Arguments& arguments) {
  command
      .add_option("TABLE", arguments.table,
                  "CSV or other delimited text (also .gz, .zip, or - for standard input), .xlsx, "
                  "SPSS, Stata, SAS, SQLite, or a postgresql:// URL")
      ->required();
  ReadOptions& read = arguments.read;
  OptionGroup group(command, "Reading");
  group.Text("--sheet", "NAME", "The workbook's sheet (default: the fullest)", read.sheet);
  group.Text("--encoding", "NAME",
             "The text's encoding, such as windows-1252 or gb18030 (default: UTF-8)",
             read.encoding);
  group.Each("--delimiter", "CHAR", "One character, or tab",
             [&](const std::string& word) { read.delimiter = ParseDelimiter(word); });
  group.Each("--decimal", "MARK", "The decimal mark: . or ,", [&](const std::string& word) {
    read.decimal =
        Pick<char>("--decimal", word, {{".", '.'}, {",", ','}, {"point", '.'}, {"comma", ','}});
  });
  group.Each("--date-order", "ORDER", "dmy, mdy or ymd", [&](const std::string& word) {
    read.date_order = Pick<DateOrder>("--date-order", Fold(word),
                                      {{"dmy", DateOrder::kDayFirst},
                                       {"mdy", DateOrder::kMonthFirst},
                                       {"ymd", DateOrder::kYearFirst}});
  });
  group.Each("--header-row", "N", "The line or row of the column names, from 1",
             [&](const std::string& word) {
               read.header_row =
                   ParseWhole("--header-row", word, 1, std::numeric_limits<int>::max());
             });
  group.Texts("--missing", "TOKEN", "A cell text that means missing", read.missing);
  group.Text("--query", "SQL", "The rows to read from a database", read.query);
  group
      .Each("--type", "COL=TYPE", "Read a column as number, category or date (repeatable)",
            [&](const std::string& word) {
              const size_t equals = word.rfind('=');
              if (equals == std::string::npos)
                Fail("--type takes COLUMN=TYPE, not {}.", Quote(word));
              read.types[word.substr(0, equals)] =
                  Pick<ColumnType>("--type", word.substr(equals + 1),
                                   {{"number", ColumnType::kNumber},
                                    {"category", ColumnType::kCategory},
                                    {"date", ColumnType::kDate}});
            })
      ->take_all();
}

void AddRoles(CLI::App& command, RoleOptions& roles) {
  OptionGroup group(command, "Roles (guessed if not given)");
  group.Text("--target", "COL", "The column that says who left", roles.target);
  group.Text("--positive", "VALUE", "Its value for a customer who left", roles.positive);
  group.Text("--id", "COL", "The customer's identifier", roles.id);
  group.Texts("--drop", "COL", "Leave a column out", roles.drop);
  group.Texts("--keep", "COL", "Use a column that screening would set aside", roles.keep);
  group.Text("--group", "COL", "Keep rows with the same value on one side of every split",
             roles.group);
  group.Text("--time", "COL", "Train on earlier periods and test on the latest", roles.time);
}

OptionGroup AddTesting(CLI::App& command, NetworkOptions& network) {
  OptionGroup group(command, "Network");
  group.Text("--preset", "NAME",
             "modeler: SPSS Modeler's settings, which are pc and bins of equal width",
             network.preset);
  group.Count("--bins", "Bins for a number or a date (default: 5)", network.bins);
  group.Text("--test", "NAME", "The test of independence: g2 (default) or pearson", network.test);
  return group;
}

void AddNetwork(CLI::App& command, NetworkOptions& network, bool with_bootstrap) {
  OptionGroup group = AddTesting(command, network);
  group.Real("--alpha", "A", "The tests' significance level (default: 0.01)", network.alpha);
  group.Text("--structure", "NAME",
             "blanket (default with a target), hill-climb (default without), pc, tan or naive",
             network.structure);
  group.Whole("--max-conditions", "The most columns that pc conditions on (default: 5)",
              network.max_conditions, 0);
  group.Text("--network-score", "NAME", "What hill climbing raises: bdeu (default) or bic",
             network.network_score);
  group.Real("--prior", "N", "The weight, in rows, of each table's prior (default: 2)",
             network.prior);
  group.Arcs("--require", "An arc that the network must have", network.require);
  group.Arcs("--forbid", "An arc that it must not have in that direction", network.forbid);
  if (!with_bootstrap) return;
  group.Count("--bootstrap",
              "Samples that measure how sure each member and arc is (default: up to 100 for "
              "blanket, else 0)",
              network.bootstrap);
}

void AddTraining(CLI::App& command, TrainOptions& train) {
  OptionGroup group(command, "Churn model");
  group.Text("--classifier", "NAME", "stack (default), xgboost, blanket, tan or naive-bayes",
             train.classifier);
  group.Text("--strategy", "NAME", "The rows to train on: real (default)", train.strategy);
}

void AddGenerator(CLI::App& command, GeneratorOptions& generator) {
  OptionGroup group(command, "Generator");
  group.Text("--generator", "NAME", "diffusion (default) or tabddpm", generator.generator);
  group.Whole("--steps",
              "Training steps (default: diffusion stops by held-out loss; tabddpm 30,000)",
              generator.steps);
  group.Whole("--batch", "Rows in a step (default: diffusion 512; tabddpm 4,096)", generator.batch);
  group.Each("--layers", "A,B", "Widths of the hidden layers (default: 256,256)",
             [&](const std::string& word) {
               for (const std::string& width : CLI::detail::split(word, ',')) {
                 generator.layers.push_back(
                     ParseWhole("--layers", Trim(width), 1, std::numeric_limits<int>::max()));
               }
             });
  group.Text("--device", "NAME", "auto (default) or cpu", generator.device);
}

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "churnlab " CHURNLAB_VERSION);
    app_.footer(
        "Start with `churnlab demo`, or `churnlab analyze customers.csv`. Each command has its own "
        "--help.");
    AddChurnCommands();
    AddSynthCommands();
    AddNetworkCommands();
    app_.require_subcommand(0, 1);
    AddCommon(app_);
    for (const auto& [command, app] : commands_) AddCommon(*app);
  }

  std::optional<Arguments> Parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      Fail("{}. See `churnlab {}--help`.", error.what(), ChosenWords());
    }
    for (const auto& [command, app] : commands_) {
      if (!app->parsed()) continue;
      arguments_.command = command;
      return arguments_;
    }
    Fail("Name a command. `churnlab {}--help` lists them.", ChosenWords());
  }

 private:
  static constexpr const char* kTableOutput =
      "The table to write: .csv, .tsv, .csv.gz, .xlsx, or - for standard output";

  void AddChurnCommands() {
    AnalyzeOptions& job = arguments_.job;

    CLI::App& demo = Add(app_, "demo", Command::kDemo,
                         "Analyze a built-in table of simulated customers", "demo --out demo");
    AddFolder(demo);
    AddNetwork(demo, job.train.network, /*with_bootstrap=*/true);
    AddGenerator(demo, job.generator);

    CLI::App& analyze = Add(app_, "analyze", Command::kAnalyze,
                            "Write risk scores, a report, a model and a synthetic copy",
                            "analyze customers.csv --out results");
    AddFolder(analyze);
    AddScreenedTable(analyze);
    AddTraining(analyze, job.train);
    AddNetwork(analyze, job.train.network, /*with_bootstrap=*/true);
    AddGenerator(analyze, job.generator);

    AddScreenedTable(Add(app_, "inspect", Command::kInspect,
                         "Show how a table is read, and which columns and rows to distrust",
                         "inspect customers.xlsx --sheet Accounts"));

    CLI::App& train = Add(app_, "train", Command::kTrain, "Train and cross-validate a churn model",
                          "train customers.csv -o model.churn");
    AddFile(train, "The model file to write");
    AddScreenedTable(train);
    AddTraining(train, job.train);
    AddNetwork(train, job.train.network, /*with_bootstrap=*/false);

    CLI::App& score = Add(app_, "score", Command::kScore, "Give each row its risk of churn",
                          "score model.churn today.csv -o scores.csv");
    AddModel(score);
    AddFile(score, kTableOutput);
    AddTable(score, arguments_);

    CLI::App& evaluate =
        Add(app_, "evaluate", Command::kEvaluate, "Measure a model on rows whose outcome is known",
            "evaluate model.churn last_month.csv");
    AddModel(evaluate);
    AddTable(evaluate, arguments_);
  }

  void AddSynthCommands() {
    AnalyzeOptions& job = arguments_.job;
    CLI::App& synth = *app_.add_subcommand(
        "synth", "Learn a table, and draw synthetic rows: synth fit, synth sample");
    synth.require_subcommand(0, 1);
    CLI::App& fit = Add(synth, "fit", Command::kSynthFit,
                        "Train a generator; only an explicit --target makes a column its label",
                        "synth fit customers.csv -o customers.synth");
    AddFile(fit, "The model file to write");
    AddScreenedTable(fit);
    AddGenerator(fit, job.generator);

    CLI::App& sample = Add(synth, "sample", Command::kSynthSample, "Draw synthetic rows",
                           "synth sample customers.synth --rows 10000 -o synthetic.csv");
    AddModel(sample);
    AddRows(sample);
    OptionGroup(sample, "Options")
        .Whole("--sampling-steps", "Denoising steps (default: diffusion 32; tabddpm 1,000)",
               arguments_.sample.sampling_steps);
  }

  void AddNetworkCommands() {
    NetworkOptions& options = arguments_.job.train.network;
    CLI::App& network = *app_.add_subcommand(
        "network", "Bayesian networks: network learn, query, sample, export, test");
    network.require_subcommand(0, 1);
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
    OptionGroup(command, "Options")
        .Whole<size_t>("--rows", "How many rows", arguments_.sample.rows, 1, kMostRows)
        ->required();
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
