#include "data/io/arrow/table_batch.h"

#include <arrow/builder.h>

#include <cmath>

#include "data/io/arrow/status.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

bool FitsInt64(double value) {
  return std::isnan(value) || (value == std::floor(value) && std::abs(value) < 0x1p63);
}

std::shared_ptr<arrow::DataType> TypeOf(const Column& column) {
  const ColumnSpec& spec = column.spec;
  if (spec.type == ColumnType::kNumber) {
    const bool whole = spec.decimals == 0 && spec.padded_decimals == 0 &&
                       std::all_of(column.numbers.begin(), column.numbers.end(), FitsInt64);
    return whole ? arrow::int64() : arrow::float64();
  }
  if (spec.type != ColumnType::kDate) return arrow::large_utf8();
  const bool timed = spec.date_pattern.find_first_of("HI") != std::string::npos;
  return timed ? arrow::timestamp(arrow::TimeUnit::MILLI) : arrow::date32();
}

template <typename Builder, typename Value>
std::shared_ptr<arrow::Array> Build(const Column& column, Builder builder, const Value& value_at) {
  const std::string action = "convert column " + Quote(column.spec.name);
  for (size_t row = 0; row < column.size(); ++row)
    Require(column.IsMissing(row) ? builder.AppendNull() : builder.Append(value_at(row)), action);
  return Require(builder.Finish(), action);
}

std::shared_ptr<arrow::Array> ToArray(const Column& column,
                                      const std::shared_ptr<arrow::DataType>& type) {
  const std::vector<double>& numbers = column.numbers;
  switch (type->id()) {
    case arrow::Type::INT64:
      if (!std::all_of(numbers.begin(), numbers.end(), FitsInt64))
        Fail("Column {} has a number too large for Parquet's integers. Write CSV.",
             Quote(column.spec.name));
      return Build(column, arrow::Int64Builder(),
                   [&](size_t row) { return static_cast<int64_t>(numbers[row]); });
    case arrow::Type::DOUBLE:
      // What a CSV file would read back as.
      return Build(column, arrow::DoubleBuilder(), [&](size_t row) {
        return column.spec.padded_decimals > 0 ? RoundToWrittenForm(column.spec, numbers[row])
                                               : numbers[row];
      });
    case arrow::Type::DATE32:
      return Build(column, arrow::Date32Builder(), [&](size_t row) {
        return static_cast<int32_t>(std::floor(numbers[row] / kSecondsPerDay));
      });
    case arrow::Type::TIMESTAMP:
      return Build(column, arrow::TimestampBuilder(type, arrow::default_memory_pool()),
                   [&](size_t row) { return std::llround(1000 * numbers[row]); });
    default:
      return Build(column, arrow::LargeStringBuilder(),
                   [&](size_t row) { return column.Text(row); });
  }
}

}  // namespace

std::shared_ptr<arrow::Schema> ArrowSchemaOf(const Table& table,
                                             const std::set<std::string>& as_written) {
  arrow::FieldVector fields;
  for (const Column& column : table.columns) {
    const std::string& name = column.spec.name;
    fields.push_back(
        arrow::field(name, as_written.contains(name) ? arrow::large_utf8() : TypeOf(column)));
  }
  return arrow::schema(fields);
}

std::shared_ptr<arrow::RecordBatch> ToBatch(const Table& table,
                                            const std::shared_ptr<arrow::Schema>& schema) {
  arrow::ArrayVector arrays;
  for (int i = 0; i < schema->num_fields(); ++i)
    arrays.push_back(ToArray(table.columns[i], schema->field(i)->type()));
  return arrow::RecordBatch::Make(schema, static_cast<int64_t>(table.rows()), arrays);
}

}  // namespace churnlab
