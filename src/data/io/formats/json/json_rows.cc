#include "data/io/formats/json/json_rows.h"

#include "base/fail.h"
#include "base/limits.h"
#include "base/temporary_file.h"
#include "base/text.h"

namespace churnlab {

void JsonRows::Add(const JsonValue& row) {
  ++rows_;
  if (row.is_object() ? cutter_.has_value() : spool_ != nullptr)
    Fail("{}: some rows are objects and some are not. Write them all alike.", origin_.At(rows_));
  if (!row.is_object()) return AddList(row);
  if (job_.options.as_written) {
    Fail(
        "In {} each customer's row has keys of its own, and a private fit publishes the column "
        "names. Save the columns that you want as CSV.",
        origin_.name);
  }
  if (!spool_) spool_ = OpenTemporaryFile();
  Flatten(row, "");
}

void JsonRows::AddList(const JsonValue& row) {
  if (!cutter_) cutter_.emplace(origin_, job_);
  std::vector<Cell> cells;
  for (const JsonValue& item : row.is_list() ? std::span(row.items) : std::span(&row, 1)) {
    if (!item.is_scalar()) {
      Fail("{}: a row that is a list may hold only single values. Write rows as objects.",
           origin_.At(rows_));
    }
    cells.push_back({item.text, item.kind == JsonValue::Kind::kNumber});
  }
  cutter_->Add(cells, rows_);
}

uint32_t JsonRows::FieldNamed(const std::string& name) {
  const auto [place, fresh] = places_.try_emplace(name, fields_.size());
  if (fresh) fields_.push_back({name});
  if (fields_.size() > kMaxColumns)
    Fail("{}: there are more than {} keys, which is the limit.", origin_.At(rows_),
         Grouped(kMaxColumns));
  return place->second;
}

void JsonRows::Flatten(const JsonValue& object, const std::string& prefix) {
  for (const JsonValue& item : object.items) {
    const std::string name = prefix + item.key;
    const uint32_t place = FieldNamed(name);
    Field& field = fields_[place];
    if (item.is_object()) {
      field.had_object = true;
      Flatten(item, name + '.');
    } else if (item.is_list()) {
      field.had_list = true;
    } else if (!item.text.empty()) {
      if (std::exchange(field.row, rows_) == rows_)
        Fail("{} has the key {} twice. Rename one.", origin_.At(rows_), Quote(name));
      field.had_value = true;
      const Mark mark{rows_, item.text.size(), place, item.kind == JsonValue::Kind::kNumber};
      if (std::fwrite(&mark, sizeof(mark), 1, spool_.get()) != 1 ||
          std::fwrite(item.text.data(), mark.length, 1, spool_.get()) != 1) {
        FailTemporaryFile();
      }
    }
  }
}

std::vector<std::optional<size_t>> JsonRows::SendHeader(Record& record) {
  Header header{.origin = origin_};
  std::vector<std::optional<size_t>> columns(fields_.size());
  for (size_t i = 0; i < fields_.size(); ++i) {
    const Field& field = fields_[i];
    if (field.had_list) {
      job_.context.Warn(fmt::format(
          "Column {} is left out: it holds lists, not numbers, dates or text.", Quote(field.name)));
    } else if (field.had_value || !field.had_object) {
      columns[i] = header.names.size();
      header.names.push_back(field.name);
    }
  }
  record.Reset(header.names.size());
  job_.handler.OnHeader(std::move(header));
  return columns;
}

void JsonRows::Finish() {
  if (cutter_) return cutter_->Finish();
  if (!spool_) Fail("{} has no rows. Check the export.", origin_.name);
  Record record;
  const std::vector<std::optional<size_t>> columns = SendHeader(record);
  FILE* const spool = spool_.get();
  if (std::fseek(spool, 0, SEEK_SET) != 0) FailTemporaryFile();
  Mark mark{};
  std::string text;
  bool more = std::fread(&mark, sizeof(mark), 1, spool) == 1;
  for (size_t row = 1; row <= rows_; ++row) {
    record.Reset(record.texts.size());
    for (; more && mark.row == row; more = std::fread(&mark, sizeof(mark), 1, spool) == 1) {
      text.resize(mark.length);
      if (std::fread(text.data(), mark.length, 1, spool) != 1) FailTemporaryFile();
      if (const auto column = columns[mark.field])
        record.Set(*column, text, mark.stored_number != 0);
    }
    if (std::ferror(spool) != 0) FailTemporaryFile();
    job_.handler.OnRow(record.Cells(), row);
  }
}

}  // namespace churnlab
