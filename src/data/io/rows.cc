#include "data/io/rows.h"

#include <charconv>
#include <filesystem>

#include "base/fail.h"
#include "base/file_kind.h"
#include "base/limits.h"
#include "base/store/model_file.h"
#include "base/store/zip.h"
#include "base/text.h"
#include "data/io/database/postgres_connection.h"
#include "data/io/formats/files.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/sheets/compound_file.h"
#include "data/io/formats/sheets/workbook.h"
#include "data/io/sums_filter.h"
#include "data/io/typing/raw_column.h"

namespace churnlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kZipMark = "PK\x03\x04";

void WarnOfIgnoredSheet(const ReadJob& job) {
  if (job.options.sheet.empty()) return;
  job.context.Warn(
      Message("[[sheet]] is ignored: {} is not a workbook.", LocationName(job.location)));
}

// A workbook cannot be read from its start to its end, so one that comes as a stream is held whole.
void ReadStream(const ByteSource& bytes, const ReadJob& job) {
  constexpr size_t kStep = size_t{1} << 20;
  const std::string name = LocationName(job.location);
  std::string held;
  const auto hold_more = [&] {
    const size_t before = held.size();
    held.resize(before + kStep);
    held.resize(before + bytes(&held[before], kStep));
    return held.size() > before;
  };
  hold_more();
  if (!held.starts_with(kZipMark) && !held.starts_with(kCompoundFileMark)) {
    WarnOfIgnoredSheet(job);
    return ReadTextFile(
        [&](char* buffer, size_t capacity) {
          const size_t count = held.copy(buffer, capacity);
          held.erase(0, count);
          return count > 0 ? count : bytes(buffer, capacity);
        },
        job);
  }
  while (hold_more()) {
    if (held.size() <= kMaxHeldBytes) continue;
    Fail(
        "{} is over {} MB, the limit for a workbook that is .xls, packed or piped. Save it as CSV.",
        name, kMaxHeldBytes >> 20);
  }
  const ReadJob named{name, job.options, job.context, job.handler, job.is_list, job.needed};
  if (held.starts_with(kCompoundFileMark)) return ReadXls(held, named);
  const ZipReader zip(name, "workbook", std::move(held));
  if (!IsWorkbook(zip))
    Fail("{} holds a zip file, which must be read from a file of its own.", name);
  ReadWorkbook(zip, named);
}

void ReadZip(const ZipReader& zip, const ReadJob& job) {
  if (IsWorkbook(zip)) return ReadWorkbook(zip, job);
  if (const std::optional<std::string> kind = ModelReader::KindOf(job.location))
    Fail("{} is a {} model, not a table. Check the order of the arguments.", job.location,
         Printable(*kind));
  if (zip.Has("xl/workbook.bin"))
    Fail("{} is a binary workbook (.xlsb). Save it as .xlsx or CSV.", job.location);
  // Other documents that are zip files inside.
  if (zip.Has("mimetype") || zip.Has("[Content_Types].xml"))
    FailWithKind(job.location, FirstBytes(job.location, size_t{1} << 16));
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
  ReadStream(
      [&](char* buffer, size_t capacity) {
        job.handler.OnProgress(entry.FractionRead());
        return entry.Read(buffer, capacity);
      },
      job);
}

}  // namespace

void RowHandler::OnColumns(const ColumnBatch& batch) {
  std::vector<RawColumn> columns(batch.columns);
  for (size_t i = 0; i < batch.columns; ++i) batch.append(i, columns[i]);
  std::vector<Cell> cells(batch.columns);
  for (size_t row = 0; row < batch.rows; ++row) {
    for (size_t i = 0; i < batch.columns; ++i) cells[i] = columns[i].At(row);
    OnRow(cells, batch.first_position + row);
  }
}

double Widen(float value) {
  std::array<char, 32> text{};
  double wide = value;
  std::from_chars(text.begin(),
                  std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr,
                  wide);
  return wide;
}

std::string_view WithoutZeroFraction(std::string_view decimal) {
  if (decimal.starts_with("0E")) return "0";
  const size_t last = decimal.find_last_not_of('0');
  return last != std::string_view::npos && decimal[last] == '.' ? decimal.substr(0, last) : decimal;
}

std::string LocationName(const std::string& location) {
  if (location == "-") return "standard input";
  return IsPostgresUrl(location) ? "the PostgreSQL database" : location;
}

namespace {

void ReadAnyFormat(const ReadJob& job) {
  const std::string& location = job.location;
  if (IsPostgresUrl(location)) return ReadPostgres(job);
  if (const size_t scheme = location.find("://"); scheme != std::string::npos) {
    Fail("Cannot read a {} URL. Use a postgresql:// URL, or save the table as a file.",
         Quote(location.substr(0, scheme)));
  }
  const std::string start = FirstBytes(location);
  if (start.starts_with("SQLite format 3")) return ReadSqlite(job);
  const std::string extension = Fold(fs::path(location).extension().string());
  if (!job.options.query.empty()) {
    Fail("[[query]] needs a SQLite file or a postgresql:// URL, and {} is neither. Check the path.",
         LocationName(location));
  }
  if (start.starts_with(kZipMark))
    return ReadZip(ZipReader(location, extension == ".zip" ? "zip file" : "workbook"), job);
  std::error_code ignored;
  const bool is_folder = fs::is_directory(location, ignored);
  const std::optional<StatFormat> stat_format = FindStatFormat(start, extension);
  if (!is_folder && !stat_format && !start.starts_with("PAR1")) {
    return ReadStream(OpenBytes(location, [&](double share) { job.handler.OnProgress(share); }),
                      job);
  }
  WarnOfIgnoredSheet(job);
  if (stat_format) return ReadStatFile(*stat_format, job);
  ReadParquet(is_folder ? FindParquetParts(location) : std::vector{location}, job);
}

}  // namespace

void ReadRows(const ReadJob& job) {
  if (job.is_list) return ReadAnyFormat(job);
  SumsFilter rows(job.handler, job.options, job.context, /*only_last=*/false);
  ReadAnyFormat({job.location, job.options, job.context, rows, job.is_list, job.needed});
  rows.Finish();
}

}  // namespace churnlab
