#pragma once

#include <string>
#include <vector>

#include "churnlab/results.h"

namespace churnlab {

// What a private fit promises and what it does not, in plain sentences. The promise comes first.
std::vector<std::string> GuaranteeSentences(const PrivacyGuarantee& guarantee);

std::string GuaranteeText(const PrivacyGuarantee& guarantee, size_t width);

}  // namespace churnlab
