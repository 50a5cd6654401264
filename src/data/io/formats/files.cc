#include "data/io/formats/files.h"

#include <filesystem>
#include <fstream>

#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

namespace fs = std::filesystem;

// Spark, Hive and Arrow put markers and checksums beside the parts, under names that start so.
bool IsHidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || (name.starts_with('_') && !HasPart(name, '='));
}

// These keep the files of earlier versions beside the current ones. `entry` may be their log.
void RefuseVersionedTable(const std::string& folder, const fs::path& entry) {
  const std::string name = entry.filename();
  const char* kind = name == "_delta_log" ? "a Delta"
                     : name == ".hoodie"  ? "a Hudi"
                     : name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz")
                         ? "an Iceberg"
                         : nullptr;
  if (kind == nullptr) return;
  Fail(
      "{} belongs to {} table, whose files also hold deleted and outdated rows. Write it as plain "
      "Parquet, or use churnlab.spark.",
      folder, kind);
}

// A partition of such a table, or Iceberg's data folder, has the log further up.
void RefusePartOfVersionedTable(const std::string& folder) {
  std::error_code error;
  fs::path part = fs::canonical(folder, error);
  const auto look_in = [&](const fs::path& place) {
    for (fs::directory_iterator entry(place, error); entry != fs::end(entry);
         entry.increment(error)) {
      RefuseVersionedTable(folder, entry->path());
    }
  };
  if (fs::exists(part / ".hoodie_partition_metadata", error))
    RefuseVersionedTable(folder, ".hoodie");
  while (HasPart(part.filename().string(), '=')) {
    part = part.parent_path();
    look_in(part);
  }
  if (part.filename() == "data") look_in(part.parent_path() / "metadata");
}

}  // namespace

std::string FirstBytes(const std::string& path, size_t count) {
  std::error_code ignored;
  if (path == "-" || !fs::is_regular_file(path, ignored)) return "";
  std::string bytes(count, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

std::vector<std::string> FindParquetParts(const std::string& folder) {
  RefusePartOfVersionedTable(folder);
  std::vector<std::string> parts;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(
           folder, fs::directory_options::follow_directory_symlink, error);
       entry != fs::end(entry); entry.increment(error)) {
    RefuseVersionedTable(folder, entry->path());
    if (IsHidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(error)) {
      parts.push_back(entry->path());
    }
  }
  if (error) Fail("Cannot read {}: {}. Check the path.", folder, error.message());
  std::ranges::sort(parts, [](const std::string& a, const std::string& b) {
    // Puts part-2 before part-10.
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  const auto other = std::ranges::find_if(
      parts, [](const std::string& part) { return !FirstBytes(part).starts_with("PAR1"); });
  if (parts.empty() || other != parts.end()) {
    Fail("{} is a folder, and {}. Name a table, or a folder of Parquet parts.", folder,
         parts.empty() ? "it holds no table"
                       : Quote(fs::relative(*other, folder).string()) + " in it is not Parquet");
  }
  return parts;
}

}  // namespace churnlab
