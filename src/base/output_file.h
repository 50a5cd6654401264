#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace churnlab {

// Refuses a destination that cannot be written, is write-protected, or is one of the job's inputs.
// "-" is standard output, and among the inputs standard input.
void CheckDestination(const std::string& path, std::span<const std::string> inputs);

// The same for a folder, which need not exist yet, and the named files in it.
void CheckDestinationFolder(const std::string& folder, std::span<const std::string> names,
                            std::span<const std::string> inputs);

// A file that is written under a temporary name, and takes its own only on Commit(). Until then an
// earlier file of that name stays whole. Standard output, pipes and devices are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  void Write(std::string_view bytes);
  // Syncs and closes the file. Close all the files of a run before committing any of them.
  void Close();
  void Commit();

 private:
  [[noreturn]] void FailToWrite() const;

  std::string path_;
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

// Held while a run commits these files. Another run that writes to their folders waits, so the
// files that are left all come from one run.
class CommitLock {
 public:
  explicit CommitLock(std::span<const std::string> paths);
  CommitLock(const CommitLock&) = delete;
  CommitLock& operator=(const CommitLock&) = delete;
  ~CommitLock();

 private:
  std::vector<int> descriptors_;
};

// For a process about to exit without unwinding. Removes every temporary file, and blocks
// forever any thread that goes on to open or commit another.
void AbandonOutputFiles();

// Writes and commits an OutputFile.
void WriteFile(const std::string& path, std::string_view bytes);

}  // namespace churnlab
