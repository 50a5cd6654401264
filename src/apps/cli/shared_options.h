#pragma once

#include "apps/cli/arguments.h"
#include "apps/cli/option_group.h"

// The sets of options that several commands share.
namespace churnlab::cli {

// The TABLE argument, and how to read it.
void AddTable(CLI::App& command, Arguments& arguments);
OptionGroup AddReading(CLI::App& command, ReadOptions& read);
void AddAsOf(OptionGroup& group, std::string& as_of);
void AddRoles(CLI::App& command, RoleOptions& roles);
// Those of money; and those with the rest of a call list's.
OptionGroup AddMoney(CLI::App& command, MoneyOptions& money);
void AddCampaign(CLI::App& command, Arguments& arguments);
// Those of a test of independence; and those with the rest of a network's.
OptionGroup AddTesting(CLI::App& command, NetworkOptions& network);
void AddNetwork(CLI::App& command, NetworkOptions& network, bool with_bootstrap);
void AddTraining(CLI::App& command, TrainOptions& train);
// Those of any generator; and those with the choice of one.
void AddDevice(OptionGroup& group, std::string& device);
OptionGroup AddFitting(CLI::App& command, GeneratorOptions& generator);
void AddGenerator(CLI::App& command, GeneratorOptions& generator);
void AddStudy(CLI::App& command, StudyOptions& study);

}  // namespace churnlab::cli
