#pragma once

#include <string>
#include <vector>

#include "churnlab/network.h"

// What the words given to the network commands, and to --where, mean.
namespace churnlab::cli {

// Whether the file's extension names a format that ExportAs writes.
bool IsExportName(const std::string& path);
std::string ExportAs(const std::string& path, const BayesianNetwork& network,
                     const Context& context);

// Splits each COLUMN=VALUE, either side of which may hold an equals sign of its own.
std::vector<Given> SplitGiven(std::string_view option, const std::vector<std::string>& words,
                              const std::vector<std::string>& columns);

}  // namespace churnlab::cli
