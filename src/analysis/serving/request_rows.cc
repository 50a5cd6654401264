#include "analysis/serving/request_rows.h"

#include <nlohmann/json.hpp>

#include "base/remedy.h"
#include "base/text.h"
#include "data/io/typing/column_reader.h"
#include "data/table/collector.h"
#include "data/table/columns.h"

namespace churnlab {

// The library calls a member for each token. Nothing but the cells is kept.
// NOLINTBEGIN(readability-identifier-naming): the library's names.
class RequestReader::Parser {
 public:
  Parser(const RequestReader& reader, Request& request) : reader_(reader), request_(request) {}

  [[nodiscard]] size_t rows() const { return rows_; }

  bool null() { return Value({}); }
  bool boolean(bool value) { return Value({value ? "TRUE" : "FALSE"}); }
  bool number_integer(int64_t value) { return Whole(value); }
  bool number_unsigned(uint64_t value) { return Whole(value); }
  bool number_float(double value, const std::string& text) {
    return Value(std::abs(value) < kSmallestCode ? Cell::Number(value) : Cell{text, true});
  }
  bool string(const std::string& text) { return Value({Trim(text)}); }
  static bool binary(const std::vector<uint8_t>& /*bytes*/) { return false; }

  bool key(const std::string& name) {
    if (skipped_ > 0) return true;
    key_.resize(starts_.empty() ? 0 : starts_.back());
    key_ += name;
    return true;
  }

  bool start_object(size_t /*size*/) {
    constexpr size_t kDeepest = 16;
    if (skipped_ > 0 || (place_ == Place::kRow && starts_.size() > kDeepest)) return Skip();
    if (place_ == Place::kBody) return Skip();
    if (place_ == Place::kRow) {
      // A nested object gives dotted names, as in a JSON file.
      RefuseIfRead("an object");
      starts_.push_back((key_ += '.').size());
    } else if (place_ == Place::kRows && rows_ == kMostRows) {
      throw BadRequest(
          fmt::format("A request may have {} rows. Send fewer at a time.", Grouped(kMostRows)),
          rows_);
    }
    place_ = place_ == Place::kOutside ? Place::kBody : Place::kRow;
    return true;
  }

  bool end_object() {
    if (skipped_ > 0) return --skipped_, true;
    if (!starts_.empty()) return starts_.pop_back(), true;
    if (place_ == Place::kRow) EndRow();
    return true;
  }

  bool start_array(size_t /*size*/) {
    if (skipped_ > 0) return Skip();
    if (place_ == Place::kOutside || place_ == Place::kRows) RefuseShape();
    if (place_ == Place::kRow) RefuseIfRead("a list");
    if (place_ == Place::kRow || key_ != "rows") return Skip();
    place_ = Place::kRows;
    return true;
  }

  bool end_array() {
    if (skipped_ > 0) return --skipped_, true;
    place_ = Place::kBody;
    return true;
  }

  // The library's own message would quote the row.
  static bool parse_error(size_t position, const std::string& /*token*/,
                          const std::exception& /*error*/) {
    throw BadRequest(fmt::format("The body is not valid JSON in UTF-8, near byte {}.", position));
  }

  [[noreturn]] void RefuseShape() const {
    throw BadRequest(R"(Send {"rows": [{"column": value, ...}, ...]}, with at least one row.)",
                     place_ == Place::kRows ? std::optional(rows_) : std::nullopt);
  }

 private:
  enum class Place { kOutside, kBody, kRows, kRow };

  bool Skip() { return ++skipped_ > 0; }

  bool Whole(auto value) {
    const auto near = static_cast<double>(value);
    return std::abs(near) < kSmallestCode ? Value(Cell::Number(near))
                                          : Value({std::to_string(value), true});
  }

  bool Value(const Cell& cell) {
    if (skipped_ > 0) return true;
    if (place_ == Place::kOutside || place_ == Place::kRows) RefuseShape();
    if (place_ == Place::kBody) {
      if (key_ == "as_of")
        request_.as_of = cell.kind == Cell::Kind::kText ? std::string(cell.text) : ValueText(cell);
    } else if (const std::optional<size_t> column = reader_.ColumnOf(key_)) {
      if (request_.rows.columns[*column].size() > rows_)
        Refuse(*column, "it is given twice. Send it once");
      request_.given[*column] = true;
      reader_.AddCell(*column, cell, request_);
    }
    return true;
  }

  void EndRow() {
    for (size_t i = 0; i < request_.rows.columns.size(); ++i) {
      const Column& column = request_.rows.columns[i];
      if (column.size() > rows_) continue;
      if (column.spec.role == Role::kFeature)
        Refuse(i, "the model needs it. Add it, as null if it is not known");
      reader_.AddCell(i, {}, request_);
    }
    ++rows_;
    place_ = Place::kRows;
  }

  void RefuseIfRead(std::string_view found) const {
    if (const std::optional<size_t> column = reader_.ColumnOf(key_))
      Refuse(*column, fmt::format("found {}. Send one number or text", found));
  }

  [[noreturn]] void Refuse(size_t column, std::string_view fault) const {
    const std::string& name = reader_.names_[column];
    throw BadRequest(fmt::format("Row {}, column {}: {}.", rows_, Quote(name), fault), rows_, name);
  }

  const RequestReader& reader_;
  Request& request_;
  Place place_ = Place::kOutside;
  // How deep it is in a list or object that is not read.
  size_t skipped_ = 0;
  std::string key_;
  // For each nested object, where its own keys start in `key_`.
  std::vector<size_t> starts_;
  size_t rows_ = 0;
};
// NOLINTEND(readability-identifier-naming)

RequestReader::RequestReader(const Schema& schema) : schema_(schema) {
  for (const ColumnSpec& spec : schema.columns) {
    columns_.emplace(spec.name, names_.size());
    names_.push_back(spec.name);
    auto& levels = levels_.emplace_back();
    for (int32_t code = 0; code < std::ssize(spec.levels) && schema.missing.empty(); ++code)
      levels.emplace(spec.levels[code], code);
  }
}

std::optional<size_t> RequestReader::ColumnOf(const std::string& key) const {
  const auto exact = columns_.find(key);
  return exact != columns_.end() ? exact->second : FindName(names_, HeadingName(key));
}

Column RequestReader::ReadAlone(const ColumnSpec& spec, const Cell& cell, size_t row,
                                Request& request) const {
  constexpr size_t kMostWarnings = 20;
  const auto warn = [&](const std::string& text) {
    if (request.warnings.size() < kMostWarnings) request.warnings.push_back(text);
  };
  Context alone(0, 1);
  RawTable raw(alone, [](double /*fraction*/) {});
  try {
    Header header;
    header.origin.name = "the request";
    header.names = {spec.name};
    raw.OnHeader(header);
    raw.OnRow({&cell, 1}, row);
    ColumnReader reader(raw, 0, schema_.missing);
    const FileEvidence evidence = reader.Testify(spec.type);
    Column read = spec.type == ColumnType::kCategory ? reader.ReadLevels(spec)
                                                     : reader.Read(spec.type, {}, evidence, &spec);
    for (const std::string& doubt : reader.doubts()) warn(doubt);
    read.unread = reader.losses().rows;
    if (read.unread == 0 || spec.role == Role::kTarget) return read;
    const std::string found = Quote(reader.losses().examples.front());
    if (spec.type != ColumnType::kCategory) {
      throw InputError(
          fmt::format("found {}. Send {}, or null.", found,
                      spec.type == ColumnType::kDate ? "a date such as 2023-01-31" : "a number"));
    }
    warn(fmt::format(
        "Row {}, column {}: {} is not a level seen in training, and is read as missing.", row,
        Quote(spec.name), found));
    return read;
  } catch (const InputError& error) {
    throw BadRequest(fmt::format("Row {}, column {}: {}", row, Quote(spec.name), error.what()), row,
                     spec.name);
  }
}

void RequestReader::AddCell(size_t column, const Cell& cell, Request& request) const {
  Column& to = request.rows.columns[column];
  if (to.spec.type == ColumnType::kNumber && cell.kind == Cell::Kind::kNumber &&
      schema_.missing.empty())
    return to.numbers.push_back(cell.value);
  if (const auto level = levels_[column].find(cell.text); level != levels_[column].end())
    return to.codes.push_back(level->second);
  if (cell.blank() && to.IsNumeric()) return to.numbers.push_back(NAN);
  if (cell.blank() && to.spec.type == ColumnType::kCategory)
    return to.codes.push_back(kMissingCode);
  if (to.spec.type == ColumnType::kText && schema_.missing.empty() &&
      cell.kind == Cell::Kind::kText)
    return to.texts.push_back(std::string(cell.text));
  const Column read = ReadAlone(to.spec, cell, to.size(), request);
  AppendCells(read, to);
  to.unread += read.unread;
}

void RequestReader::Read(std::string_view body, Request& request) const {
  std::vector<Column>& columns = request.rows.columns;
  for (size_t i = columns.size(); i < names_.size(); ++i) columns.push_back({schema_.columns[i]});
  for (Column& column : columns) {
    column.numbers.clear();
    column.codes.clear();
    column.texts.clear();
    column.unread = 0;
  }
  request.given.assign(columns.size(), false);
  request.as_of.clear();
  request.warnings.clear();
  Parser parser(*this, request);
  nlohmann::json::sax_parse(body, &parser);
  if (parser.rows() == 0) parser.RefuseShape();
}

}  // namespace churnlab
