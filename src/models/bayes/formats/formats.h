#pragma once

#include <string>
#include <string_view>

#include "models/bayes/network.h"

// Other programs' network files. `text` is UTF-8, and `name` is what messages call it.
namespace churnlab {

// Reads BIF, XMLBIF or Hugin, told apart by how the text starts.
Network ParseNetwork(std::string_view text, const std::string& name);

Network ParseBif(std::string_view text, const std::string& name);
Network ParseXmlBif(std::string_view text, const std::string& name);
Network ParseHugin(std::string_view text, const std::string& name);

// These write tables in full, and refuse one that is too large for that.
std::string WriteBif(const Network& network);
std::string WriteXmlBif(const Network& network);
std::string WriteHugin(const Network& network);

}  // namespace churnlab
