#pragma once

#include "apps/cli/arguments.h"

// One set of reading options serves all of a command's tables. These give it to the later ones.
namespace churnlab::cli {

ReadOptions OptionsForFirst(const Arguments& arguments);

// For a table that goes with `first`, which may have been the only one to show its dates' order.
ReadOptions OptionsLike(const Table& first, const std::string& location, ReadOptions options);

// For today's customers, who may come in another format than the first table.
ReadOptions OptionsForCurrent(const Table& first, const Arguments& arguments);
ReadOptions OptionsForSynthetic(const Table& first, const Arguments& arguments);

}  // namespace churnlab::cli
