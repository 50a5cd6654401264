#pragma once

#include <zip.h>

#include <cstdio>
#include <deque>
#include <string>
#include <vector>

#include "base/owned.h"

namespace churnlab {

// One entry being read. It must not outlive its ZipReader.
class ZipEntry {
 public:
  // Returns the bytes read, 0 at the end.
  size_t Read(char* buffer, size_t capacity);
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] double FractionRead() const {
    return static_cast<double>(position_) / static_cast<double>(size_ + 1);
  }

 private:
  friend class ZipReader;

  Owned<zip_file_t, zip_fclose> file_;
  std::string archive_name_;
  size_t size_ = 0;
  size_t position_ = 0;
};

// Reads a zip file. Damage, and entries that expand past the limit, throw InputError.
class ZipReader {
 public:
  // `kind` names what the file should be, for messages: "workbook".
  ZipReader(std::string path, std::string_view kind);
  // Reads an archive held in memory, which messages call `name`.
  ZipReader(std::string name, std::string_view kind, std::string bytes);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::vector<std::string> Names() const;
  [[nodiscard]] bool Has(const std::string& name) const;
  [[nodiscard]] ZipEntry Open(const std::string& name) const;
  [[nodiscard]] std::string ReadAll(const std::string& name) const;

 private:
  void RequireArchive(std::string_view kind) const;
  // Negative if there is no such entry.
  [[nodiscard]] zip_int64_t Locate(std::string name) const;

  std::string path_;
  // Null for a file.
  std::unique_ptr<const std::string> bytes_;
  Owned<zip_t, zip_discard> archive_;
};

// Builds a zip file in memory. The same entries give the same bytes.
class ZipWriter {
 public:
  enum class Packing { kStored, kDeflated };

  ZipWriter();
  void Add(const std::string& name, std::string bytes, Packing packing);
  // Takes over `file`, and packs it from its start.
  void AddFile(const std::string& name, Owned<FILE, fclose> file);
  [[nodiscard]] std::string Finish();

 private:
  void AddSource(const std::string& name, zip_source_t* source, Packing packing);

  std::deque<std::string> contents_;
  Owned<zip_source_t, zip_source_free> buffer_;
  Owned<zip_t, zip_discard> archive_;
};

}  // namespace churnlab
