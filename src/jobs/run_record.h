#pragma once

#include <map>
#include <string>
#include <vector>

namespace churnlab {

// What a document says about the run that made it.
struct RunRecord {
  struct Input {
    std::string name;
    // Empty if it is not a file.
    std::string sha256;
  };

  std::map<std::string, double> seconds{};
  std::vector<std::string> warnings{};
  // For the jobs that write a page. The command leaves out options that change no result.
  std::vector<Input> inputs{};
  std::string command{};
};

}  // namespace churnlab
