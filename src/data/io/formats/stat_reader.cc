// SPSS, Stata and SAS files, through ReadStat.

#include <readstat.h>

#include <exception>
#include <filesystem>
#include <fstream>

#include "base/fail.h"
#include "base/owned.h"
#include "base/text.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/stat_calendar.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

using ParseFunction = readstat_error_t (*)(readstat_parser_t*, const char*, void*);

bool IsString(readstat_value_t value) {
  return readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING;
}

std::string_view StringOf(readstat_value_t value) {
  const char* text = readstat_string_value(value);
  return Trim(text == nullptr ? "" : text);
}

double NumberOf(readstat_value_t value) {
  return readstat_value_type(value) == READSTAT_TYPE_FLOAT ? Widen(readstat_float_value(value))
                                                           : readstat_double_value(value);
}

// ReadStat 1.1.9 and earlier would read the rows that a .sas7bdat file marks as deleted. The
// row-size subheader, on the first page, is a run of words: its signature, the count of rows at
// word 6, and that of deleted rows at word 7.
void RefuseDeletedRows(const std::string& path, uint64_t rows) {
  constexpr size_t kHeaderAndPageBytes = size_t{4} << 20;
  constexpr std::string_view kSignature = "\xF7\xF7\xF7\xF7";
  std::string bytes(kHeaderAndPageBytes, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  const size_t width = bytes[32] == '3' ? 8 : 4;
  const bool little_endian = bytes[37] == 1;
  for (size_t at = bytes.find(kSignature, width); at < bytes.size() - 8 * width;
       at = bytes.find(kSignature, at + 1)) {
    const size_t start = little_endian ? at : at + kSignature.size() - width;
    const auto word = [&](size_t index) {
      uint64_t value = 0;
      for (size_t i = 0; i < width; ++i)
        value =
            value << 8 | static_cast<uint8_t>(
                             bytes[start + index * width + (little_endian ? width - 1 - i : i)]);
      return value;
    };
    if (word(6) != rows) continue;
    if (word(7) == 0 || word(7) > rows) return;
    Fail(
        "{} holds {}, which churnlab cannot tell from the others. Copy the table with a DATA step, "
        "or export it.",
        path, Counted(word(7), "deleted row"));
  }
}

// ReadStat would read a transport file that is cut short, or holds two tables, as one whole table.
void RequireOneWholeMember(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string record(80, ' ');
  size_t members = 0;
  while (file.read(record.data(), std::ssize(record)))
    members += record.starts_with("HEADER RECORD*******MEMB") ? 1 : 0;
  if (file.gcount() > 0) Fail("{} is cut short. Copy it again.", path);
  if (members > 1) Fail("{} holds {} tables. Export the one that you need alone.", path, members);
}

class StatReader {
 public:
  StatReader(StatFormat format, const ReadJob& job) : format_(format), job_(job) {}

  void Read() {
    constexpr std::array<ParseFunction, 5> kParsers = {readstat_parse_sav, readstat_parse_por,
                                                       readstat_parse_dta, readstat_parse_sas7bdat,
                                                       readstat_parse_xport};
    const ParseFunction parse = kParsers.at(static_cast<size_t>(format_));
    // Stata keeps its labels after its rows, so the header takes a pass of its own.
    Run(parse, job_.location, /*rows=*/false);
    if (format_ == StatFormat::kSasTransport) RequireOneWholeMember(job_.location);
    if (format_ == StatFormat::kSas) {
      RefuseDeletedRows(job_.location, rows_);
      ReadCatalogue();
    }
    for (const std::string& set : label_set_names_) header_.labels.push_back(label_sets_[set]);
    header_.origin.name = job_.location;
    cells_.resize(header_.names.size());
    texts_.resize(cells_.size());
    job_.handler.OnHeader(header_);
    Run(parse, job_.location, /*rows=*/true);
  }

 private:
  // SAS keeps value labels in a file of their own, beside the table.
  void ReadCatalogue() {
    const std::filesystem::path table = job_.location;
    for (const auto& path : {table.parent_path() / (table.stem().string() + ".sas7bcat"),
                             table.parent_path() / "formats.sas7bcat"}) {
      if (!std::filesystem::exists(path)) continue;
      try {
        return Run(readstat_parse_sas7bcat, path, /*rows=*/false);
      } catch (const InputError& error) {
        label_sets_.clear();
        job_.context.Warn(
            fmt::format("{} The table's codes are read without their labels.", error.what()));
      }
    }
  }

  // An exception must not cross ReadStat's C frames.
  template <auto kMethod, typename... Args>
  static int Guarded(Args... args, void* self) {
    auto& reader = *static_cast<StatReader*>(self);
    try {
      (reader.*kMethod)(args...);
      return READSTAT_HANDLER_OK;
    } catch (...) {
      reader.failure_ = std::current_exception();
      return READSTAT_HANDLER_ABORT;
    }
  }

  void Run(ParseFunction parse, const std::string& path, bool rows) {
    const Owned<readstat_parser_t, readstat_parser_free> parser(readstat_parser_init());
    if (!job_.options.encoding.empty()) {
      readstat_set_file_character_encoding(parser.get(), job_.options.encoding.c_str());
    }
    readstat_set_variable_handler(
        parser.get(), Guarded<&StatReader::OnVariable, int, readstat_variable_t*, const char*>);
    if (rows) {
      readstat_set_value_handler(
          parser.get(), Guarded<&StatReader::OnValue, int, readstat_variable_t*, readstat_value_t>);
    } else {
      readstat_set_metadata_handler(parser.get(),
                                    Guarded<&StatReader::OnMetadata, readstat_metadata_t*>);
      readstat_set_fweight_handler(parser.get(),
                                   Guarded<&StatReader::OnWeight, readstat_variable_t*>);
      readstat_set_value_label_handler(
          parser.get(), Guarded<&StatReader::OnLabel, const char*, readstat_value_t, const char*>);
    }
    const readstat_error_t status = parse(parser.get(), path.c_str(), this);
    if (failure_) std::rethrow_exception(failure_);
    if (status != READSTAT_OK) {
      Fail("Cannot read {}: {}. Save it again or, if its text is the cause, pass [[encoding]].",
           path, readstat_error_message(status));
    }
  }

  void OnMetadata(readstat_metadata_t* metadata) { rows_ = readstat_get_row_count(metadata); }

  void OnVariable(int index, readstat_variable_t* variable, const char* label_set) {
    if (index < std::ssize(header_.names)) return;
    const char* name = readstat_variable_get_name(variable);
    const char* format = readstat_variable_get_format(variable);
    header_.names.emplace_back(name == nullptr ? "" : name);
    calendars_.push_back(CalendarOf(format_, format == nullptr ? "" : format));
    const std::string_view set = label_set == nullptr ? "" : label_set;
    label_set_names_.emplace_back(format_ == StatFormat::kSas ? WithoutSasWidth(set) : set);
  }

  void OnWeight(readstat_variable_t* variable) {
    if (const char* name = readstat_variable_get_name(variable)) header_.weight = name;
  }

  void OnLabel(const char* set, readstat_value_t value, const char* label) {
    if (set == nullptr || *set == '\0' || label == nullptr || Trim(label).empty()) return;
    label_sets_[set][IsString(value) ? std::string(StringOf(value))
                                     : FormatNumber(NumberOf(value))] = Trim(label);
  }

  void OnValue(int row, readstat_variable_t* variable, readstat_value_t value) {
    const auto column = static_cast<size_t>(readstat_variable_get_index(variable));
    Cell& cell = cells_.at(column);
    if (readstat_value_is_missing(value, variable) != 0) {
      cell = {};
    } else if (IsString(value)) {
      cell = {texts_[column] = StringOf(value)};
    } else if (const auto& calendar = calendars_[column]) {
      cell = Cell::Date(calendar->ToSeconds(readstat_double_value(value)));
    } else {
      cell = Cell::Number(NumberOf(value));
    }
    if (column + 1 == cells_.size()) job_.handler.OnRow(cells_, row + 1);
  }

  StatFormat format_;
  const ReadJob& job_;
  Header header_;
  int64_t rows_ = 0;
  std::vector<std::optional<Calendar>> calendars_;
  std::vector<std::string> label_set_names_;
  std::map<std::string, ValueLabels> label_sets_;
  std::vector<Cell> cells_;
  std::vector<std::string> texts_;
  std::exception_ptr failure_;
};

}  // namespace

std::optional<StatFormat> FindStatFormat(std::string_view first_bytes, std::string_view extension) {
  if (first_bytes.starts_with("$FL2") || first_bytes.starts_with("$FL3")) return StatFormat::kSpss;
  if (first_bytes.starts_with("<stata_dta>")) return StatFormat::kStata;
  if (first_bytes.starts_with("HEADER RECORD***")) return StatFormat::kSasTransport;
  if (first_bytes.empty()) return std::nullopt;
  if (extension == ".dta") return StatFormat::kStata;
  if (extension == ".por") return StatFormat::kSpssPortable;
  if (extension == ".sas7bdat") return StatFormat::kSas;
  return std::nullopt;
}

void ReadStatFile(StatFormat format, const ReadJob& job) { StatReader(format, job).Read(); }

}  // namespace churnlab
