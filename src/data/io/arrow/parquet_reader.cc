#include <arrow/array/util.h>
#include <arrow/builder.h>
#include <arrow/scalar.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/uri.h>
#include <parquet/arrow/reader.h>
#include <parquet/properties.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "data/io/arrow/batch_rows.h"
#include "data/io/arrow/status.h"
#include "data/io/formats/readers.h"
#include "data/io/typing/time_zone.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

// pandas stores a named index of evenly spaced whole numbers in its metadata alone.
struct RangeIndex {
  std::string name;
  int64_t start;
  int64_t step;
};

std::optional<RangeIndex> FindRangeIndex(const parquet::FileMetaData& file) {
  if (!file.key_value_metadata()) return std::nullopt;
  try {
    const nlohmann::json index =
        nlohmann::json::parse(file.key_value_metadata()->Get("pandas").ValueOr(""))
            .at("index_columns")
            .at(0);
    const RangeIndex range{index.at("name"), index.at("start"), index.at("step")};
    // A program that filtered the rows may have kept the metadata.
    const double rows =
        std::ceil((index.at("stop").get<double>() - static_cast<double>(range.start)) /
                  static_cast<double>(range.step));
    return rows == static_cast<double>(file.num_rows()) ? std::optional(range) : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

// Spark stores a time as its instant, and seldom says in which zone. It reads one back in the
// machine's zone, so we do too.
arrow::FieldVector InSparksZone(arrow::FieldVector fields, const parquet::FileMetaData& file) {
  const auto& notes = file.key_value_metadata();
  if (!notes || !notes->Contains("org.apache.spark.version")) return fields;
  const std::string zone = notes->Get("org.apache.spark.timeZone").ValueOr(TimeZone::LocalName());
  for (std::shared_ptr<arrow::Field>& field : fields) {
    const int column = file.schema()->ColumnIndex(field->name());
    if (field->type()->id() != arrow::Type::TIMESTAMP || column < 0) continue;
    const auto& type = static_cast<const arrow::TimestampType&>(*field->type());
    if (!type.timezone().empty() ||
        file.schema()->Column(column)->physical_type() == parquet::Type::INT96)
      field = field->WithType(arrow::timestamp(type.unit(), zone));
  }
  return fields;
}

// Reads one file a page at a time, whatever the size of its row groups.
class Part {
 public:
  Part(const std::string& path, const std::string& folder) : action_("read " + path) {
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_page_checksum_verification(true);
    parquet::arrow::FileReaderBuilder builder;
    Require(builder.OpenFile(path, /*memory_map=*/false, pages), action_);
    const int columns = builder.raw_reader()->metadata()->num_columns();
    parquet::ArrowReaderProperties batches;
    batches.set_pre_buffer(false);
    batches.set_batch_size(static_cast<int64_t>(kBatchCells) / std::max(columns, 1) + 1);
    batches.set_arrow_extensions_enabled(true);
    // Spark's INT96 times would overflow as nanoseconds after the year 2262.
    batches.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MILLI);
    file_ = Require(builder.properties(batches)->Build(), action_);
    batches_ = Require(file_->GetRecordBatchReader(), action_);
    const arrow::FieldVector fields =
        InSparksZone(batches_->schema()->fields(), *file_->parquet_reader()->metadata());
    for (size_t i = 0; i < fields.size(); ++i) {
      if (!IsRowIndex(*fields[i])) columns_.push_back(i);
    }
    schema_ = arrow::schema(Take(fields, columns_));
    index_ = FindRangeIndex(*file_->parquet_reader()->metadata());
    if (index_ && !AddField(index_->name, arrow::int64())) index_.reset();
    for (const auto& step : std::filesystem::path(path).parent_path().lexically_relative(folder))
      AddKey(step.string());
  }

  [[nodiscard]] const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  [[nodiscard]] double FractionRead() const {
    return static_cast<double>(rows_) /
           static_cast<double>(file_->parquet_reader()->metadata()->num_rows());
  }

  // Null at the end.
  std::shared_ptr<arrow::RecordBatch> Next() {
    const auto batch = Require(batches_->Next(), action_);
    if (!batch) return nullptr;
    Require(batch->ValidateFull(), action_);
    arrow::ArrayVector columns = Take(batch->columns(), columns_);
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i]->type_id() == arrow::Type::TIMESTAMP)
        columns[i] = Require(columns[i]->View(schema_->fields()[i]->type()), action_);
    }
    if (index_) {
      arrow::Int64Builder values;
      for (int64_t row = rows_; row < rows_ + batch->num_rows(); ++row)
        Require(values.Append(index_->start + index_->step * row), action_);
      columns.push_back(Require(values.Finish(), action_));
    }
    rows_ += batch->num_rows();
    for (const std::string& key : keys_)
      columns.push_back(Require(
          arrow::MakeArrayFromScalar(arrow::StringScalar(key), batch->num_rows()), action_));
    return arrow::RecordBatch::Make(schema_, batch->num_rows(), columns);
  }

 private:
  // False if there is one of that name.
  bool AddField(const std::string& name, const std::shared_ptr<arrow::DataType>& type) {
    if (schema_->GetFieldIndex(name) >= 0) return false;
    schema_ = Require(schema_->AddField(schema_->num_fields(), arrow::field(name, type)), action_);
    return true;
  }

  // A folder named region=north gives its rows that column.
  void AddKey(const std::string& step) {
    const size_t equals = step.find('=');
    if (equals == std::string::npos) return;
    if (!AddField(arrow::util::UriUnescape(step.substr(0, equals)), arrow::utf8())) return;
    const std::string value = step.substr(equals + 1);
    keys_.push_back(value == "__HIVE_DEFAULT_PARTITION__" ? "" : arrow::util::UriUnescape(value));
  }

  std::string action_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<size_t> columns_;
  std::optional<RangeIndex> index_;
  std::vector<std::string> keys_;
  int64_t rows_ = 0;
};

// Where each of the first part's columns is in another part. Empty if they differ.
std::vector<int> MatchColumns(const arrow::Schema& first, const arrow::Schema& other) {
  if (first.num_fields() != other.num_fields()) return {};
  std::vector<int> places;
  for (int i = 0; i < first.num_fields(); ++i) {
    const std::string& name = first.field(i)->name();
    if (places.emplace_back(other.field(i)->name() == name ? i : other.GetFieldIndex(name)) < 0)
      return {};
  }
  return places;
}

}  // namespace

void ReadParquet(const std::vector<std::string>& parts, const ReadJob& job) {
  const std::shared_ptr<arrow::Schema> schema = Part(parts.front(), job.location).schema();
  BatchRows rows(*schema, job);
  for (size_t i = 0; i < parts.size(); ++i) {
    Part part(parts[i], job.location);
    const std::vector<int> places = MatchColumns(*schema, *part.schema());
    if (places.empty()) {
      Fail("The parts of {} are not one table: {} has {}, and {} has {}.", job.location,
           parts.front(), QuoteList(schema->field_names()), parts[i],
           QuoteList(part.schema()->field_names()));
    }
    while (const auto batch = part.Next()) {
      rows.Add(*Require(batch->SelectColumns(places), "read " + parts[i]));
      job.handler.OnProgress((static_cast<double>(i) + part.FractionRead()) /
                             static_cast<double>(parts.size()));
    }
  }
}

}  // namespace churnlab
