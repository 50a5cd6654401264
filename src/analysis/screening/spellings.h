#pragma once

#include <functional>
#include <string>
#include <vector>

#include "churnlab/table.h"

namespace churnlab {

// Makes one level, under its commonest spelling, of a category's levels that share a key. An empty
// key makes a level blank. Returns each spelling that was replaced, followed by its replacement.
std::vector<std::string> MergeSpellings(
    Column& category, const std::function<std::string(const std::string&)>& key_of);

}  // namespace churnlab
