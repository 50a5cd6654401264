#include "io/rows.h"

#include <filesystem>
#include <fstream>

#include "base/fail.h"
#include "base/text.h"
#include "io/formats/readers.h"
#include "store/zip.h"

namespace churnlab {
namespace {

namespace fs = std::filesystem;

bool IsPostgresUrl(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

// Empty for a pipe, whose bytes can be read only once.
std::string FirstBytes(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !fs::is_regular_file(path, ignored)) return "";
  std::string bytes(16, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

void ReadZippedText(const ZipReader& zip, const ReadJob& job) {
  std::vector<std::string> names = zip.Names();
  std::erase_if(names, [](const std::string& name) {
    return name.ends_with('/') || name.starts_with("__MACOSX/") ||
           fs::path(name).filename().string().starts_with('.');
  });
  if (names.size() != 1) {
    Fail(
        "{} holds {} ({}), not one table. Unpack it and name the table, or save it as CSV or "
        ".xlsx.",
        job.location, Counted(names.size(), "file"), QuoteList(names, 5));
  }
  ZipEntry entry = zip.Open(names.front());
  ReadDelimited(
      [&](char* buffer, size_t capacity) {
        job.handler.OnProgress(entry.FractionRead());
        return entry.Read(buffer, capacity);
      },
      job);
}

}  // namespace

std::string LocationName(const std::string& location) {
  if (location == "-") return "standard input";
  return IsPostgresUrl(location) ? "the PostgreSQL database" : location;
}

void ReadRows(const ReadJob& job) {
  const std::string& location = job.location;
  if (IsPostgresUrl(location)) return ReadPostgres(job);
  if (const size_t scheme = location.find("://"); scheme != std::string::npos) {
    Fail("Cannot read a {} URL. Use a postgresql:// URL, or save the table as a file.",
         Quote(location.substr(0, scheme)));
  }
  const std::string start = FirstBytes(location);
  if (start.starts_with("SQLite format 3")) return ReadSqlite(job);
  if (start.starts_with("PAR1") || start.starts_with("\xD0\xCF\x11\xE0")) {
    Fail("{} is {}, which churnlab cannot read. Save it as CSV or as a plain .xlsx.", location,
         start[0] == 'P' ? "a Parquet file" : "an old .xls or a password-protected workbook");
  }
  const bool zipped = start.starts_with("PK\x03\x04");
  const std::string extension = Fold(fs::path(location).extension().string());
  if (!job.options.query.empty()) {
    Fail("--query needs a SQLite file or a postgresql:// URL, and {} is neither. Check the path.",
         LocationName(location));
  }
  std::optional<ZipReader> zip;
  if (zipped) zip.emplace(location, extension == ".zip" ? "zip file" : "workbook");
  if (zip && zip->Has("xl/workbook.xml")) return ReadWorkbook(*zip, job);
  if (!job.options.sheet.empty()) {
    job.context.Warn(
        fmt::format("--sheet is ignored: {} is not a workbook.", LocationName(location)));
  }
  if (zip) return ReadZippedText(*zip, job);
  if (const auto format = FindStatFormat(start, extension)) return ReadStatFile(*format, job);
  ReadDelimited(OpenBytes(location, [&](double share) { job.handler.OnProgress(share); }), job);
}

}  // namespace churnlab
