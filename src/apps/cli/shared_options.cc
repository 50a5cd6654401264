#include "apps/cli/shared_options.h"

#include "analysis/campaign/money.h"
#include "analysis/study/strategies.h"
#include "models/bayes/learning/settings.h"
#include "models/learn/learner.h"
#include "models/synth/generator.h"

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

template <typename T>
std::string WithDefault(std::string_view help, T value) {
  return fmt::format("{} (default: {})", help, value);
}

}  // namespace

void AddTable(CLI::App& command, Arguments& arguments) {
  command
      .add_option("TABLE", arguments.table,
                  "CSV or other text, JSON, ARFF, .xlsx or .xls (also compressed, or - for "
                  "standard input), "
                  "Parquet (a file or a folder), SPSS, Stata, SAS, SQLite, or a postgresql:// URL")
      ->required();
  AddReading(command, arguments.read);
}

OptionGroup AddReading(CLI::App& command, ReadOptions& read) {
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
  group.Each("--date-order", "dmy|mdy|ymd", "How to read a date such as 01/02/03",
             [&](const std::string& word) {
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
              read.type[word.substr(0, equals)] =
                  Pick<ColumnType>("--type", word.substr(equals + 1),
                                   {{"number", ColumnType::kNumber},
                                    {"category", ColumnType::kCategory},
                                    {"date", ColumnType::kDate}});
            })
      ->take_all();
  return group;
}

void AddAsOf(OptionGroup& group, std::string& as_of) {
  group.Text("--as-of", "DATE",
             "Today, such as 2023-01-31: dates count as the time before it (default: the table's "
             "latest date)",
             as_of);
}

void AddRoles(CLI::App& command, RoleOptions& roles) {
  OptionGroup group(command, "Roles");
  group.Text("--target", "COL", "The column that says who left (default: guessed)", roles.target);
  group.Text("--positive", "VALUE", "Its value for a customer who left (default: guessed)",
             roles.positive);
  group.Text("--id", "COL", "The customer's identifier (default: guessed)", roles.id);
  group.Texts("--drop", "COL", "Leave a column out", roles.drop);
  group.Texts("--keep", "COL", "Use a column that screening would set aside", roles.keep);
  group.Texts("--personal", "COL", "Never learn from a column, and never publish its values",
              roles.personal);
  group.Text("--group", "COL", "Keep rows with the same value on one side of every split",
             roles.group);
  group.Text("--time", "COL", "Train on earlier periods and test on the latest", roles.time);
  group.Text("--weight", "COL", "How many customers each row stands for", roles.weight);
  AddAsOf(group, roles.as_of);
}

OptionGroup AddMoney(CLI::App& command, MoneyOptions& money) {
  OptionGroup group(command, "Campaign");
  group.Text("--value", "COL|N", "What keeping a customer is worth", money.value);
  group.Number("--cost", "N", "What one contact costs", money.cost);
  group.Number("--save-rate", "P",
               WithDefault("The share of leavers whom a contact keeps", kUsualSaveRate),
               money.save_rate);
  group.Count("--months",
              "Months of the value that a kept customer brings (default: 12 for a column named as "
              "monthly, else 1)",
              money.months);
  return group;
}

void AddCampaign(CLI::App& command, Arguments& arguments) {
  CampaignOptions& campaign = arguments.job.campaign;
  OptionGroup group = AddMoney(command, campaign.money);
  group.Each("--top", "N", "The most customers on the list", [&](const std::string& word) {
    campaign.top = ParseWhole("--top", word, 1, std::numeric_limits<int>::max());
  });
  group.Number("--control", "SHARE",
               "The share of the list to hold back at random, marked as control", campaign.control);
  group.Each("--exclude", "FILE",
             "A do-not-contact list: identifiers, or one column under its name",
             [&](const std::string& word) {
               // As from an unset variable in a monthly script.
               if (word.empty()) Fail("--exclude needs the name of a file, and was given none.");
               arguments.exclude = word;
             });
  group.Texts("--carry", "COL", "A column to copy into the output", campaign.carry);
  group.Whole("--reasons", WithDefault("The most reasons for each customer", campaign.reasons),
              campaign.reasons, 0);
  group.Texts("--hide-reason", "COL", "A column that no reason may name", campaign.hide_reason);
}

OptionGroup AddTesting(CLI::App& command, NetworkOptions& network) {
  OptionGroup group(command, "Network");
  group.Choice("--preset", {"modeler"}, "SPSS Modeler's settings: pc, and bins of equal width",
               network.preset);
  group.Count("--bins", "Bins for a number or a date (default: 5)", network.bins);
  group.Choice("--test", {"g2", "pearson"}, "The test of independence", network.test);
  return group;
}

void AddNetwork(CLI::App& command, NetworkOptions& network, bool with_bootstrap) {
  OptionGroup group = AddTesting(command, network);
  group.Number("--alpha", "A", WithDefault("The tests' significance level", network.alpha),
               network.alpha);
  group.Choice("--structure", StructureNames(),
               "How to find the arcs (default: blanket with a target, else hill-climb)",
               network.structure);
  group.Whole("--max-conditions",
              WithDefault("The most columns that pc conditions on", network.max_conditions),
              network.max_conditions, 0);
  group.Choice("--network-score", {"bdeu", "bic"}, "What hill climbing raises",
               network.network_score);
  group.Number("--prior", "N",
               WithDefault("The weight, in rows, of each table's prior", network.prior),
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
  group.Choice("--classifier", ClassifierNames(), "The kind of model", train.classifier);
  group.Choice("--strategy", StrategyNames(), "The rows to train on", train.strategy);
  group.Whole("--scale",
              WithDefault("Synthetic rows for each real one, in fake, real-plus-hard and blend",
                          train.scale),
              train.scale);
}

void AddDevice(OptionGroup& group, std::string& device) {
  group.Choice("--device", {"auto", "cpu", "cuda"},
               "Where diffusion and tabddpm run. auto is the CPU; the CUDA engine is compiled, but "
               "has never been run on a GPU",
               device);
}

OptionGroup AddFitting(CLI::App& command, GeneratorOptions& generator) {
  OptionGroup group(command, "Generator");
  group.Whole("--steps",
              "Training steps; diffusion stops sooner if it starts to memorise (default: diffusion "
              "by the table; tabddpm 30,000; ctabgan 150 passes over the rows)",
              generator.steps);
  group.Whole("--batch", "Rows in a step (default: diffusion 512; tabddpm 4,096; ctabgan 500)",
              generator.batch);
  group.Wholes(
      "--layers",
      "Widths of the hidden layers (default: by the table), or ctabgan's channels (64,128,256)",
      generator.layers);
  AddDevice(group, generator.device);
  return group;
}

void AddGenerator(CLI::App& command, GeneratorOptions& generator) {
  AddFitting(command, generator)
      .Choice("--generator", GeneratorNames(), "What draws the synthetic rows",
              generator.generator);
}

void AddStudy(CLI::App& command, StudyOptions& study) {
  OptionGroup group(command, "Study");
  group.Names("--generators", GeneratorNames(), "Those to try (default: diffusion,smote)",
              study.generators);
  group.Names("--strategies", StrategyNames(), "Those to try beside real (default: all)",
              study.strategies);
  std::vector<std::string> classifiers = ClassifierNames();
  classifiers.insert(classifiers.end(), {"weak", "catboost"});
  group.Names("--classifiers", classifiers,
              "weak is tree, naive-bayes, svm and logistic, with their mean; catboost needs the "
              "Python package (default: xgboost,logistic)",
              study.classifiers);
  group.Wholes("--scales", "Synthetic rows for each real one (default: 1,10)", study.scales);
  group.Whole("--repeats", "Splits, each testing on a fifth of the customers (default: 3)",
              study.repeats);
  group.Whole("--train-rows", "Train on about N rows of each split, as if the table were smaller",
              study.train_rows);
  group.Flag("--paper", "Take the paper's settings for whatever is not given; slow", study.paper);
}

}  // namespace churnlab::cli
