#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/table.h"

namespace churnlab {

// Overrules the guesses about how a table is written. Empty means guess.
struct ReadOptions {
  std::string sheet{};
  // An iconv name. Text without one must be UTF-8 or start with a byte-order mark.
  std::string encoding{};
  std::optional<char> delimiter{};
  // '.' or ','.
  std::optional<char> decimal{};
  std::optional<DateOrder> date_order{};
  // The line or sheet row that holds the column names, from 1.
  std::optional<size_t> header_row{};
  // Cell texts that mean "missing", besides blanks.
  std::vector<std::string> missing{};
  // For databases.
  std::string query{};
  std::map<std::string, ColumnType> type{};
  // Of a workbook's sheets, one that has such a column is read before a fuller one.
  std::function<bool(std::string_view heading)> wanted_column{};
  // The columns of a table that this one goes with. Their notation holds for the columns of the
  // same names, unless the cells rule it out.
  std::vector<ColumnSpec> like{};
  // Sheets or tables of the same source that are read apart, and so are not to be chosen.
  std::vector<std::string> other_parts{};
  // As a log may. A first row with a date above another date is then data, and the columns are
  // called column_1, column_2 and so on.
  bool may_lack_header = false;
  // For a private fit: no row affects how another is read, or which columns there are. Every
  // column is a category unless `type` names it, and one without a name is left out.
  bool as_written = false;
};

// A location is a file (delimited or aligned text, JSON or ARFF, any of them compressed; .xlsx,
// .xls, SPSS, Stata, SAS, SQLite or Parquet), a folder of Parquet parts, "-" for standard input, or
// a postgresql:// URL. Parquet needs a build with Arrow. Bad input throws InputError.

// Reads the whole table and infers its column types.
Table ReadTable(const std::string& location, const ReadOptions& options, Context& context);

// Reads a list of customers, all as text. It may have no rows. A list of one column need have no
// header: its first entry is then the column's name.
Table ReadList(const std::string& location, const ReadOptions& options, Context& context);

// For reading in batches, through a saved schema. `context` must outlive the source.
std::unique_ptr<TableSource> OpenTable(const std::string& location, const ReadOptions& options,
                                       Context& context);
// The same for a table in memory, which is read as its file would be.
std::unique_ptr<TableSource> OpenTable(Table table, Context& context);

struct WriteOptions {
  // Delimited text that a spreadsheet would run, such as =2+3, gets a leading apostrophe unless
  // this is set. The readers take it off again.
  bool raw_text = false;
};

// Writes a table as its name says: .xlsx, .parquet, .tsv, or else CSV; .gz packs text, and "-" is
// standard output. An earlier file of that name stays whole until Commit().
class TableFile final : public TableSink {
 public:
  TableFile(const std::string& path, Context& context, const WriteOptions& options = {});
  ~TableFile() override;

  void Write(const Table& batch) override;
  // Finishes writing. To replace several files together, close them all before committing any.
  void Close();
  void Commit();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace churnlab
