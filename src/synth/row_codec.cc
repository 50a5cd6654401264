#include "synth/row_codec.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace churnlab {
namespace {

constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();

std::vector<double> ValuesOf(const Column& column, std::span<const size_t> rows) {
  if (column.IsNumeric()) return Take(column.numbers, rows);
  std::vector<double> codes;
  for (const size_t row : rows) codes.push_back(column.IsMissing(row) ? kBlank : column.codes[row]);
  return codes;
}

// Numbers with few values, such as flags and small counts, are learnt better as levels.
bool IsContinuous(const Column& column, std::span<const double> values) {
  constexpr size_t kMostLevels = 10;
  if (!column.IsNumeric()) return false;
  std::set<double> distinct;
  size_t present = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    ++present;
    if (distinct.insert(value).second && distinct.size() > kMostLevels) return true;
  }
  return present >= NumberCodec::kFewestValues && present < 2 * distinct.size();
}

// Columns to rows.
template <typename T, typename Source, typename Pick>
std::vector<T> Interleave(const std::vector<std::vector<Source>>& columns, size_t rows,
                          const Pick& pick) {
  std::vector<T> values;
  values.reserve(rows * columns.size());
  for (size_t row = 0; row < rows; ++row) {
    for (const std::vector<Source>& column : columns)
      values.push_back(std::invoke(pick, column[row]));
  }
  return values;
}

}  // namespace

RowCodec::RowCodec(const GeneratorTask& task, diffusion::Recipe recipe,
                   diffusion::TrainingRows& encoded) {
  const size_t rows = task.rows.size();
  std::vector<std::vector<NumberCodec::Interval>> numbers;
  std::vector<std::vector<int32_t>> categories;
  encoded.labels.assign(rows, 0);
  for (const Column& column : task.table.columns) {
    if (!IsGenerated(column.spec)) continue;
    task.context.ThrowIfCancelled();
    std::vector<double> values = ValuesOf(column, task.rows);
    std::optional<NumberCodec> number;
    if (column.spec.role != Role::kTarget && IsContinuous(column, values)) {
      number.emplace(column.spec, values, recipe, numbers.emplace_back());
      std::replace_if(
          values.begin(), values.end(), [](double v) { return !std::isnan(v); }, 0);
    }
    const RandomStream stream{task.context.seed(), Purpose::kLoneLevels,
                              static_cast<uint32_t>(columns_.size())};
    columns_.push_back({column.spec, LevelCodec(values), std::move(number)});
    const ColumnCodec& codec = columns_.back();
    if (codec.is_label()) encoded.labels = codec.levels.Encode(values, stream);
    if (codec.has_category()) categories.push_back(codec.levels.Encode(values, stream));
  }
  encoded.lower = Interleave<float>(numbers, rows, &NumberCodec::Interval::lower);
  encoded.upper = Interleave<float>(numbers, rows, &NumberCodec::Interval::upper);
  encoded.codes = Interleave<int32_t>(categories, rows, std::identity());
}

RowCodec::RowCodec(const ModelReader& in, const Schema& schema) {
  const std::vector<ModelReader> saved = in.List("columns");
  for (const ColumnSpec& spec : schema.columns) {
    if (!IsGenerated(spec)) continue;
    in.Require(columns_.size() < saved.size(), "columns");
    const ModelReader& item = saved[columns_.size()];
    ColumnCodec codec{spec, LevelCodec(item.Child("levels")), std::nullopt};
    if (item.Has("number")) codec.number.emplace(item.Child("number"));
    const auto is_code = [&](double v) {
      return std::isnan(v) || (v >= 0 && v < static_cast<double>(spec.levels.size()));
    };
    const std::vector<double>& values = codec.levels.values();
    in.Require(spec.type != ColumnType::kCategory ||
                   (!codec.number && std::all_of(values.begin(), values.end(), is_code)),
               "levels");
    columns_.push_back(std::move(codec));
  }
  in.Require(
      columns_.size() == saved.size() &&
          std::count_if(columns_.begin(), columns_.end(), std::mem_fn(&ColumnCodec::is_label)) <= 1,
      "columns");
}

void RowCodec::Save(ModelWriter out) const {
  for (const ColumnCodec& codec : columns_) {
    ModelWriter item = out.Append("columns");
    codec.levels.Save(item.Child("levels"));
    if (codec.number) codec.number->Save(item.Child("number"));
  }
}

diffusion::NetworkSpec RowCodec::Shape() const {
  diffusion::NetworkSpec spec;
  for (const ColumnCodec& codec : columns_) {
    if (codec.number) ++spec.numbers;
    if (codec.has_category()) spec.levels.push_back(codec.levels.slots());
    if (codec.is_label()) spec.labels = codec.levels.slots();
  }
  return spec;
}

std::vector<int32_t> RowCodec::DrawLabels(RowRange rows, uint64_t seed) const {
  std::vector<int32_t> labels(rows.count);
  const auto label =
      std::find_if(columns_.begin(), columns_.end(), std::mem_fn(&ColumnCodec::is_label));
  if (label == columns_.end()) return labels;
  const RandomStream stream{seed, Purpose::kLabels};
  for (size_t i = 0; i < rows.count; ++i)
    labels[i] = label->levels.DrawSlot(stream.Uniform(rows.first + i));
  return labels;
}

Table RowCodec::Decode(const diffusion::Samples& samples, std::span<const int32_t> labels,
                       RowRange rows, uint64_t seed) const {
  const diffusion::NetworkSpec shape = Shape();
  Table table;
  size_t number = 0;
  size_t category = 0;
  for (const ColumnCodec& codec : columns_) {
    const RandomStream stream{seed, Purpose::kPooledLevels,
                              static_cast<uint32_t>(table.columns.size())};
    Column& column = table.columns.emplace_back(Column{codec.spec});
    for (size_t i = 0; i < rows.count; ++i) {
      const int32_t slot = codec.has_category() ? samples.codes[i * shape.levels.size() + category]
                           : codec.is_label()   ? labels[i]
                                                : 0;
      double value = codec.levels.Decode(slot, stream.Uniform(rows.first + i));
      if (codec.number && !std::isnan(value))
        value = codec.number->Decode(codec.spec, samples.numbers[i * shape.numbers + number]);
      if (column.IsNumeric()) {
        column.numbers.push_back(value);
      } else {
        column.codes.push_back(std::isnan(value) ? kMissingCode : static_cast<int32_t>(value));
      }
    }
    number += codec.number ? 1 : 0;
    category += codec.has_category() ? 1 : 0;
  }
  return table;
}

}  // namespace churnlab
