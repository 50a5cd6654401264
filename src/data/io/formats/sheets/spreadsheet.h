#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/io/formats/record.h"

namespace churnlab {

struct SheetTab {
  std::string name;
  bool hidden = false;
};

// Rows count from 1 and columns from 0. Both ends are inside.
struct MergedRange {
  size_t top;
  size_t bottom;
  size_t left;
  size_t right;
};

// The sheets of an .xlsx or .xls file.
class Spreadsheet {
 public:
  using RowVisitor = std::function<void(const Record& row, bool hidden)>;

  virtual ~Spreadsheet() = default;
  // At least one.
  [[nodiscard]] virtual std::vector<SheetTab> Tabs() const = 0;
  [[nodiscard]] virtual size_t CountValues(size_t sheet) const = 0;
  [[nodiscard]] virtual std::vector<MergedRange> Merges(size_t sheet) const = 0;
  // Visits rows from the top, and may skip blank ones. Warnings and progress go to `job`.
  virtual void ForEachRow(size_t sheet, const Origin& origin, const ReadJob& job,
                          const RowVisitor& visit) const = 0;
};

// Chooses a sheet, and reads the table on it.
void ReadSpreadsheet(const Spreadsheet& book, const ReadJob& job);

}  // namespace churnlab
