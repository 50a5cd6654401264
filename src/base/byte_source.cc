#include "base/byte_source.h"

#include <archive.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include "base/fail.h"
#include "base/owned.h"

namespace churnlab {
namespace {

[[noreturn]] void FailToRead(const std::string& name, int cause) {
  Fail("Cannot read {}: {}. Check the path.", name, std::strerror(cause));
}

// zlib unpacks gzip, whose checksum libarchive would not verify, and libarchive the rest. Each
// passes on what it does not recognise.
class Unpacker {
 public:
  Unpacker(int descriptor, std::string name)
      : name_(std::move(name)), file_(gzdopen(descriptor, "rb")) {
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    Check(archive_read_open(archive_.get(), this, nullptr, Supply, nullptr));
    archive_entry* entry = nullptr;
    empty_ = Check(archive_read_next_header(archive_.get(), &entry)) == ARCHIVE_EOF;
  }

  size_t Read(char* buffer, size_t capacity) {
    return empty_ ? 0 : Check(archive_read_data(archive_.get(), buffer, capacity));
  }
  [[nodiscard]] double offset() const { return static_cast<double>(gzoffset(file_.get())); }

 private:
  static la_ssize_t Supply(archive* /*reader*/, void* self, const void** bytes) {
    auto& unpacker = *static_cast<Unpacker*>(self);
    *bytes = unpacker.block_.data();
    const int count = gzread(unpacker.file_.get(), unpacker.block_.data(), unpacker.block_.size());
    if (count < 0) unpacker.cause_ = errno;
    return count;
  }

  la_ssize_t Check(la_ssize_t result) {
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) FailToRead(name_, cause_);
    if (status != Z_OK || result < 0) {
      Fail("{} is a damaged or incomplete {} file. Copy it again.", name_,
           status != Z_OK ? "gzip" : "compressed");
    }
    return result;
  }

  std::string name_;
  Owned<gzFile_s, gzclose> file_;
  std::array<char, 1 << 16> block_{};
  Owned<archive, archive_read_free> archive_{archive_read_new()};
  int cause_ = 0;
  bool empty_ = false;
};

}  // namespace

ByteSource OpenBytes(const std::string& path, std::function<void(double)> progress) {
  const std::string name = path == "-" ? "standard input" : path;
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) FailToRead(name, errno);
  struct stat info {};
  const double size = fstat(descriptor, &info) == 0 ? static_cast<double>(info.st_size) : 0;
  return [file = std::make_shared<Unpacker>(descriptor, name), size,
          progress = std::move(progress)](char* buffer, size_t capacity) {
    const size_t count = file->Read(buffer, capacity);
    if (size > 0) progress(file->offset() / (size + 1));
    return count;
  };
}

void RequireReadable(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) FailToRead(path, errno);
}

}  // namespace churnlab
