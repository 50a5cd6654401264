#pragma once

#include "jobs/table_options.h"

// The sets of options that several jobs share.
namespace churnlab {

inline constexpr const char* kModelOutput = "The model file to write";

// These set the front end's values in Settings.
void AddEverywhere(OptionList options);
void AddFolder(OptionList options);
void AddFile(OptionList options, const std::string& help);
void AddTableFile(OptionList options);
void AddRawText(OptionList options);
void AddPage(OptionList options);
void AddCheck(OptionList options, const std::string& help);

const std::string& AddModel(OptionList options, const char* help = "A model file");
// Returns what loads it.
std::function<BayesianNetwork(Workspace&)> AddNetworkFile(OptionList options);
Option& AddRows(OptionList options, size_t& rows);

struct CampaignInput {
  // With the do-not-contact list read.
  [[nodiscard]] CampaignOptions Read(Workspace& workspace, const std::string& encoding) const;

  CampaignOptions options;
  std::string exclude;
};

OptionList AddWorth(OptionList options, MoneyOptions& money, const std::string& value_help);
// In each pair, the second adds the options of the first and more.
OptionList AddMoney(OptionList options, MoneyOptions& money);
void AddCampaign(OptionList options, CampaignInput& input);
void AddReasons(OptionList options, int& reasons, std::vector<std::string>& hidden);
OptionList AddTesting(OptionList options, NetworkOptions& network);
void AddNetwork(OptionList options, NetworkOptions& network, bool with_bootstrap);
OptionList AddFitting(OptionList options, GeneratorOptions& generator);
void AddRules(OptionList options, GeneratorOptions& generator);
void AddGenerator(OptionList options, GeneratorOptions& generator);

OptionList AddTraining(OptionList options, TrainOptions& train);
void AddDevice(OptionList options, std::string& device);

// Splits each COLUMN=VALUE, either side of which may hold an equals sign of its own.
std::vector<Given> SplitGiven(std::string_view option, const std::vector<std::string>& words,
                              const std::vector<std::string>& columns);

}  // namespace churnlab
