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
  kSynthSample,
  kStudy,
  kNetworkLearn,
  kNetworkQuery,
  kNetworkSample,
  kNetworkExport,
  kNetworkTest
};

struct Arguments {
  Command command = Command::kDemo;
  std::string table;
  std::string model;
  // A file, or for demo, analyze and study a folder.
  std::string output = "churnlab-out";

  ReadOptions read;
  AnalyzeOptions job;
  SampleOptions sample;
  StudyOptions study;
  // What `network query` and `network test` ask about.
  std::string column;
  std::string other_column;
  std::vector<std::string> given;

  uint64_t seed = 0;
  int threads = 0;
  bool json = false;
  bool quiet = false;
};

// Nothing if it has printed the help or the version. Bad usage throws InputError.
std::optional<Arguments> ParseArguments(int argc, const char* const* argv);

}  // namespace churnlab::cli
