#include "jobs/shared_options.h"

#include "analysis/campaign/money.h"
#include "analysis/study/strategies.h"
#include "base/fail.h"
#include "data/table/columns.h"
#include "jobs/treatment_options.h"
#include "models/bayes/learning/settings.h"
#include "models/learn/learner.h"
#include "models/synth/generator.h"

namespace churnlab {

void AddEverywhere(OptionList options) {
  constexpr int kMostThreads = 1024;
  OptionList list = options.Under("Everywhere");
  Settings& to = options.settings();
  list.Whole("seed", "Fixes every random choice", to.seed, 0, UINT64_MAX).Default(0);
  list.Whole("threads", "Threads to use; results do not depend on it", to.threads, 1, kMostThreads)
      .Default("all cores");
  list.Flag("json", "Print one JSON document", to.json).ShellOnly();
  list.Flag("quiet", "Print only warnings and errors", to.quiet).ShellOnly();
}

void AddFolder(OptionList options) {
  std::string& folder = options.settings().output = "churnlab-out";
  options.Text("out", "DIR", "The folder to write into", folder).Default(folder).ShellOnly();
}

void AddFile(OptionList options, const std::string& help) {
  options.Text("output", "FILE", help, options.settings().output).Required().ShellOnly();
}

void AddTableFile(OptionList options) {
  AddFile(options,
          "The table to write: .csv, .tsv, .csv.gz, .xlsx, .parquet, or - for standard output");
  AddRawText(options);
}

void AddRawText(OptionList options) {
  options
      .Flag("raw-text", "Write CSV text as it is, even where a spreadsheet would run it",
            options.settings().write.raw_text)
      .ShellOnly();
}

void AddPage(OptionList options) {
  options.Text("page", "FILE", "Also write an HTML page of the findings", options.settings().page)
      .ShellOnly();
}

void AddCheck(OptionList options, const std::string& help) {
  options.Flag("check", help, options.settings().check).ShellOnly();
}

const std::string& AddModel(OptionList options, const char* help) {
  auto& path = options.New<std::string>();
  options.Text("model", "TEXT", help, path, OptionType::kModel).Positional();
  return path;
}

std::function<BayesianNetwork(Workspace&)> AddNetworkFile(OptionList options) {
  const std::string& path =
      AddModel(options, "A model from `network learn`, or a BIF, XMLBIF or Hugin file");
  auto& encoding = options.New<std::string>();
  options.Text("encoding", "NAME", "A text file's encoding", encoding).Default("UTF-8");
  return [&](Workspace& workspace) { return workspace.Load<BayesianNetwork>(path, encoding); };
}

Option& AddRows(OptionList options, size_t& rows) {
  constexpr size_t kMostRows = size_t{1} << 53;
  AddTableFile(options);
  return options.Whole("rows", "How many rows", rows, 1, kMostRows);
}

CampaignOptions CampaignInput::Read(Workspace& workspace, const std::string& encoding) const {
  CampaignOptions campaign = options;
  if (!exclude.empty())
    campaign.exclude =
        ReadList(workspace.ReaderOf(exclude), exclude, {.encoding = encoding}, workspace.context());
  return campaign;
}

OptionList AddWorth(OptionList options, MoneyOptions& money, const std::string& value_help) {
  OptionList list = options.Under("Campaign");
  list.Text("value", "COL|N", value_help, money.value);
  list.Number("cost", "N", "What one contact costs", money.cost);
  list.Whole("months", "Months of the value that a kept customer brings", money.months, 0)
      .Default("12 for a column named as monthly, else 1");
  return list;
}

OptionList AddMoney(OptionList options, MoneyOptions& money) {
  OptionList list = AddWorth(
      options, money, "What keeping a customer is worth: a column, a number or a lifetime model");
  Option& rate =
      list.Number("save-rate", "P|FILE",
                  "The share of leavers whom a contact keeps, or a campaign.json that measured it",
                  money.save_rate)
          .Default(kUsualSaveRate);
  rate.take = [&money, take_number = rate.take](const std::string& word) {
    if (!word.ends_with(".json")) return take_number(word);
    money.save_rate = ReadMeasuredSaveRate(word);
    money.measured = true;
  };
  list.Flag("measured", "The save rate was measured, and is not assumed", money.measured);
  return list;
}

void AddCampaign(OptionList options, CampaignInput& input) {
  CampaignOptions& campaign = input.options;
  OptionList list = AddMoney(options, campaign.money);
  list.Whole("top", "The most customers on the list", campaign.top);
  list.Number("control", "SHARE", "The share of the list to hold back at random, marked as control",
              campaign.control)
      .Default("0.1 for a model of uplift, else 0");
  list.Text("exclude", "FILE", "A do-not-contact list: identifiers, or one column under its name",
            input.exclude, OptionType::kTable);
  list.Texts("carry", "COL", "A column to copy into the output", campaign.carry);
  AddReasons(list, campaign.reasons, campaign.hide_reason);
}

void AddReasons(OptionList options, int& reasons, std::vector<std::string>& hidden) {
  options.Whole("reasons", "The most reasons for each customer", reasons, 0).Default(reasons);
  options.Texts("hide-reason", "COL", "A column that no reason may name", hidden);
}

OptionList AddTesting(OptionList options, NetworkOptions& network) {
  OptionList list = options.Under("Network");
  list.Choice("preset", {"modeler"}, "SPSS Modeler's settings: pc, and bins of equal width",
              network.preset);
  list.Whole("bins", "Bins for a number or a date", network.bins, 0).Default(5);
  list.Choice("test", {"g2", "pearson"}, "The test of independence", network.test);
  return list;
}

void AddNetwork(OptionList options, NetworkOptions& network, bool with_bootstrap) {
  OptionList list = AddTesting(options, network);
  list.Number("alpha", "A", "The tests' significance level", network.alpha).Default(network.alpha);
  list.Choice("structure", StructureNames(), "How to find the arcs", network.structure)
      .Default("blanket with a target, else hill-climb");
  list.Whole("max-conditions", "The most columns that pc conditions on", network.max_conditions, 0)
      .Default(network.max_conditions);
  list.Choice("network-score", {"bdeu", "bic"}, "What hill climbing raises", network.network_score);
  list.Number("prior", "N", "The weight, in rows, of each table's prior", network.prior)
      .Default(network.prior);
  list.Arcs("require", "An arc that the network must have", network.require);
  list.Arcs("forbid", "An arc that it must not have in that direction", network.forbid);
  if (!with_bootstrap) return;
  list.Whole("bootstrap", "Samples that measure how sure each member and arc is", network.bootstrap,
             0)
      .Default("up to 100 for blanket, else 0");
}

OptionList AddFitting(OptionList options, GeneratorOptions& generator) {
  OptionList list = options.Under("Generator");
  list.Whole("steps", "Training steps; diffusion stops sooner if it starts to memorise",
             generator.steps)
      .Default("diffusion by the table; tabddpm 30,000; ctabgan 150 passes over the rows");
  list.Whole("batch", "Rows in a step", generator.batch)
      .Default("diffusion 512; tabddpm 4,096; ctabgan 500");
  list.Wholes("layers", "Widths of the hidden layers, or ctabgan's channels", generator.layers)
      .Default("by the table; ctabgan 64,128,256");
  AddDevice(list, generator.device);
  return list;
}

void AddRules(OptionList options, GeneratorOptions& generator) {
  options.Texts("rule", "RULE", "A rule for every row, such as 'start <= end'", generator.rules);
  options.Texts("no-rule", "COLS", "Look for no rule that ties these columns", generator.no_rules);
}

void AddGenerator(OptionList options, GeneratorOptions& generator) {
  AddFitting(options, generator)
      .Choice("generator", GeneratorNames(), "What draws the synthetic rows", generator.generator);
}

OptionList AddTraining(OptionList options, TrainOptions& train) {
  OptionList list = options.Under("Churn model");
  list.Choice("classifier", ClassifierNames(), "The kind of model", train.classifier);
  list.Choice("strategy", StrategyNames(), "The rows to train on", train.strategy);
  list.Whole("scale", "Synthetic rows for each real one, in fake, real-plus-hard and blend",
             train.scale)
      .Default(train.scale);
  return list;
}

void AddDevice(OptionList options, std::string& device) {
  options.Choice("device", {"auto", "cpu", "cuda"},
                 "Where diffusion and tabddpm run. auto is the CPU; the CUDA engine is compiled, "
                 "but has never been run on a GPU",
                 device);
}

std::vector<Given> SplitGiven(std::string_view option, const std::vector<std::string>& words,
                              const std::vector<std::string>& columns) {
  std::vector<Given> given;
  for (const std::string& word : words) {
    size_t equals = word.find('=');
    if (equals == std::string::npos)
      Fail("{} takes COLUMN=VALUE, not {}.", Spell(option), Quote(word));
    for (size_t at = equals; at != std::string::npos; at = word.find('=', at + 1)) {
      if (FindName(columns, word.substr(0, at))) equals = at;
    }
    given.push_back({word.substr(0, equals), word.substr(equals + 1)});
  }
  return given;
}

}  // namespace churnlab
