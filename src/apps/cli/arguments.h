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
  kSynthAudit,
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
  // For `synth audit`, whose `table` holds the training rows.
  std::string holdout;
  std::string synthetic;
  bool synthetic_plain = false;
  // For `analyze`, today's customers.
  std::string current;
  std::string current_sheet;
  std::string exclude;
  // For `score`, the call list to write.
  std::string calls;
  std::vector<std::string> by;
  bool check = false;
  // A file, or for demo, analyze, study and synth audit a folder.
  std::string output = "churnlab-out";

  ReadOptions read;
  WriteOptions write;
  AnalyzeOptions job;
  SampleOptions sample;
  StudyOptions study;
  // What `network query` and `network test` ask about, and the words of `synth sample --where`.
  std::string column;
  std::string other_column;
  std::vector<std::string> given;

  // The command as a report records it, without what changes no result.
  std::string words;

  uint64_t seed = 0;
  int threads = 0;
  bool json = false;
  bool quiet = false;
};

// Nothing if it has printed the help, the version or a shell's completions. Bad usage throws
// InputError.
std::optional<Arguments> ParseArguments(int argc, const char* const* argv);

}  // namespace churnlab::cli
