#pragma once

#include <optional>
#include <string_view>

#include "base/byte_source.h"
#include "data/io/rows.h"

// One reader for each format. Each sends a header and then every row to the job's handler.
namespace churnlab {

class ZipReader;

// Delimited or aligned text, JSON or ARFF.
void ReadTextFile(ByteSource bytes, const ReadJob& job);
void ReadWorkbook(const ZipReader& zip, const ReadJob& job);
void ReadXls(std::string_view file, const ReadJob& job);
void ReadSqlite(const ReadJob& job);
void ReadPostgres(const ReadJob& job);
// `parts` are the files that make up the table at the job's location.
void ReadParquet(const std::vector<std::string>& parts, const ReadJob& job);

enum class StatFormat { kSpss, kSpssPortable, kStata, kSas, kSasTransport };

std::optional<StatFormat> FindStatFormat(std::string_view first_bytes, std::string_view extension);
void ReadStatFile(StatFormat format, const ReadJob& job);

}  // namespace churnlab
