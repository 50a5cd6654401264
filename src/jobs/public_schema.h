#pragma once

#include <string>

#include "churnlab/options.h"

namespace churnlab {

// Adds what a JSON file declares. docs/privacy.md gives its form.
void ReadPublicSchema(const std::string& path, PrivacyOptions& options);

// Refuses options that no table could satisfy, and sets each type that a declaration implies.
void CheckPrivacyOptions(PrivacyOptions& options);

}  // namespace churnlab
