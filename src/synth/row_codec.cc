#include "synth/row_codec.h"

#include <algorithm>
#include <cmath>

#include "synth/column_values.h"

namespace churnlab {
namespace {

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
    if (IsContinuous(column, values)) {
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
  for (const auto& [spec, item] : SavedColumns(in, schema)) {
    ColumnCodec codec{spec, LevelCodec(item.Child("levels"), spec), std::nullopt};
    if (item.Has("number")) codec.number.emplace(item.Child("number"));
    in.Require(spec.type != ColumnType::kCategory || !codec.number, "number");
    columns_.push_back(std::move(codec));
  }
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
  const auto label =
      std::find_if(columns_.begin(), columns_.end(), std::mem_fn(&ColumnCodec::is_label));
  return DrawLabelSlots(label == columns_.end() ? nullptr : &label->levels, rows, seed);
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
      AppendValue(value, column);
    }
    number += codec.number ? 1 : 0;
    category += codec.has_category() ? 1 : 0;
  }
  return table;
}

}  // namespace churnlab
