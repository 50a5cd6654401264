#include "data/io/arrow/batch_rows.h"

#include <arrow/array.h>
#include <arrow/builder.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/util/key_value_metadata.h>

#include <cmath>

#include "base/limits.h"
#include "data/io/arrow/status.h"
#include "data/io/typing/time_zone.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

using arrow::Type;

constexpr const char* kPeriod = "pandas.period";

const arrow::DataType& ValueType(const arrow::DataType& type) {
  if (type.id() == Type::DICTIONARY)
    return ValueType(*static_cast<const arrow::DictionaryType&>(type).value_type());
  if (type.id() != Type::EXTENSION) return type;
  const auto& extension = static_cast<const arrow::ExtensionType&>(type);
  // A period's number would mean nothing, but an identifier must not be lost.
  return IsOneOf(extension.extension_name(), {"arrow.uuid", "arrow.json"})
             ? *extension.storage_type()
             : type;
}

bool IsUuid(const arrow::DataType& type) {
  return type.id() == Type::EXTENSION &&
         static_cast<const arrow::ExtensionType&>(type).extension_name() == "arrow.uuid";
}

bool IsNumber(Type::type id) {
  return arrow::is_numeric(id) || arrow::is_decimal(id) || id == Type::DURATION;
}

bool IsReadable(const arrow::DataType& type) {
  const Type::type id = ValueType(type).id();
  return IsNumber(id) || arrow::is_string(id) || arrow::is_temporal(id) ||
         id == Type::STRING_VIEW || id == Type::BOOL || id == Type::NA || IsUuid(type);
}

// Where Arrow does not know the extension, only the field's metadata names it.
std::string TypeName(const arrow::Field& field) {
  const bool period =
      field.metadata() && field.metadata()->Get("ARROW:extension:name").ValueOr("") == kPeriod;
  return period ? kPeriod : field.type()->ToString();
}

double TicksPerSecond(arrow::TimeUnit::type unit) { return std::pow(1000.0, unit); }

// One column of a batch, as text.
class Texts {
 public:
  Texts(std::shared_ptr<arrow::Array> array, std::string action) : action_(std::move(action)) {
    const bool uuid = IsUuid(*array->type());
    if (array->type_id() == Type::EXTENSION)
      array = static_cast<const arrow::ExtensionArray&>(*array).storage();
    if (array->type_id() == Type::DICTIONARY)
      array = Unpack(static_cast<const arrow::DictionaryArray&>(*array));
    stored_numbers_ = IsNumber(array->type_id());
    decimals_ = arrow::is_decimal(array->type_id());
    if (uuid) {
      array = Map(static_cast<const arrow::FixedSizeBinaryArray&>(*array), FormatUuid);
    } else if (array->type_id() == Type::TIMESTAMP) {
      const auto& type = static_cast<const arrow::TimestampType&>(*array->type());
      const TimeZone zone(type.timezone());
      array = Map(static_cast<const arrow::TimestampArray&>(*array),
                  [&zone, per_second = TicksPerSecond(type.unit())](int64_t ticks) {
                    return FormatIsoDate(zone.WallClock(Seconds(ticks, per_second)));
                  });
    } else if (array->type_id() == Type::DURATION) {
      const auto& type = static_cast<const arrow::DurationType&>(*array->type());
      array = Map(static_cast<const arrow::DurationArray&>(*array),
                  [per_second = TicksPerSecond(type.unit())](int64_t ticks) {
                    return FormatNumber(Seconds(ticks, per_second));
                  });
    } else if (array->type_id() == Type::DOUBLE) {
      // Arrow writes a long whole number, such as an identifier, with an exponent.
      array = Map(static_cast<const arrow::DoubleArray&>(*array),
                  [](double value) { return std::isnan(value) ? "" : FormatNumber(value); });
    }
    texts_ = std::static_pointer_cast<arrow::LargeStringArray>(Cast(*array, arrow::large_utf8()));
  }

  [[nodiscard]] Cell At(int64_t row) const {
    if (texts_->IsNull(row)) return {};
    const std::string_view text = Trim(texts_->GetView(row));
    if (decimals_) return {WithoutZeroFraction(text), true};
    return stored_numbers_ && text == "nan" ? Cell{} : Cell{text, stored_numbers_};
  }

 private:
  // A double cannot hold a date's nanoseconds exactly, and midnight must stay midnight.
  static double Seconds(int64_t ticks, double per_second) {
    const auto [whole, rest] = std::div(ticks, static_cast<int64_t>(per_second));
    return static_cast<double>(whole) + static_cast<double>(rest) / per_second;
  }

  static std::string FormatUuid(std::string_view bytes) {
    std::string text;
    for (size_t i = 0; i < bytes.size(); ++i)
      text += fmt::format("{}{:02x}", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                          static_cast<uint8_t>(bytes[i]));
    return text;
  }

  [[nodiscard]] std::shared_ptr<arrow::Array> Cast(
      const arrow::Array& array, const std::shared_ptr<arrow::DataType>& type) const {
    return Require(arrow::compute::Cast(array, type), action_);
  }

  [[nodiscard]] std::shared_ptr<arrow::Array> Unpack(const arrow::DictionaryArray& array) const {
    // Arrow cannot look up the string views that Polars gives.
    std::shared_ptr<arrow::Array> values = array.dictionary();
    if (values->type_id() == Type::STRING_VIEW) values = Cast(*values, arrow::large_utf8());
    return Cast(*Require(arrow::DictionaryArray::FromArrays(array.indices(), values), action_),
                values->type());
  }

  template <typename Array, typename Format>
  [[nodiscard]] std::shared_ptr<arrow::Array> Map(const Array& array, const Format& format) const {
    arrow::LargeStringBuilder builder;
    for (int64_t row = 0; row < array.length(); ++row)
      Require(array.IsNull(row) ? builder.AppendNull() : builder.Append(format(array.GetView(row))),
              action_);
    return Require(builder.Finish(), action_);
  }

  std::string action_;
  std::shared_ptr<arrow::LargeStringArray> texts_;
  bool stored_numbers_ = false;
  bool decimals_ = false;
};

}  // namespace

bool IsRowIndex(const arrow::Field& field) {
  return field.name().starts_with("__index_level_") && arrow::is_integer(field.type()->id());
}

BatchRows::BatchRows(const arrow::Schema& schema, const ReadJob& job) : job_(job) {
  Header header{.origin = {.name = job.location, .keeps_dates = true}};
  for (int i = 0; i < schema.num_fields(); ++i) {
    const arrow::Field& field = *schema.field(i);
    if (IsRowIndex(field)) continue;
    if (IsReadable(*field.type()) && TypeName(field) != kPeriod) {
      columns_.push_back(i);
      header.names.push_back(field.name());
    } else {
      job.context.Warn(
          fmt::format("Column {} is left out: it holds {}, not numbers, dates or text.",
                      Quote(field.name()), Quote(TypeName(field))));
    }
  }
  job.handler.OnHeader(std::move(header));
}

void BatchRows::Add(const arrow::RecordBatch& batch) {
  const auto step = static_cast<int64_t>(kBatchCells / columns_.size());
  std::vector<Cell> cells(columns_.size());
  for (int64_t first = 0; first < batch.num_rows(); first += step) {
    const int64_t count = std::min(step, batch.num_rows() - first);
    std::vector<Texts> columns;
    for (const int i : columns_) {
      columns.emplace_back(
          batch.column(i)->Slice(first, count),
          fmt::format("read {}, column {}", job_.location, Quote(batch.column_name(i))));
    }
    for (int64_t row = 0; row < count; ++row) {
      for (size_t i = 0; i < cells.size(); ++i) cells[i] = columns[i].At(row);
      job_.handler.OnRow(cells, ++rows_);
    }
  }
}

void ReadBatches(arrow::RecordBatchReader& batches, const ReadJob& job) {
  BatchRows rows(*batches.schema(), job);
  while (const auto batch = Require(batches.Next(), "read " + job.location)) rows.Add(*batch);
}

}  // namespace churnlab
