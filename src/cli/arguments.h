#pragma once

#include <optional>
#include <string>

#include "churnlab/io.h"
#include "churnlab/options.h"

namespace churnlab::cli {

enum class Command {
  kDemo,
  kAnalyze,
  kInspect,
  kTrain,
  kScore,
  kEvaluate,
  kSynthFit,
  kSynthSample
};

struct Arguments {
  Command command = Command::kDemo;
  std::string table;
  std::string model;
  // A file, or for demo and analyze a folder.
  std::string output = "churnlab-out";

  ReadOptions read;
  AnalyzeOptions job;
  SampleOptions sample;

  uint64_t seed = 0;
  int threads = 0;
  bool json = false;
  bool quiet = false;
};

// Nothing if it has printed the help or the version. Bad usage throws InputError.
std::optional<Arguments> ParseArguments(int argc, const char* const* argv);

}  // namespace churnlab::cli
