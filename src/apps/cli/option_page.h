#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace churnlab::cli {

// The manual's page of commands and options, as Markdown.
std::string OptionPage(const CLI::App& program);

}  // namespace churnlab::cli
