#include <map>

#include "base/fail.h"
#include "base/store/zip.h"
#include "base/temporary_file.h"
#include "base/text.h"
#include "data/io/write/writers.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

constexpr size_t kMostSheetRows = 1'048'576;
constexpr std::string_view kProlog = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";
constexpr std::string_view kSchemas = "http://schemas.openxmlformats.org";
constexpr std::string_view kTypes = "application/vnd.openxmlformats-officedocument.spreadsheetml";

std::string ColumnLetters(size_t index) {
  return (index < 26 ? "" : ColumnLetters(index / 26 - 1)) + static_cast<char>('A' + index % 26);
}

// An inline string is never taken for a formula. XML has no way to hold control characters, so the
// format writes them as _x001B_.
std::string TextCell(const std::string& reference, std::string_view text) {
  constexpr size_t kMostCellUnits = 32'767;
  std::string escaped;
  // Of UTF-16.
  size_t units = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    units += byte >= 0xF0 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1;
    if (IsOneOf(text.substr(i, 3), {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})) {
      i += 2;
      escaped += text[i] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || text.substr(i).starts_with("_x")) {
      escaped += fmt::format("_x{:04X}_", byte);
    } else {
      escaped += text[i];
    }
  }
  if (units > kMostCellUnits) {
    Fail("Cell {} has {} characters, and the limit in a workbook is {}. Write a .csv file.",
         reference, Grouped(units), Grouped(kMostCellUnits));
  }
  return fmt::format(R"(<c r="{}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>)",
                     reference, EscapeMarkup(escaped));
}

// The spreadsheet's format code that shows values as the column was written.
std::string FormatCode(const ColumnSpec& spec) {
  if (spec.type == ColumnType::kNumber && spec.padded_decimals > 0) {
    return "0." + std::string(std::min(spec.padded_decimals, 30), '0');
  }
  if (spec.type != ColumnType::kDate) return "General";
  static const std::map<char, std::string> kFields = {
      {'Y', "yyyy"},  {'y', "yy"},  {'m', "mm"},  {'d', "dd"},  {'b', "mmm"},
      {'B', "mmmm"},  {'H', "hh"},  {'I', "hh"},  {'M', "mm"},  {'S', "ss"},
      {'p', "AM/PM"}, {'f', "000"}, {'a', "ddd"}, {'A', "dddd"}};
  std::string code;
  const std::string& pattern = spec.date_pattern;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%') {
      const bool continues_character = (static_cast<uint8_t>(pattern[i]) & 0xC0) == 0x80;
      if (!continues_character && pattern[i] != ':' && pattern[i] != '.') code += '\\';
      code += pattern[i];
      continue;
    }
    const char flag = i + 2 < pattern.size() && !IsAsciiLetter(pattern[i + 1]) ? pattern[++i] : ' ';
    if (const auto field = kFields.find(pattern[++i]); field != kFields.end())
      code += field->second.substr(flag == '-' ? 1 : 0);
  }
  return code;
}

class XlsxWriter final : public FormatWriter {
 public:
  explicit XlsxWriter(OutputFile& file) : file_(file), sheet_(OpenTemporaryFile()) {
    Add(fmt::format(R"({}<worksheet xmlns="{}/spreadsheetml/2006/main">)", kProlog, kSchemas));
  }

  void Write(const Table& batch) override {
    if (rows_ == 0) Start(batch);
    if (rows_ + batch.rows() > kMostSheetRows) {
      Fail("Cannot write {}: the limit for a sheet is {} rows. Write a .csv file.", file_.path(),
           Grouped(kMostSheetRows));
    }
    for (size_t row = 0; row < batch.rows(); ++row) {
      const std::string number = std::to_string(++rows_);
      std::string xml = fmt::format(R"(<row r="{}">)", number);
      for (size_t i = 0; i < batch.columns.size(); ++i) {
        if (!batch.columns[i].IsMissing(row))
          xml += ValueCell(ColumnLetters(i) + number, batch.columns[i], row, styles_[i]);
      }
      Add(xml + "</row>");
    }
  }

  void Finish() override {
    Add("</sheetData></worksheet>");
    if (std::fflush(sheet_.get()) != 0) FailTemporaryFile();
    ZipWriter zip;
    const auto add = [&](const std::string& name, const std::string& xml) {
      zip.Add(name, std::string(kProlog) + xml, ZipWriter::Packing::kDeflated);
    };
    const auto relation = [](std::string_view type, std::string_view target) {
      return fmt::format(
          R"(<Relationship Id="{1}" Type="{0}/officeDocument/2006/relationships/{1}" Target="{2}"/>)",
          kSchemas, type, target);
    };
    const auto relations = [](const std::string& list) {
      return fmt::format(
          R"(<Relationships xmlns="{}/package/2006/relationships">{}</Relationships>)", kSchemas,
          list);
    };
    add("[Content_Types].xml",
        fmt::format(
            R"(<Types xmlns="{0}/package/2006/content-types">)"
            R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
            R"(<Override PartName="/xl/workbook.xml" ContentType="{1}.sheet.main+xml"/>)"
            R"(<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{1}.worksheet+xml"/>)"
            R"(<Override PartName="/xl/styles.xml" ContentType="{1}.styles+xml"/></Types>)",
            kSchemas, kTypes));
    add("_rels/.rels", relations(relation("officeDocument", "xl/workbook.xml")));
    add("xl/_rels/workbook.xml.rels", relations(relation("worksheet", "worksheets/sheet1.xml") +
                                                relation("styles", "styles.xml")));
    add("xl/workbook.xml",
        fmt::format(
            R"(<workbook xmlns="{0}/spreadsheetml/2006/main" xmlns:r="{0}/officeDocument/2006/relationships">)"
            R"(<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>)",
            kSchemas));
    add("xl/styles.xml", Styles());
    zip.AddFile("xl/worksheets/sheet1.xml", std::move(sheet_));
    file_.Write(zip.Finish());
  }

 private:
  void Start(const Table& batch) {
    std::string widths;
    std::string names;
    for (size_t i = 0; i < batch.columns.size(); ++i) {
      const Column& column = batch.columns[i];
      const std::string code = FormatCode(column.spec);
      styles_.push_back(std::ranges::find(codes_, code) - codes_.begin());
      if (styles_.back() == codes_.size()) codes_.push_back(code);
      // A date in a column too narrow for it shows as ####.
      const size_t width = std::max(DisplayWidth(column.spec.name), code.size()) + 3;
      widths += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", i + 1,
                            std::clamp<size_t>(width, 12, 40));
      names += TextCell(ColumnLetters(i) + "1", column.spec.name);
    }
    Add(fmt::format(R"(<cols>{}</cols><sheetData><row r="1">{}</row>)", widths, names));
    rows_ = 1;
  }

  static std::string ValueCell(const std::string& reference, const Column& column, size_t row,
                               size_t style) {
    constexpr double kSerialOf1970 = 25569;
    constexpr double kSerialOfMarch1900 = 61;
    // A spreadsheet shows a long identifier as 1.2E+11, and it must come back as written.
    if (!column.IsNumeric() || column.spec.role == Role::kId)
      return TextCell(reference, column.Text(row));
    double value = column.numbers[row];
    if (column.spec.type == ColumnType::kDate) {
      value = value / kSecondsPerDay + kSerialOf1970;
      if (value < kSerialOfMarch1900)
        return TextCell(reference, FormatIsoDate(column.numbers[row]));
    }
    return fmt::format(R"(<c r="{}" s="{}"><v>{}</v></c>)", reference, style, value);
  }

  [[nodiscard]] std::string Styles() const {
    constexpr size_t kFirstCustomFormat = 164;
    std::string formats;
    std::string styles = R"(<xf numFmtId="0"/>)";
    for (size_t i = 1; i < codes_.size(); ++i) {
      formats += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", kFirstCustomFormat + i,
                             EscapeMarkup(codes_[i]));
      styles += fmt::format(R"(<xf numFmtId="{}" applyNumberFormat="1"/>)", kFirstCustomFormat + i);
    }
    return fmt::format(
        R"(<styleSheet xmlns="{}/spreadsheetml/2006/main">{})"
        R"(<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>)"
        R"(<fills><fill><patternFill patternType="none"/></fill>)"
        R"(<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>)"
        R"(<cellStyleXfs><xf numFmtId="0"/></cellStyleXfs><cellXfs>{}</cellXfs>)"
        R"(<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
        kSchemas, formats.empty() ? "" : "<numFmts>" + formats + "</numFmts>", styles);
  }

  void Add(const std::string& xml) {
    if (std::fwrite(xml.data(), 1, xml.size(), sheet_.get()) != xml.size()) FailTemporaryFile();
  }

  OutputFile& file_;
  Owned<FILE, fclose> sheet_;
  std::vector<std::string> codes_ = {"General"};
  // By column, an index into `codes_`.
  std::vector<size_t> styles_;
  size_t rows_ = 0;
};

}  // namespace

std::unique_ptr<FormatWriter> MakeXlsxWriter(OutputFile& file) {
  return std::make_unique<XlsxWriter>(file);
}

}  // namespace churnlab
