#include "data/io/arrow/batch_rows.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/util/key_value_metadata.h>

#include <cmath>

#include "base/limits.h"
#include "data/io/arrow/status.h"
#include "data/io/sums_filter.h"
#include "data/io/typing/raw_column.h"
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

// A double cannot hold a date's nanoseconds exactly, and midnight must stay midnight.
double Seconds(int64_t ticks, double per_second) {
  const auto [whole, rest] = std::div(ticks, static_cast<int64_t>(per_second));
  return static_cast<double>(whole) + static_cast<double>(rest) / per_second;
}

std::string FormatUuid(std::string_view bytes) {
  std::string text;
  for (size_t i = 0; i < bytes.size(); ++i)
    text += fmt::format("{}{:02x}", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                        static_cast<uint8_t>(bytes[i]));
  return text;
}

// Adds an array's cells to a column.
struct Appender {
  void Append(const arrow::Array& array) const {
    const Type::type id = array.type_id();
    if (IsUuid(*array.type())) {
      std::string text;
      Each<arrow::FixedSizeBinaryArray>(
          Storage(array), [&](std::string_view bytes) { return Cell{text = FormatUuid(bytes)}; });
    } else if (id == Type::EXTENSION) {
      Append(Storage(array));
    } else if (id == Type::DICTIONARY) {
      AppendCoded(static_cast<const arrow::DictionaryArray&>(array));
    } else if (id == Type::TIMESTAMP) {
      const auto& type = static_cast<const arrow::TimestampType&>(*array.type());
      const TimeZone zone(type.timezone());
      Each<arrow::TimestampArray>(array,
                                  [&zone, unit = TicksPerSecond(type.unit())](int64_t ticks) {
                                    return Cell::Date(zone.WallClock(Seconds(ticks, unit)));
                                  });
    } else if (id == Type::DATE32) {
      Each<arrow::Date32Array>(array, [](int32_t day) {
        const Cell date = Cell::Date(day * kSecondsPerDay);
        return date.value == day * kSecondsPerDay ? date : Cell{"out of range"};
      });
    } else if (id == Type::DURATION) {
      const double unit =
          TicksPerSecond(static_cast<const arrow::DurationType&>(*array.type()).unit());
      Each<arrow::DurationArray>(array,
                                 [&](int64_t ticks) { return Cell::Number(Seconds(ticks, unit)); });
    } else if (id == Type::FLOAT) {
      Each<arrow::FloatArray>(array, [](float value) { return Cell::Number(Widen(value)); });
    } else if (id == Type::DOUBLE) {
      Each<arrow::DoubleArray>(array, [](double value) { return Cell::Number(value); });
    } else if (id == Type::STRING) {
      Each<arrow::StringArray>(array, [](std::string_view text) { return Cell{Trim(text)}; });
    } else if (const auto wide =
                   arrow::is_integer(id)
                       ? arrow::compute::Cast(array, arrow::float64()).ValueOr(nullptr)
                       : nullptr) {
      // That cast fails for whole numbers that a double cannot hold.
      Append(*wide);
    } else {
      Each<arrow::LargeStringArray>(
          *Require(arrow::compute::Cast(array, arrow::large_utf8()), action),
          [&](std::string_view text) {
            if (arrow::is_decimal(id)) return Cell{WithoutZeroFraction(text), true};
            return IsNumber(id) && text == "nan" ? Cell{} : Cell{Trim(text), IsNumber(id)};
          });
    }
  }

  // A value of the dictionary is converted where it first occurs, and repeated from there.
  void AppendCoded(const arrow::DictionaryArray& array) const {
    const auto codes = std::static_pointer_cast<arrow::Int64Array>(
        Require(arrow::compute::Cast(*array.indices(), arrow::int64()), action));
    std::vector<std::optional<size_t>> first_rows(array.dictionary()->length());
    for (const std::optional<int64_t> code : *codes) {
      if (!code) {
        to.Add({});
      } else if (std::optional<size_t>& first = first_rows.at(*code)) {
        to.Repeat(*first);
      } else {
        first = to.size();
        Append(*array.dictionary()->Slice(*code, 1));
      }
    }
  }

  static const arrow::Array& Storage(const arrow::Array& array) {
    return *static_cast<const arrow::ExtensionArray&>(array).storage();
  }

  template <typename Array, typename ToCell>
  void Each(const arrow::Array& array, const ToCell& to_cell) const {
    const auto& typed = static_cast<const Array&>(array);
    const bool has_nulls = typed.null_count() > 0;
    for (int64_t row = 0; row < typed.length(); ++row)
      to.Add(has_nulls && typed.IsNull(row) ? Cell{} : to_cell(typed.GetView(row)));
  }

  RawColumn& to;
  std::string action;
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
  // Scoring holds a batch at a time. Training holds all, and larger steps suit its threads.
  const auto step =
      static_cast<int64_t>((job_.needed.empty() ? 16 : 1) * kBatchCells / columns_.size() + 1);
  for (int64_t first = 0, count = 0; first < batch.num_rows(); first += count) {
    count = std::min(step, batch.num_rows() - first);
    // A step that may hold a total goes row by row, so it ends where totals do.
    if (rows_ <= kMostSummedRows)
      count = std::min(count, static_cast<int64_t>(kMostSummedRows + 1 - rows_));
    const auto append = [&](size_t column, RawColumn& to) {
      const int i = columns_[column];
      Appender{to, fmt::format("read {}, column {}", job_.location, Quote(batch.column_name(i)))}
          .Append(*batch.column(i)->Slice(first, count));
    };
    job_.handler.OnColumns({columns_.size(), static_cast<size_t>(count), rows_ + 1, append});
    rows_ += count;
  }
}

void ReadBatches(arrow::RecordBatchReader& batches, const ReadJob& job) {
  BatchRows rows(*batches.schema(), job);
  while (const auto batch = Require(batches.Next(), "read " + job.location)) rows.Add(*batch);
}

}  // namespace churnlab
