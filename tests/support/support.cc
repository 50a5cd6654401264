#include "support/support.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/random/normal.h"
#include "base/random/stream.h"
#include "churnlab/error.h"
#include "data/table/collector.h"

namespace churnlab {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "churnlab-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("no temporary folder");
  root_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Scratch::Write(const std::string& name, const std::string& bytes) {
  std::ofstream(Path(name), std::ios::binary) << bytes;
  return Path(name);
}

std::string Scratch::Read(const std::string& name) const { return BytesOf(Path(name)); }

Texts Scratch::List(const std::string& folder) const {
  Texts names = FilesIn(Path(folder));
  for (std::string& name : names) name = std::filesystem::path(name).filename();
  return names;
}

std::string BytesOf(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return (std::ostringstream() << file.rdbuf()).str();
}

Texts FilesIn(const std::string& folder) {
  Texts paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    paths.push_back(entry.path());
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string Refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  ADD_FAILURE() << "It was not refused";
  return "";
}

Texts Cells(const Column& column) {
  Texts cells;
  for (size_t row = 0; row < column.size(); ++row) cells.push_back(column.Text(row));
  return cells;
}

Texts Lines(const Table& table) {
  Texts lines(table.rows() + 1);
  for (const Column& column : table.columns) {
    const std::string bar = &column == table.columns.data() ? "" : "|";
    lines[0] += bar + column.spec.name;
    for (size_t row = 0; row < table.rows(); ++row) lines[row + 1] += bar + column.Text(row);
  }
  return lines;
}

void WriteTable(const Table& table, const std::string& path) {
  Context context;
  TableFile file(path, context);
  file.Write(table);
  file.Commit();
}

double Dice::Uniform() { return RandomStream{seed_, Purpose::kDemo, 1}.Uniform(row_, draws_++); }
double Dice::Normal() { return NormalQuantile(Uniform()); }
int Dice::Below(int bound) { return static_cast<int>(Uniform() * bound); }

std::string MakeCsv(const std::string& header, size_t rows,
                    const std::function<std::string(size_t, Dice&)>& line) {
  std::string text = header + '\n';
  for (size_t row = 0; row < rows; ++row) {
    Dice dice(row);
    text += line(row, dice) + '\n';
  }
  return text;
}

Table TableTest::ReadText(const std::string& text, const ReadOptions& options) {
  return ReadTable(scratch_.Write("table.csv", text), options, context_);
}

Table TableTest::ReadThrough(const Schema& schema, const std::string& path) {
  TableCollector rows;
  OpenTable(path, {}, context_)->ForEachBatch(schema, [&](const Table& batch) {
    rows.Write(batch);
  });
  return rows.table;
}

Table TableTest::Scores(const ChurnModel& model, const std::string& path,
                        const ReadOptions& options) {
  TableCollector scores;
  model.Score(*OpenTable(path, options, context_), {}, scores, context_);
  return scores.table;
}

ShellResult RunShell(const Scratch& folder, const std::string& command) {
  Scratch capture;
  const std::string binaries = std::filesystem::path(CHURNLAB_BINARY).parent_path();
  const std::string script = capture.Write(
      "script", "PATH='" + binaries + "':$PATH; cd '" + folder.Path() + "'\n" + command);
  const int status = std::system(("bash '" + script + "' </dev/null >'" + capture.Path("out") +
                                  "' 2>'" + capture.Path("err") + "'")
                                     .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, capture.Read("out"), capture.Read("err")};
}

}  // namespace churnlab
