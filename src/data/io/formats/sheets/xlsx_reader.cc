#include <charconv>
#include <cmath>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/sheets/workbook.h"
#include "data/io/typing/duration_parser.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

// From 0, for a reference such as "AB12".
size_t ColumnOf(std::string_view reference) {
  size_t column = 0;
  for (const char letter : TakeWhile(reference, IsAsciiLetter).substr(0, 4))
    column = column * 26 + (std::toupper(letter) - 'A' + 1);
  return column - 1;
}

size_t RowOf(std::string_view reference) {
  TakeWhile(reference, IsAsciiLetter);
  size_t row = 0;
  std::from_chars(reference.data(), reference.data() + reference.size(), row);
  return row;
}

CellValue ReadCell(pugi::xml_node cell, const Workbook& workbook, const Origin& origin,
                   size_t row) {
  const std::string_view type = cell.attribute("t").as_string("n");
  if (type == "inlineStr") return {RichText(Child(cell, "is"))};
  const pugi::xml_text stored = Child(cell, "v").text();
  const std::string_view value = Trim(stored.get());
  if (value.empty() && type != "str" && !Child(cell, "f").empty()) {
    Fail(
        "{}: a formula has no saved result. Open the workbook in a spreadsheet program and save "
        "it.",
        origin.At(row));
  }
  if (value.empty() || type == "e") return {};
  if (type == "b") return {stored.as_bool() ? "TRUE" : "FALSE"};
  if (type == "str") return {Unescape(value)};
  if (type == "s") {
    if (!IsAllDigits(value) || stored.as_ullong() >= workbook.shared_strings.size()) {
      Fail("{}: a cell refers to text that the workbook lacks. Save it again.", origin.At(row));
    }
    return {workbook.shared_strings[stored.as_ullong()]};
  }
  // A strict workbook spells out the durations and times of day that others store in days.
  if (const std::optional<double> seconds = type == "d" ? ParseDuration(value) : std::nullopt)
    return {FormatNumber(*seconds / kSecondsPerDay), true};
  double number = 0;
  const char* const end = value.data() + value.size();
  if (type != "n" || std::from_chars(value.data(), end, number).ptr != end ||
      !std::isfinite(number)) {
    return {std::string(value)};
  }
  return workbook.styles.Show(number, cell.attribute("s").as_uint(), value);
}

// Programs that cannot compute formulas save 0 for each, and ask for a recalculation.
class FormulaResults {
 public:
  void Add(size_t row, std::string_view result) {
    if (first_row_ == 0) first_row_ = row;
    last_row_ = row;
    all_zero_ = all_zero_ && result == "0";
  }

  // One row of formulas is likely to be totals, which are skipped.
  void Check(const Origin& origin, Context& context) const {
    if (first_row_ == 0 || !all_zero_) return;
    const std::string fault = fmt::format(
        "{} has formulas that were never computed, and hold 0. Open the workbook in a spreadsheet "
        "program and save it.",
        origin.At(first_row_));
    if (last_row_ != first_row_) throw InputError(fault);
    context.Warn(fault);
  }

 private:
  size_t first_row_ = 0;
  size_t last_row_ = 0;
  bool all_zero_ = true;
};

class XlsxBook final : public Spreadsheet {
 public:
  XlsxBook(const ZipReader& zip, const Context& context)
      : zip_(zip), context_(context), workbook_(LoadWorkbook(zip)) {}

  [[nodiscard]] std::vector<SheetTab> Tabs() const override { return workbook_.tabs; }

  [[nodiscard]] size_t CountValues(size_t sheet) const override {
    size_t count = 0;
    Visit(sheet, "sheetData", "row", [&](pugi::xml_node row) {
      for (const pugi::xml_node cell : row) count += cell.first_child().empty() ? 0 : 1;
    });
    return count;
  }

  // They are listed after the rows, so they take a pass of their own.
  [[nodiscard]] std::vector<MergedRange> Merges(size_t sheet) const override {
    std::vector<MergedRange> ranges;
    Visit(sheet, "mergeCells", "mergeCell", [&](pugi::xml_node merge) {
      const std::string_view first = merge.attribute("ref").value();
      const std::string_view last = first.substr(first.find(':') + 1);
      ranges.push_back({RowOf(first), RowOf(last), ColumnOf(first), ColumnOf(last)});
    });
    return ranges;
  }

  void ForEachRow(size_t sheet, const Origin& origin, const ReadJob& job,
                  const RowVisitor& visit) const override {
    Record record;
    FormulaResults formulas;
    const auto read_row = [&](pugi::xml_node row) {
      record.Reset(0);
      record.position = row.attribute("r").as_ullong(record.position + 1);
      ReadCells(row, origin, record, formulas);
      visit(record, row.attribute("hidden").as_bool());
    };
    const std::string& part = workbook_.sheet_parts[sheet];
    if (!ForEachElement(zip_, part, "sheetData", "row", read_row, [&](double fraction) {
          context_.ThrowIfCancelled();
          job.handler.OnProgress(fraction);
        })) {
      FailDamagedPart(zip_, part);
    }
    formulas.Check(origin, job.context);
  }

 private:
  void Visit(size_t sheet, std::string_view container, std::string_view item,
             const std::function<void(pugi::xml_node)>& visit) const {
    ForEachElement(zip_, workbook_.sheet_parts[sheet], container, item, visit,
                   [&](double /*fraction*/) { context_.ThrowIfCancelled(); });
  }

  void ReadCells(pugi::xml_node row, const Origin& origin, Record& record,
                 FormulaResults& formulas) const {
    size_t next_column = 0;
    for (const pugi::xml_node cell : row) {
      if (LocalName(cell.name()) != "c") continue;
      const pugi::xml_attribute reference = cell.attribute("r");
      const size_t column = reference.empty() ? next_column : ColumnOf(reference.value());
      next_column = column + 1;
      const CellValue value = ReadCell(cell, workbook_, origin, record.position);
      if (Trim(value.text).empty()) continue;
      if (workbook_.recalculates && !Child(cell, "f").empty())
        formulas.Add(record.position, Child(cell, "v").text().get());
      if (column >= kMaxColumns) {
        Fail("{}: there is a value beyond column {}, which is the limit.",
             origin.At(record.position), Grouped(kMaxColumns));
      }
      record.Set(column, Trim(value.text), value.stored_number);
    }
  }

  const ZipReader& zip_;
  const Context& context_;
  Workbook workbook_;
};

}  // namespace

void ReadWorkbook(const ZipReader& zip, const ReadJob& job) {
  ReadSpreadsheet(XlsxBook(zip, job.context), job);
}

}  // namespace churnlab
