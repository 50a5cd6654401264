#include "base/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <random>
#include <set>
#include <thread>
#include <utility>

#include "base/fail.h"

namespace churnlab {
namespace {

namespace fs = std::filesystem;

// The temporary files that exist now. It is never destroyed, since a thread may use it during exit.
struct Unfinished {
  std::mutex mutex;
  std::set<fs::path> paths;
};
Unfinished& unfinished = *new Unfinished;

fs::file_status Status(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

// Follows links, so that a link is written through and not replaced.
fs::path Resolve(const std::string& path) {
  if (path.empty()) Fail("The destination's name is empty. Give a path.");
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  if (error) Fail("Cannot write {}: {}. Choose another destination.", path, error.message());
  return resolved;
}

void RequireWritableFolder(const fs::path& folder, const std::string& destination) {
  if (!fs::is_directory(Status(folder))) {
    Fail("Cannot write {}: there is no folder {}. Create it, or choose another destination.",
         destination, folder.string());
  }
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    Fail("Cannot write {}: {}. Choose another destination.", destination, std::strerror(errno));
  }
}

// Renaming over a file needs no right to write to it, and root has every right, so both are asked.
void RefuseWriteProtected(const std::string& path) {
  constexpr fs::perms kWritable =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  const fs::file_status status = Status(path);
  if (!fs::exists(status)) return;
  if ((status.permissions() & kWritable) == fs::perms::none || access(path.c_str(), W_OK) != 0)
    Fail("Cannot write {}: it is write-protected. Remove it, or choose another name.", path);
}

}  // namespace

void CheckDestination(const std::string& path, std::span<const std::string> inputs) {
  if (path == "-" || fs::is_other(Status(path))) return;
  if (fs::is_directory(Status(path)) || path.ends_with('/')) {
    Fail("Cannot write {}: it is a folder. Name a file.", path);
  }
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored)) {
      Fail("Cannot write {}: it is also an input, which would be lost. Choose another name.", path);
    }
  }
  RequireWritableFolder(Resolve(path).parent_path(), path);
  RefuseWriteProtected(path);
}

void CheckDestinationFolder(const std::string& folder, std::span<const std::string> names,
                            std::span<const std::string> inputs) {
  fs::path nearest = Resolve(folder);
  while (!fs::exists(Status(nearest)) && nearest.has_relative_path()) {
    nearest = nearest.parent_path();
  }
  if (!fs::is_directory(Status(nearest))) {
    Fail("Cannot write into {}: {} is a file. Name a folder.", folder, nearest.string());
  }
  RequireWritableFolder(nearest, folder);
  if (!fs::exists(Status(folder))) return;
  for (const std::string& name : names) CheckDestination(fs::path(folder) / name, inputs);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_ == "-") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (fs::is_other(Status(path_))) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    destination_ = Resolve(path_);
    RefuseWriteProtected(path_);
    temporary_ =
        destination_.parent_path() / fmt::format(".churnlab-{:08x}.tmp", std::random_device()());
    // A file that its owner made private stays private when it is replaced.
    struct stat earlier {};
    const mode_t mode = stat(destination_.c_str(), &earlier) == 0 ? earlier.st_mode & 0777 : 0666;
    const std::scoped_lock lock(unfinished.mutex);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor_ >= 0) unfinished.paths.insert(temporary_);
  }
  if (descriptor_ < 0) FailToWrite();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  const std::scoped_lock lock(unfinished.mutex);
  if (unfinished.paths.erase(temporary_) > 0) unlink(temporary_.c_str());
}

void OutputFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) FailToWrite();
    bytes.remove_prefix(written);
  }
}

void OutputFile::Close() {
  if (descriptor_ < 0) return;
  if (!temporary_.empty() && fsync(descriptor_) != 0) FailToWrite();
  if (close(std::exchange(descriptor_, -1)) != 0) FailToWrite();
}

void OutputFile::Commit() {
  Close();
  const std::scoped_lock lock(unfinished.mutex);
  if (!temporary_.empty() && rename(temporary_.c_str(), destination_.c_str()) != 0) FailToWrite();
  unfinished.paths.erase(std::exchange(temporary_, {}));
}

CommitLock::CommitLock(std::span<const std::string> paths) {
  // In one order for every run, so that two cannot wait for each other.
  std::set<fs::path> folders;
  for (const std::string& path : paths) {
    if (path != "-" && !fs::is_other(Status(path))) folders.insert(Resolve(path).parent_path());
  }
  for (const fs::path& folder : folders) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) continue;
    descriptors_.push_back(descriptor);
    // A file system without locks is no reason to lose the results, and nor is a folder that stays
    // locked, as under `flock FOLDER churnlab`. Renaming takes far less time than this.
    constexpr int kTries = 1000;
    for (int i = 0; i < kTries && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
}

CommitLock::~CommitLock() {
  for (const int descriptor : descriptors_) close(descriptor);
}

void AbandonOutputFiles() {
  unfinished.mutex.lock();
  for (const fs::path& path : unfinished.paths) unlink(path.c_str());
}

void WriteFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Commit();
}

void OutputFile::FailToWrite() const {
  Fail("Cannot write {}: {}.", path_ == "-" ? "standard output" : path_, std::strerror(errno));
}

}  // namespace churnlab
