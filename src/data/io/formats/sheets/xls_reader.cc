// Workbooks of Excel 95 to 2003: [MS-XLS], whose names the records keep. FreeXL would read a
// formula as a blank and the code 007 as 7, and it does not tell of merged cells or hidden rows.

#include <unicode/unistr.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <set>

#include "base/fail.h"
#include "base/file_kind.h"
#include "base/text.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/sheets/cell_style.h"
#include "data/io/formats/sheets/compound_file.h"
#include "data/io/formats/sheets/spreadsheet.h"

namespace churnlab {
namespace {

enum class Biff : uint16_t {
  kFormula = 0x06,
  kEof = 0x0A,
  kDate1904 = 0x22,
  kFilePass = 0x2F,
  kCodePage = 0x42,
  kBoundSheet = 0x85,
  kMulRk = 0xBD,
  kRString = 0xD6,
  kXf = 0xE0,
  kMergeCells = 0xE5,
  kSst = 0xFC,
  kLabelSst = 0xFD,
  kNumber = 0x203,
  kLabel = 0x204,
  kBoolErr = 0x205,
  kString = 0x207,
  kRow = 0x208,
  kRk = 0x27E,
  kFormat = 0x41E,
  kBof = 0x809,
};

constexpr uint16_t kLastXlsColumn = 255;

[[noreturn]] void FailEncrypted(const std::string& name) {
  Fail("{} is protected by a password. Save it without one.", name);
}

// Section 2.5.217: an integer or a double's first 30 bits, perhaps in hundredths.
double RkNumber(uint32_t bits) {
  const double number = (bits & 2) != 0 ? static_cast<int32_t>(bits) >> 2
                                        : std::bit_cast<double>(uint64_t{bits & ~3U} << 32);
  return (bits & 1) != 0 ? number / 100 : number;
}

// Walks the records of the workbook stream: section 2.1.4. Reading past the end of a record
// goes on into its continuation, and is refused if it has none.
class BiffRecords {
 public:
  // `encoding` is that of Excel 95's text, and empty for later versions, which have Unicode.
  BiffRecords(std::string_view stream, const std::string& name, std::string encoding = "")
      : rest_(stream), name_(name), encoding_(std::move(encoding)) {}

  // Moves to the next record, and returns its type.
  uint16_t Next() {
    const auto type = NumberAt<uint16_t>(rest_, 0, name_);
    const size_t length = NumberAt<uint16_t>(rest_, 2, name_);
    if (4 + length > rest_.size()) FailDamagedWorkbook(name_);
    body_ = rest_.substr(4, length);
    rest_.remove_prefix(4 + length);
    return type;
  }

  [[nodiscard]] size_t left() const { return body_.size(); }
  [[nodiscard]] bool Continues() const {
    constexpr uint16_t kContinue = 0x3C;
    return NumberAt<uint16_t>(rest_, 0, name_) == kContinue;
  }
  void UseEncoding(std::string encoding) { encoding_ = std::move(encoding); }

  template <typename T>
  T Take() {
    if (body_.empty()) {
      if (!Continues()) FailDamagedWorkbook(name_);
      Next();
    }
    const T number = NumberAt<T>(body_, 0, name_);
    body_.remove_prefix(sizeof(T));
    return number;
  }

  void Skip(size_t bytes) {
    for (; bytes > 0; --bytes) Take<uint8_t>();
  }

  // A string of so many characters, as UTF-8.
  std::string TakeText(size_t length) {
    icu::UnicodeString wide;
    if (!encoding_.empty()) {
      std::string bytes;
      while (bytes.size() < length) bytes += Take<char>();
      wide = icu::UnicodeString(bytes.data(), static_cast<int32_t>(length), encoding_.c_str());
      if (wide.isBogus() != 0)
        Fail("{} has text in the encoding {}, which is unknown. Pass [[encoding]].", name_,
             Quote(encoding_));
    } else if (length > 0 || left() > 0) {
      // Section 2.5.293. Each continuation says again whether its characters have two bytes.
      auto flags = Take<uint8_t>();
      const size_t runs = (flags & 8) != 0 ? Take<uint16_t>() : 0;
      const size_t phonetic_bytes = (flags & 4) != 0 ? Take<uint32_t>() : 0;
      for (size_t i = 0; i < length; ++i) {
        if (body_.empty()) flags = Take<uint8_t>();
        wide.append((flags & 1) != 0 ? Take<char16_t>() : static_cast<char16_t>(Take<uint8_t>()));
      }
      Skip(4 * runs + phonetic_bytes);
    }
    std::string text;
    wide.toUTF8String(text);
    std::erase(text, '\0');
    return text;
  }

 private:
  std::string_view rest_;
  std::string_view body_;
  const std::string& name_;
  std::string encoding_;
};

// All that one sheet holds. Its cells may be stored in any order.
class XlsSheet {
 public:
  struct Entry {
    uint16_t row = 0;
    uint16_t column = 0;
    uint16_t style = 0;
    double number = 0;
    std::optional<std::string_view> text{};
  };

  XlsSheet(BiffRecords in, const std::vector<std::string>& shared, const std::string& name)
      : in_(std::move(in)), shared_(shared), name_(name) {
    if (Biff{in_.Next()} != Biff::kBof) FailDamagedWorkbook(name);
    // A chart on the sheet has a part of its own, with copies of cells.
    for (int depth = 1; depth > 0;) {
      const Biff type{in_.Next()};
      depth += type == Biff::kBof ? 1 : type == Biff::kEof ? -1 : 0;
      if (depth == 1) ReadRecord(type);
    }
    std::ranges::stable_sort(cells, {}, &Entry::row);
  }

  std::vector<Entry> cells;
  std::vector<MergedRange> merges;
  std::set<size_t> hidden_rows;

 private:
  uint16_t Word() { return in_.Take<uint16_t>(); }
  Entry& AddCell() { return cells.emplace_back(Entry{Word(), Word(), Word()}); }
  std::string_view TakeText() { return texts_.emplace_back(in_.TakeText(Word())); }

  void ReadRecord(Biff type) {
    if (type == Biff::kNumber) {
      Entry& cell = AddCell();
      cell.number = in_.Take<double>();
    } else if (type == Biff::kRk || type == Biff::kMulRk) {
      const uint16_t row = Word();
      for (uint16_t column = Word(); in_.left() >= 6; ++column)
        cells.push_back({row, column, Word(), RkNumber(in_.Take<uint32_t>())});
    } else if (type == Biff::kLabelSst) {
      Entry& cell = AddCell();
      const size_t index = in_.Take<uint32_t>();
      if (index >= shared_.size()) FailDamagedWorkbook(name_);
      cell.text = shared_[index];
    } else if (type == Biff::kLabel || type == Biff::kRString) {
      Entry& cell = AddCell();
      cell.text = TakeText();
    } else if (type == Biff::kBoolErr) {
      Entry& cell = AddCell();
      const uint16_t value = Word();
      cell.text = value > 0xFF ? "" : value != 0 ? "TRUE" : "FALSE";
    } else if (type == Biff::kFormula) {
      ReadFormula(AddCell());
    } else if (type == Biff::kString && !cells.empty()) {
      cells.back().text = TakeText();
    } else if (type == Biff::kRow) {
      const uint16_t row = Word();
      in_.Skip(10);
      if ((Word() & 0x20) != 0) hidden_rows.insert(row);
    } else if (type == Biff::kMergeCells) {
      for (size_t count = Word(); count > 0; --count)
        merges.push_back({Word() + size_t{1}, Word() + size_t{1}, Word(), Word()});
    }
  }

  // Section 2.5.133: a saved result that is no number says what it is. Text follows in a record.
  void ReadFormula(Entry& cell) {
    const auto bits = in_.Take<uint64_t>();
    cell.number = std::bit_cast<double>(bits);
    if (bits >> 48 != 0xFFFF) return;
    cell.text = (bits & 0xFF) != 1 ? "" : (bits & 0xFF0000) != 0 ? "TRUE" : "FALSE";
  }

  BiffRecords in_;
  const std::vector<std::string>& shared_;
  const std::string& name_;
  std::deque<std::string> texts_;
};

class XlsBook final : public Spreadsheet {
 public:
  XlsBook(std::string stream, const ReadJob& job) : stream_(std::move(stream)), job_(job) {
    constexpr uint16_t kExcel97 = 0x600;
    BiffRecords in(stream_, job.location);
    if (Biff{in.Next()} != Biff::kBof) FailDamagedWorkbook(job.location);
    if (in.Take<uint16_t>() != kExcel97) UseCodePage(1252, in);
    for (Biff type{}; (type = Biff{in.Next()}) != Biff::kEof;) ReadGlobal(type, in);
    if (tabs_.empty()) Fail("{} has no sheet of cells.", job.location);
  }

  [[nodiscard]] std::vector<SheetTab> Tabs() const override { return tabs_; }
  [[nodiscard]] size_t CountValues(size_t sheet) const override { return Load(sheet).cells.size(); }
  [[nodiscard]] std::vector<MergedRange> Merges(size_t sheet) const override {
    return Load(sheet).merges;
  }

  void ForEachRow(size_t index, const Origin& /*origin*/, const ReadJob& job,
                  const RowVisitor& visit) const override {
    const XlsSheet sheet = Load(index);
    Record record;
    for (auto cell = sheet.cells.begin(); cell != sheet.cells.end();) {
      job.handler.OnProgress(static_cast<double>(cell - sheet.cells.begin()) /
                             static_cast<double>(sheet.cells.size()));
      const size_t row = cell->row;
      record.Reset(0);
      record.position = row + 1;
      for (; cell != sheet.cells.end() && cell->row == row; ++cell) {
        if (cell->column > kLastXlsColumn) FailDamagedWorkbook(job.location);
        if (!cell->text && !std::isfinite(cell->number)) continue;
        const CellValue value = cell->text ? CellValue{std::string(Trim(*cell->text))}
                                           : styles_.Show(cell->number, cell->style);
        if (!value.text.empty()) record.Set(cell->column, value.text, value.stored_number);
      }
      visit(record, sheet.hidden_rows.contains(row));
    }
  }

 private:
  [[nodiscard]] XlsSheet Load(size_t sheet) const {
    job_.context.ThrowIfCancelled();
    return {{std::string_view(stream_).substr(starts_[sheet]), job_.location, encoding_},
            shared_,
            job_.location};
  }

  void UseCodePage(int page, BiffRecords& in) {
    encoding_ = !job_.options.encoding.empty()   ? job_.options.encoding
                : page == 10000 || page == 32768 ? "macintosh"
                : page == 367 || page == 32769   ? "windows-1252"
                                                 : fmt::format("windows-{}", page);
    in.UseEncoding(encoding_);
  }

  void ReadGlobal(Biff type, BiffRecords& in) {
    const bool unicode = encoding_.empty();
    if (type == Biff::kFilePass) {
      FailEncrypted(job_.location);
    } else if (type == Biff::kCodePage && !unicode) {
      UseCodePage(in.Take<uint16_t>(), in);
    } else if (type == Biff::kDate1904) {
      styles_.CountDatesFrom1904(in.Take<uint16_t>() != 0);
    } else if (type == Biff::kFormat) {
      const int id = in.Take<uint16_t>();
      styles_.DefineFormat(id, in.TakeText(unicode ? in.Take<uint16_t>() : in.Take<uint8_t>()));
    } else if (type == Biff::kXf) {
      in.Skip(2);
      styles_.AddStyle(in.Take<uint16_t>());
    } else if (type == Biff::kBoundSheet) {
      const size_t start = in.Take<uint32_t>();
      const bool hidden = (in.Take<uint8_t>() & 3) != 0;
      if (const bool has_cells = in.Take<uint8_t>() == 0; !has_cells) return;
      if (start > stream_.size()) FailDamagedWorkbook(job_.location);
      starts_.push_back(start);
      tabs_.push_back({in.TakeText(in.Take<uint8_t>()), hidden});
    } else if (type == Biff::kSst) {
      // Some programs count the strings wrongly.
      in.Skip(8);
      while (in.left() >= 3 || (in.left() == 0 && in.Continues()))
        shared_.push_back(in.TakeText(in.Take<uint16_t>()));
    }
  }

  std::string stream_;
  const ReadJob& job_;
  std::string encoding_;
  std::vector<SheetTab> tabs_;
  std::vector<size_t> starts_;
  std::vector<std::string> shared_;
  CellStyles styles_;
};

}  // namespace

void ReadXls(std::string_view file, const ReadJob& job) {
  for (const char* name : {"workbook", "book"}) {
    if (std::optional<std::string> stream = ReadCompoundStream(file, name, job.location))
      return ReadSpreadsheet(XlsBook(std::move(*stream), job), job);
  }
  if (ReadCompoundStream(file, "encryptioninfo", job.location)) FailEncrypted(job.location);
  FailWithKind(job.location, file);
}

}  // namespace churnlab
