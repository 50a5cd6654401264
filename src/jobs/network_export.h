#pragma once

#include <string>

#include "churnlab/network.h"

namespace churnlab {

// Whether the file's extension names a format that ExportAs writes.
bool IsExportName(const std::string& path);
std::string ExportAs(const std::string& path, const BayesianNetwork& network,
                     const Context& context);

}  // namespace churnlab
