#include "base/store/zip.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "base/byte_source.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace churnlab {
namespace {

[[noreturn]] void FailDamaged(const std::string& path, std::string_view cause) {
  Fail("{} is damaged ({}). Copy or save it again.", path, cause);
}

}  // namespace

size_t ZipEntry::Read(char* buffer, size_t capacity) {
  const zip_int64_t count = zip_fread(file_.get(), buffer, capacity);
  if (count < 0) FailDamaged(archive_name_, zip_file_strerror(file_.get()));
  position_ += count;
  if (position_ > size_) FailDamaged(archive_name_, "an entry is longer than it claims");
  if (count == 0 && capacity > 0 && position_ < size_)
    FailDamaged(archive_name_, "an entry is shorter than it claims");
  return count;
}

ZipReader::ZipReader(std::string path, std::string_view kind) : path_(std::move(path)) {
  RequireReadable(path_);
  archive_.reset(zip_open(path_.c_str(), ZIP_RDONLY, nullptr));
  RequireArchive(kind);
}

ZipReader::ZipReader(std::string name, std::string_view kind, std::string bytes)
    : path_(std::move(name)), bytes_(std::make_unique<const std::string>(std::move(bytes))) {
  zip_source_t* source = zip_source_buffer_create(bytes_->data(), bytes_->size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  // An archive takes over its source.
  if (!archive_) zip_source_free(source);
  RequireArchive(kind);
}

void ZipReader::RequireArchive(std::string_view kind) const {
  if (!archive_) Fail("{} is not a {}, or is damaged or cut short. Check the file.", path_, kind);
}

std::vector<std::string> ZipReader::Names() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

bool ZipReader::Has(const std::string& name) const { return Locate(name) >= 0; }

zip_int64_t ZipReader::Locate(std::string name) const {
  const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  if (index >= 0) return index;
  // Some Windows programs write their own separator.
  std::ranges::replace(name, '/', '\\');
  return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
}

ZipEntry ZipReader::Open(const std::string& name) const {
  zip_stat_t stat;
  if (zip_stat_index(archive_.get(), Locate(name), 0, &stat) != 0) {
    FailDamaged(path_, "it lacks " + Quote(name));
  }
  if (stat.encryption_method != ZIP_EM_NONE) {
    Fail("{} is protected by a password. Unpack it first.", path_);
  }
  const size_t packed =
      std::min<size_t>(stat.comp_size, bytes_ ? bytes_->size() : std::filesystem::file_size(path_));
  if (stat.size > kLargeZipEntryBytes && stat.size / kMaxZipExpansion > packed) {
    Fail("{}: {} would expand from {} to {} bytes. The limit for an entry over {} MB is {}-fold.",
         path_, Quote(name), Grouped(packed), Grouped(stat.size), kLargeZipEntryBytes >> 20,
         kMaxZipExpansion);
  }
  ZipEntry entry;
  entry.file_.reset(zip_fopen_index(archive_.get(), stat.index, 0));
  if (!entry.file_) FailDamaged(path_, zip_strerror(archive_.get()));
  entry.archive_name_ = path_;
  entry.size_ = stat.size;
  return entry;
}

std::string ZipReader::ReadAll(const std::string& name) const {
  ZipEntry entry = Open(name);
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  // The checksum is verified by the read that finds the end.
  while (const size_t count = entry.Read(buffer.data(), buffer.size())) {
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

ZipWriter::ZipWriter()
    : buffer_(zip_source_buffer_create(nullptr, 0, 0, nullptr)),
      archive_(zip_open_from_source(buffer_.get(), ZIP_TRUNCATE, nullptr)) {
  if (!archive_) throw std::runtime_error("libzip cannot start an archive");
  // The archive frees its source when it closes, and Finish() reads it after that.
  zip_source_keep(buffer_.get());
}

void ZipWriter::Add(const std::string& name, std::string bytes, Packing packing) {
  const std::string& kept = contents_.emplace_back(std::move(bytes));
  AddSource(name, zip_source_buffer(archive_.get(), kept.data(), kept.size(), 0), packing);
}

void ZipWriter::AddFile(const std::string& name, Owned<FILE, fclose> file) {
  std::rewind(file.get());
  AddSource(name, zip_source_filep(archive_.get(), file.release(), 0, -1), Packing::kDeflated);
}

void ZipWriter::AddSource(const std::string& name, zip_source_t* source, Packing packing) {
  const zip_int64_t index = zip_file_add(archive_.get(), name.c_str(), source, ZIP_FL_ENC_UTF_8);
  if (index < 0) {
    zip_source_free(source);
    throw std::runtime_error(zip_strerror(archive_.get()));
  }
  constexpr zip_uint16_t kFirstOfJanuary1980 = 0x21;
  constexpr zip_uint32_t kQuickDeflate = 3;
  zip_file_set_dostime(archive_.get(), index, 0, kFirstOfJanuary1980, 0);
  const bool stored = packing == Packing::kStored;
  zip_set_file_compression(archive_.get(), index, stored ? ZIP_CM_STORE : ZIP_CM_DEFLATE,
                           stored ? 0 : kQuickDeflate);
}

std::string ZipWriter::Finish() {
  if (zip_close(archive_.get()) != 0) throw std::runtime_error(zip_strerror(archive_.get()));
  std::ignore = archive_.release();
  zip_stat_t stat;
  if (zip_source_stat(buffer_.get(), &stat) != 0 || zip_source_open(buffer_.get()) != 0) {
    throw std::runtime_error("libzip cannot reopen an archive");
  }
  std::string bytes(stat.size, '\0');
  zip_source_read(buffer_.get(), bytes.data(), bytes.size());
  zip_source_close(buffer_.get());
  return bytes;
}

}  // namespace churnlab
