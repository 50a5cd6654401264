#pragma once

#include <CLI/CLI.hpp>
#include <span>
#include <string>
#include <vector>

// Follows a command line that may be unfinished or mistyped.
namespace churnlab::cli {

// Such as "churnlab synth fit".
std::string FullName(const CLI::App& command);
std::vector<const CLI::App*> Subcommands(const CLI::App& command);

// Says which word is no command or option, and what may have been meant. Empty if all are known.
std::string DescribeMistyped(const CLI::App& program, std::span<const std::string> words);

// What the last word, which may be empty, could become. Nothing where a file's name would do.
std::vector<std::string> Completions(const CLI::App& program, std::span<const std::string> words);

}  // namespace churnlab::cli
