#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "churnlab/io.h"
#include "churnlab/jobs.h"
#include "jobs/simulated_customers.h"

namespace churnlab {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Texts = std::vector<std::string>;

// A temporary folder that goes when the test ends.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string Path(const std::string& name = "") const { return root_ / name; }
  // Returns the file's path.
  std::string Write(const std::string& name, const std::string& bytes);
  [[nodiscard]] std::string Read(const std::string& name) const;
  // Sorted.
  [[nodiscard]] Texts List(const std::string& folder = "") const;

 private:
  std::filesystem::path root_;
};

std::string BytesOf(const std::string& path);
// The paths, sorted.
Texts FilesIn(const std::string& folder);

// The message of the InputError that `work` must throw.
std::string Refusal(const std::function<void()>& work);

Texts Cells(const Column& column);
// Each row's cells joined by "|", under the names.
Texts Lines(const Table& table);
void WriteTable(const Table& table, const std::string& path);

// Draws for one row of a made-up table.
class Dice {
 public:
  explicit Dice(size_t row, uint64_t seed = 1) : row_(row), seed_(seed) {}
  double Uniform();
  double Normal();
  int Below(int bound);

 private:
  size_t row_;
  uint64_t seed_;
  uint32_t draws_ = 0;
};

// A header, and then `line(row, dice)` for each row.
std::string MakeCsv(const std::string& header, size_t rows,
                    const std::function<std::string(size_t, Dice&)>& line);

// Gives each test a folder and a context.
class TableTest : public testing::Test {
 protected:
  Table ReadText(const std::string& text, const ReadOptions& options = {});
  Table ReadThrough(const Schema& schema, const std::string& path);
  Table Scores(const ChurnModel& model, const std::string& path, const ReadOptions& options = {});

  Scratch scratch_;
  Context context_{0, 2};
};

struct ShellResult {
  int status;
  std::string out;
  std::string err;
};

// Runs a shell command in the folder, with `churnlab` naming the binary under test.
ShellResult RunShell(const Scratch& folder, const std::string& command);

}  // namespace churnlab
